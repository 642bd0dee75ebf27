"""The ways to write a search, and what the caller gets when one cannot be reranked."""

import gzip
import json
from urllib.parse import urlencode

import pytest

from genrefacet.indexer.core.fields import read_fields
from genrefacet.reranker.query.options import SearchOptions
from support import faults
from support.foreign import Application
from support.proxying import OTTER, asking, ids, page, proxying, send
from support.servers import ask, is_elasticsearch

LATER = {"post_filter": {"range": {"rank": {"gte": 27}}}}
NOTED = {"match": {"note": "otter"}}
SUGGESTING = {"suggest": {"word": {"text": "oter", "term": {"field": "body"}}}}


@pytest.fixture
def target(indexes):
    return f"/{indexes['enriched']}/_search"


def lines(*objects):
    return "".join(f"{json.dumps(each)}\n" for each in objects).encode()


def test_the_url_wins_over_the_body(proxy, target):
    whole = send(proxy, "POST", target, asking({"query": {"match": {"body": "engine"}}})).json
    given = "q=engine&df=body&from=2&size=3&_source=rank,link&_source_excludes=link"
    answer = send(proxy, "GET", f"{target}?{given}", asking({"size": 9, "_source": True})).json
    assert ids(answer) == ids(whole)[2:5]
    assert answer["genrefacet"]["query"] == "engine"
    assert [list(hit["_source"]) for hit in answer["hits"]["hits"]] == [["rank"]] * 3


def test_a_sort_in_the_url_is_not_reordered(proxy, target):
    answer = send(proxy, "POST", f"{target}?sort=rank:desc", asking(view="blend")).json
    assert ids(answer) == [str(number) for number in range(49, 39, -1)]


@pytest.mark.parametrize("view", ["groups", "blend"])
def test_typed_keys_and_a_total_as_a_number(proxy, target, view):
    body = asking({"aggregations": {"top": {"max": {"field": "rank"}}}}, view=view, genre="blog")
    answer = send(proxy, "POST", f"{target}?typed_keys&rest_total_hits_as_int=true", body).json
    assert answer["aggregations"] == {"max#top": {"value": 49.0}}
    assert answer["hits"]["total"] == answer["genrefacet"]["total"] == len(ids(answer)) == 5


@pytest.mark.parametrize(
    "paths",
    [
        "hits.hits._id",
        "**._id,hits.tot*",
        "-took,-genrefacet,-**._source",
        "hits,-hits.hits._source.genrefacet,-hits.hits._source.place",
        "hits.hits._source.*k,_shards.*",
        "hits.**.rank",
        "nothing",
    ],
)
def test_filter_path_acts_as_the_servers_does(proxy, server_url, target, paths):
    expected = ask("POST", f"{server_url}{target}?filter_path={paths}", {"query": OTTER})
    answer = send(proxy, "POST", f"{target}?filter_path={paths}", asking(view="flat")).json
    assert (answer.pop("genrefacet", None) is not None) == paths.startswith("**")
    assert answer == expected


def test_a_body_that_is_compressed_or_in_the_url(proxy, target):
    text = json.dumps(asking())
    packed = {"Content-Encoding": "gzip", "Accept-Encoding": "gzip"}
    in_url = urlencode({"source": text, "source_content_type": "application/json", "pretty": ""})
    for answer in (
        send(proxy, "POST", target, gzip.compress(text.encode()), packed),
        send(proxy, "GET", f"{target}?{in_url}"),
    ):
        assert answer.json["genrefacet"]["total"] == 50
    assert answer.content.startswith(b'{\n  "took"')


def test_a_point_in_time(proxy, server_url, indexes):
    elastic = is_elasticsearch(server_url)
    route, key = ("_pit", "id") if elastic else ("_search/point_in_time", "pit_id")
    pit = send(proxy, "POST", f"/{indexes['partly']}/{route}?keep_alive=1m").json[key]
    bodies = [asking({"pit": {"id": pit}, "from": n, "size": 25}) for n in (0, 25)]
    first, second = (send(proxy, "POST", "/_search", body).json for body in bodies)
    send(proxy, "DELETE", f"/{route}", {key: pit})
    assert first["pit_id"]
    assert first["genrefacet"]["facets"]["genre"]["blog"] == 5
    assert len({*ids(first), *ids(second)}) == 50


