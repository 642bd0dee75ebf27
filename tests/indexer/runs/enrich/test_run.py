import json
import threading

import pytest

from genrefacet.indexer.core.errors import GenrefacetError
from genrefacet.indexer.core.location import Location
from support import faults as fault
from support.cli import refusal, run_json
from support.documents import filled_store, make_document
from support.foreign import FIELDS, Application, EnrichingAdmin, article
from support.servers import ask, is_elasticsearch, only_on_elasticsearch

TWO = {"1": article(1), "2": article(2, "engine")}
ENRICHMENT_WRITES = {"on": "_bulk", "holding": "if_seq_no"}
AWKWARD = (
    '{"link": "https://a.example/9", "body": "river \\ud800 河", "version": 1.10,'
    ' "a.b": [1e2, null], "price": 12345678901234567890.123456789,'
    ' "big": 123456789012345678901234567890}'
)


def counts(indexed=0, unchanged=0, skipped=0, failed=0):
    outcomes = {"indexed": indexed, "unchanged": unchanged, "skipped": skipped, "failed": failed}
    return {"read": sum(outcomes.values()), **outcomes}


def indexes_named_like(application):
    return list(ask("GET", f"{application.url}*/_alias?expand_wildcards=all"))


def test_labels_are_added_and_nothing_else_changes(application, admin):
    text = {"type": "text", "analyzer": "whitespace"}
    mapping = {"link": {"type": "keyword"}, "headline": text, "body": text}
    application.create({"dynamic": "strict", "properties": mapping}).put(TWO | {"3": {}})
    assert admin.enrich() == counts(indexed=2, skipped=1)
    assert application.own_fields() == TWO | {"3": {}}
    assert application.labels() == {"1": "news", "2": "shop", "3": None}
    (after,) = ask("GET", f"{application.url}/_mapping").values()
    assert after["mappings"]["properties"].pop("genrefacet")
    assert after["mappings"] == {"dynamic": "strict", "properties": mapping}
    search = {"aggs": {"genres": {"terms": {"field": "genrefacet.genre"}}}}
    found = ask("POST", f"{application.url}*/_search", search)
    assert found["hits"]["total"]["value"] == 3  # none of our own state
    assert {one["key"] for one in found["aggregations"]["genres"]["buckets"]} == {"news", "shop"}


def test_the_command_with_the_shipped_models_and_two_workers(application):
    html = "<html><title>禽流感</title><p>本报讯 记者从农业部获悉,疫情已得到控制。</p></html>"
    application.create().put({"1": {"page": {"url": "https://a.example.org/1", "raw": html}}})
    fields = "url=page.url,html=page.raw"
    assert run_json("enrich", "--index", application.url, "--fields", fields, "--workers", 2) == (
        counts(indexed=1)
    )
    enrichment = application.hits()["1"]["_source"]["genrefacet"]
    assert (enrichment["lang"], enrichment["site"], enrichment["genre_source"]) == (
        "zh",
        "example.org",
        "model",
    )


def test_a_second_run_writes_only_what_changed(application, admin):
    application.create().put(TWO)
    admin.enrich()
    ask("POST", f"{application.url}/_update/1", {"doc": article(1, "engine")})
    application.put({"3": article(3)})
    assert admin.json("enrich", "--only-missing", "--workers=1") == counts(indexed=1)
    assert admin.json("enrich", "--workers=1") == counts(indexed=1, unchanged=2)
    assert application.labels() == {"1": "shop", "2": "shop", "3": "news"}
    assert application.hits()["2"]["_version"] == 2


def test_a_dry_run_leaves_no_trace(application, admin):
    before = application.create().put(TWO).hits(), ask("GET", application.url)
    assert admin.enrich("--dry-run") == counts(indexed=2)
    assert (application.hits(), ask("GET", application.url)) == before
    assert len(indexes_named_like(application)) == 1


def test_numbers_and_odd_text_survive_labelling_and_removal(application, admin):
    application.create({"dynamic": False}).put({"9": AWKWARD, "1": article(1) | {"score": 0.25}})
    before = application.own_fields()
    assert admin.enrich() == counts(indexed=2)
    assert application.own_fields() == before
    assert admin.json("enrich", "--remove", "--dry-run") == counts(indexed=2)
    assert admin.json("enrich", "--remove") == counts(indexed=2)
    assert {id: hit["_source"] for id, hit in application.hits().items()} == before
    assert before["9"]["price"] == "12345678901234567890.123456789"


