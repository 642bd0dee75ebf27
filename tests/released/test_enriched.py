"""The labels that a release added to someone's index, and the fields of the proxy's answer."""

import json

import pytest

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.stores.foreign.enrichment import ENRICHMENT_VERSION
from released import FOLDER
from support.foreign import FIELDS, Application
from support.proxying import proxying, send
from support.relabelling import Admin
from support.servers import ask

RESULTS = {"counts", "window", "query", "total", "intent", "relaxed", "page", "more", "facets"}
HIT = {"id", "url", "title", "snippet", "score", "genre", "topic", "duplicates", "explanation"}
SERVERS_OWN = {"_index", "_id", "_score", "_source"}
DATE = "genrefacet.published.date"
DATED_PAGE = """<meta property="article:published_time" content="2024-05-01"><p>Herons nest.</p>"""


@pytest.fixture(params=sorted(FOLDER.glob("enriched-*.json")), ids=lambda path: path.stem)
def application(request, server_location):
    """Its one document is an FAQ page."""
    name = server_location.index.rpartition("/")[2]
    then = json.loads(request.param.read_text("utf-8").replace("NAME-OF-THE-INDEX", name))
    return Application(server_location.index).create(then["mappings"]).put(then["documents"])


def test_the_current_format_has_a_fixture():
    assert (FOLDER / f"enriched-{ENRICHMENT_VERSION}.json").is_file()


def test_the_proxy_reads_the_labels_and_gives_every_promised_field(application, server_url):
    def results(view):
        body = {"ext": {"genrefacet": {"view": view, "explain": True}}}
        return send(proxy, "POST", f"/{name}/_search", body).json["genrefacet"]

    name = application.url.rpartition("/")[2]
    with proxying(server_url) as proxy:
        grouped, blended = results("groups"), results("blend")
    [group] = grouped["groups"]
    assert (grouped["counts"], group["genre"], group["count"]) == ("all", "faq", 1)
    for answer, [hit] in ((grouped, group["hits"]), (blended, blended["hits"])):
        assert answer.keys() >= RESULTS
        assert answer["facets"].keys() >= {"genre", "topic", "lang", "site"}
        assert hit.keys() >= HIT | SERVERS_OWN


def test_the_labels_can_be_renewed_and_corrected_and_keep_their_fields(application):
    [before] = application.hits().values()
    admin = Admin(Location(application.url))
    admin.json("enrich", "--workers=1", f"--fields={FIELDS}")
    admin.relabel("set", before["_source"]["link"], "--genre", "news")
    [after] = application.hits().values()
    assert after["_source"]["genrefacet"]["genre"] == "news"
    assert after["_source"]["genrefacet"].keys() >= before["_source"]["genrefacet"].keys()


def test_the_next_run_adds_the_date_field(application):
    def dated():
        years = {"date_histogram": {"field": DATE, "calendar_interval": "year"}}
        body = {"query": {"range": {DATE: {"gte": "now-100y"}}}, "aggs": {"years": years}}
        buckets = ask("POST", f"{application.url}/_search", body)["aggregations"]["years"][
            "buckets"
        ]
        return [(one["key_as_string"][:4], one["doc_count"]) for one in buckets]

    [(id, own)] = application.own_fields().items()
    application.put({id: own | {"body": DATED_PAGE}})
    admin = Admin(Location(application.url))
    assert admin.json("enrich", "--workers=1", f"--fields={FIELDS}")["indexed"] == 1
    assert dated() == [("2024", 1)]

    # The same labels, as the release wrote them, are stale although the page is the same.
    source = ask("GET", f"{application.url}/_source/{id}")
    del source["genrefacet"]["_summary"], source["genrefacet"]["_genre_host"]
    application.put({id: source})
    assert [admin.json("enrich", "--workers=1")["indexed"] for _ in range(2)] == [1, 0]