def test_a_scroll_is_never_reordered(proxy, server_url, target):
    first = send(proxy, "POST", f"{target}?scroll=1m", asking({"size": 40}, view="blend"))
    scroll = {"scroll_id": first.json["_scroll_id"]}
    second = send(proxy, "POST", "/_search/scroll", scroll)
    send(proxy, "DELETE", "/_search/scroll", scroll)
    expected = ask("POST", server_url + target, {"query": OTTER, "size": 50})
    assert ids(first.json) + ids(second.json) == ids(expected)
    assert "scroll" in first.headers["warning"]


def test_numbers_stay_as_they_were_written(proxy, server_location):
    numbers = '"price":1.10,"serial":123456789012345678901234567890,"tiny":1E-7'
    source = f'{{"headline":"river","body":"otter river",{numbers}}}'
    Application(server_location.index).create({"dynamic": False}).put({"1": source})
    target = f"/{server_location.index.rpartition('/')[2]}/_search"
    for query in ("", "?pretty", "?filter_path=**._source"):
        answer = send(proxy, "POST", target + query, asking({"query": {"match_all": {}}}))
        assert b"".join(answer.content.split()).count(numbers.encode()) == 2


def test_an_msearch_keeps_its_order_and_its_errors(proxy, indexes):
    body = lines(
        *({}, {"query": OTTER, "size": 1}),
        *({}, asking(LATER, view="blend")),
        *({"index": "no-such-index"}, asking()),
        *({"index": indexes["plain"]}, asking()),
    )
    answer = send(proxy, "POST", f"/{indexes['enriched']}/_msearch?typed_keys=true", body)
    plain, blend, missing, spot = answer.json["responses"]
    assert (ids(plain), "genrefacet" in plain) == (["0"], False)
    assert ids(blend)[:2] == ["27", "30"]
    assert [each["status"] for each in (plain, blend, missing, spot)] == [200, 200, 404, 200]
    assert spot["genrefacet"]["counts"] == "window"
    assert "warning" not in answer.headers


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({"view": "grid"}, "groups, blend, flat"),
        ({"veiw": "blend"}, "Did you mean 'view'?"),
        ({"size": -1}, "whole number"),
        ({"genre": "nwes"}, "news"),
        ({"group_by": "colour"}, "colour"),
        ({"filter": "links>=3"}, "no features"),
        ({"query": 7}, "words"),
        ("blend", "must be an object"),
    ],
)
def test_a_bad_option_gets_an_error_in_the_servers_shape(proxy, target, options, told):
    body = {"ext": {"genrefacet": options}}
    several = target.replace("_search", "_msearch")
    for answer in (
        send(proxy, "POST", target, body),
        send(proxy, "POST", several, lines({}, body)),
    ):
        assert answer.status == answer.json["status"] == 400
        assert told in answer.json["error"]["root_cause"][0]["reason"]


@pytest.mark.parametrize(
    "body",
    [{"query": {"nonsense": {}}}, {"post_filter": {"range": {"rank": {"gte": "x"}}}}, {"aggs": 3}],
)
def test_the_callers_own_mistake_gets_the_servers_own_error(proxy, server_url, target, body):
    answer = send(proxy, "POST", target, asking(body))
    expected = ask("POST", server_url + target, {"query": OTTER, **body})
    assert answer.json == expected
    assert answer.status == 400


@pytest.mark.parametrize("fault", [faults.error(500, "broken"), faults.answer(200, b"{}")])
def test_if_reranking_fails_the_caller_gets_the_servers_answer(server_url, target, fault):
    expected = ask("POST", server_url + target, {"query": OTTER, **LATER})["hits"]
    with faults.faulty_proxy(server_url) as upstream, proxying(upstream.url) as proxy:
        upstream.inject(fault, holding="genrefacet", times=None)
        one = send(proxy, "POST", target, asking(LATER))
        several = send(proxy, "POST", target.replace("_s", "_ms"), lines({}, asking(LATER)))
    assert one.json["hits"] == several.json["responses"][0]["hits"] == expected
    assert "genrefacet" not in one.json
    for answer in (one, several):
        assert answer.headers["warning"].startswith('299 genrefacet "Not reranked: ')