def test_an_alias_over_indexes_with_their_own_routing(server_location, admin):
    alias = server_location.index.rpartition("/")[2]
    routed = {"_routing": {"required": True}}
    parts = [
        Application(f"{server_location.index}-{n}").create(routed, [alias], number_of_shards=2)
        for n in range(2)
    ]
    parts[0].put({"1": article(1)}, routing="north")
    parts[1].put({"1": article(2, "engine") | {"weight": 1e-07}}, routing="south")
    assert admin.enrich() == counts(indexed=2)
    hits = [part.hits()["1"] for part in parts]
    assert [(hit["_routing"], hit["_source"]["genrefacet"]["genre"]) for hit in hits] == [
        ("north", "news"),
        ("south", "shop"),
    ]


def test_a_default_pipeline_is_skipped(application, admin):
    # A write that tried to run it would fail, since it does not exist.
    application.create(default_pipeline="no-such-pipeline").put(TWO)
    assert admin.enrich() == counts(indexed=2)
    assert application.own_fields() == TWO


def test_vectors_that_the_server_hides_are_never_written_over(
    application, faults, unlucky_admin, server_url
):
    only_on_elasticsearch(server_url, "dense_vector")

    def as_in_version_9_2(exchange):
        status, content = exchange.forward()
        body = json.loads(content)
        if "/_settings" in exchange.path:
            for about in body.values():
                about["defaults"]["index.mapping.exclude_source_vectors"] = "true"
        for hit in body.get("hits", {}).get("hits", ()):
            hit.get("_source", {}).pop("embedding", None)
        return status, json.dumps(body).encode()

    documents = {"1": article(1) | {"embedding": [3, 4]}}
    mappings = {"properties": {"embedding": {"type": "dense_vector", "dims": 2}}}
    application.create(mappings, default_pipeline="no-such-pipeline").put(documents)
    for request in ("include_defaults", "/_search"):
        faults.inject(as_in_version_9_2, on=request, times=None)
    assert unlucky_admin.enrich() == counts(indexed=1)
    unlucky_admin.relabel("set", article(1)["link"], "--label", "kind=a")
    unlucky_admin.relabel("undo")
    assert (application.labels("kind"), application.labels()) == ({"1": None}, {"1": "news"})
    assert unlucky_admin.enrich() == counts(unchanged=1)
    assert unlucky_admin.json("enrich", "--remove") == counts(indexed=1)
    assert application.hits()["1"]["_source"] == documents["1"] | {"genrefacet": None}
    assert unlucky_admin.enrich("--only-missing") == counts(indexed=1)


@pytest.mark.parametrize(
    ("creation", "words"),
    [
        ({"mappings": {"_source": {"enabled": False}}}, "_source is disabled"),
        ({"mappings": {"_source": {"excludes": ["body"]}}}, r"excludes \(body\)"),
        ({"mappings": {"_source": {"includes": ["link"]}}}, r"includes \(link\)"),
        ({"mapping.source.mode": "synthetic"}, "_source is synthetic"),
        ({"mode": "logsdb"}, "_source is synthetic"),
        ({"final_pipeline": "stamp-the-time"}, "final pipeline, stamp-the-time"),
        ({"mappings": {"properties": {"genrefacet": {"type": "text"}}}}, "did not map"),
    ],
)
def test_refusals_come_before_any_write(application, admin, server_url, creation, words):
    if "synthetic" in words and not is_elasticsearch(server_url):
        creation = {"derived_source.enabled": True}
    before = ask("GET", application.create(**creation).url)
    with pytest.raises(GenrefacetError, match=words):
        admin.enrich()
    assert ask("GET", application.url) == before
    assert len(indexes_named_like(application)) == 1


def test_only_fields_with_usual_names_need_no_naming(application, admin):
    application.create().put({"1": {"网址": "https://a.example/", "story": "Bird flu."}})
    assert "It has: story, 网址." in admin.refusal("enrich")
    application.put({"1": {"网址": "https://a.example/", "正文": "禽流感又来了。"}})
    assert run_json("enrich", "--index", application.url, "--workers", "1") == counts(indexed=1)


def test_other_refusals(application, admin, server_location):
    assert "on a server" in refusal("enrich", "--fields", FIELDS)
    assert "no index at" in admin.refusal("enrich", "--fields", FIELDS)
    application.create().put(TWO)
    assert "Did you mean 'link'?" in admin.refusal("enrich", "--fields", "url=lnk,text=body")
    assert "nothing to read" in admin.refusal("enrich", "--fields", "url=link")
    assert "no field 'body.keyword'" in admin.refusal("enrich", "--fields", "text=body.keyword")
    ours = Location(f"{server_location.index}-ours")
    with filled_store(ours, [make_document("https://a.example/")]):
        assert "relabel predict" in refusal("enrich", "--index", ours.index, "--fields", FIELDS)


def test_a_user_who_may_not_update_writes_nothing(application, unlucky_admin, faults):
    application.create().put({"9": {"body": "river", "link": "x", "headline": "", "n": 1e-07}})
    faults.inject(fault.refuse_item("update", 400, "security_exception"), on="_bulk")
    with pytest.raises(GenrefacetError, match="takes no updates from this user"):
        unlucky_admin.enrich()
    assert application.labels() == {"9": None}


def test_an_unmapped_field_of_theirs_under_our_key_is_kept(application, admin):
    theirs = {"1": article(1) | {"genrefacet": "theirs"}}
    application.create({"dynamic": False}).put(theirs)
    assert admin.enrich(status=1) == counts(failed=1)
    assert admin.json("enrich", "--remove") == counts(unchanged=1)
    assert application.hits()["1"]["_source"] == theirs["1"]


def test_what_their_application_does_meanwhile_stands(application, unlucky_admin, faults):
    application.create().put({"1": article(1), "2": article(2), "3": article(3) | {"n": 1e-07}})
    newer = {"1": article(1, "engine"), "3": article(3) | {"n": 2}}

    in_turn = threading.Lock()

    def overtake(exchange):
        with in_turn:
            if "2" in application.hits():
                ask("DELETE", f"{application.url}/_doc/2")
                application.put(newer)
        return exchange.forward()

    faults.inject(overtake, **ENRICHMENT_WRITES, times=None)
    assert unlucky_admin.enrich() == counts(indexed=2, skipped=1)
    assert application.own_fields() == newer
    assert application.labels() == {"1": "shop", "3": "news"}


@pytest.mark.parametrize(
    ("what", "where"),
    [
        (fault.drop_answer, ENRICHMENT_WRITES),
        (fault.drop_answer, {"on": "POST /_search/scroll"}),
        (fault.error(404, "search_context_missing_exception"), {"on": "POST /_search/scroll"}),
    ],
)
def test_a_lost_answer_loses_no_document(application, unlucky_admin, faults, what, where):
    application.create().put({str(number): article(number) for number in range(230)})
    faults.inject(what, **where)
    assert unlucky_admin.enrich() == counts(indexed=230)
    assert faults.injected == 1
    assert set(application.labels().values()) == {"news"}


def test_a_refused_document_is_reported_and_the_next_run_finishes(
    application, unlucky_admin, faults, tmp_path
):
    application.create().put(TWO)
    faults.inject(fault.refuse_item("a.example/2", 400, "mapper"), **ENRICHMENT_WRITES, times=None)
    report = tmp_path / "report.jsonl"
    assert unlucky_admin.enrich("--report", report, status=1) == counts(indexed=1, failed=1)
    assert json.loads(report.read_text())["file"].endswith("/_doc/2")
    faults.heal()
    assert unlucky_admin.enrich() == counts(indexed=1, unchanged=1)


def test_an_empty_index_gets_the_mapping(application, admin):
    application.create()
    assert admin.enrich() == counts()
    kinds = ask("GET", f"{application.url}/_field_caps?fields=genrefacet.*")["fields"]
    assert list(kinds["genrefacet.genre"]) == ["keyword"]
    assert kinds["genrefacet.id"]["keyword"]["meta"] == {"version": ["1"]}


def test_a_copy_of_the_documents_is_labelled_anew(application, admin, tmp_path):
    application.create().put(TWO)
    admin.enrich()
    copy = Application(f"{application.url}-copy").create({"dynamic": False})
    copy.put({id: hit["_source"] for id, hit in application.hits().items()})
    assert EnrichingAdmin(Location(copy.url), tmp_path).enrich() == counts(indexed=2)
    assert ask("GET", f"{copy.url}/_count?q=genrefacet.genre:news")["count"] == 1