def test_with_a_default_view_an_application_changes_only_its_url(server_url, target):
    body = {"query": OTTER, **LATER}
    with proxying(server_url, defaults=SearchOptions(view="blend"), always=True) as proxy:
        assert ids(send(proxy, "POST", target, body).json)[:2] == ["27", "30"]
        assert send(proxy, "GET", f"{target}?q=body:diary").json["genrefacet"]["total"] == 5
        several = send(proxy, "POST", target.replace("_s", "_ms"), lines({}, body)).json
        assert ids(several["responses"][0])[:2] == ["27", "30"]
        assert "groups" in send(proxy, "POST", target, asking(view="groups")).json["genrefacet"]
        for more in ({"sort": ["rank"]}, {"size": 0}, {"ext": {"genrefacet": False}}):
            answer = send(proxy, "POST", target, body | more)
            assert (answer.status, "genrefacet" in answer.json) == (200, False)
            assert "warning" not in answer.headers
        suggested = send(proxy, "POST", target, SUGGESTING)
        assert (ids(suggested.json), "warning" in suggested.headers) == ([], False)


def test_a_search_for_suggestions_alone_gains_no_hits(proxy, target):
    answer = send(proxy, "POST", target, SUGGESTING | {"ext": {"genrefacet": {}}})
    assert ids(answer.json) == []
    assert answer.json["suggest"]["word"][0]["options"][0]["text"] == "otter"
    assert "suggestions alone" in answer.headers["warning"]


@pytest.mark.parametrize("view", ["groups", "blend"])
def test_a_shard_that_fails_on_a_hit_of_our_choice_costs_no_hits(proxy, server_location, view):
    url = server_location.index
    ask("PUT", url, {"settings": {"number_of_shards": 2, "highlight.max_analyzed_offset": 999}})
    documents = {str(n): page(n) | {"note": "otter " * (1 if n < 30 else 999)} for n in range(31)}
    Application(url).put({id: documents[id] for id in (*map(str, range(15)), "30")})
    body = {"query": OTTER, "highlight": {"fields": {"note": {"highlight_query": NOTED}}}}
    answer = send(proxy, "POST", f"/{url.rpartition('/')[2]}/_search", asking(body, view=view))
    assert len(ids(answer.json)) == 10
    assert answer.json["hits"] == ask("POST", f"{url}/_search", body)["hits"]
    assert "Not reranked" in answer.headers["warning"]


def test_a_later_request_that_times_out_is_told(server_url, target):
    cut_short = faults.answer(200, b'{"timed_out": true, "hits": {"hits": []}}')
    with faults.faulty_proxy(server_url) as upstream, proxying(upstream.url) as proxy:
        assert send(proxy, "POST", target, asking(view="blend")).json["timed_out"] is False
        upstream.inject(cut_short, holding='"must"')
        assert send(proxy, "POST", target, asking(view="blend")).json["timed_out"] is True


def test_fields_with_unusual_names_must_be_named(proxy, server_url, server_location):
    documents = {
        str(n): {"at": page(n)["link"], "page": {"words": page(n)["body"]}} for n in (0, 30)
    }
    Application(server_location.index).create().put(documents)
    target = f"/{server_location.index.rpartition('/')[2]}/_search"
    body = asking({"query": {"match": {"page.words": "otter"}}})
    unnamed = send(proxy, "POST", target, body)
    assert "--fields" in unnamed.headers["warning"]
    assert ids(unnamed.json) == ["0", "30"]
    with proxying(server_url, fields=read_fields("url=at,text=page.words")) as told:
        news, shop = send(told, "POST", target, body).json["genrefacet"]["groups"]
    assert (news["genre"], shop["genre"]) == ("news", "shop")
    assert shop["hits"][0]["_source"] == {"at": page(30)["link"], "page": {}}
