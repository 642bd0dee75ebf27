"""What holds for a reranked search, whether it comes as _search or inside an _msearch."""

import json

import pytest

from support.proxying import OTTER, WINDOW, asking, ids, send
from support.servers import ask, only_on_elasticsearch

KINDS = ["enriched", "partly", "plain"]
EVERY_GENRE = {"news": 30, "shop": 15, "blog": 5}
SHOPS = [str(number) for number in range(30, 45)]
NEAR = {"field": "place", "query_vector": [1, 2], "num_candidates": 15}


@pytest.fixture(params=["_search", "_msearch"])
def search(request, proxy, indexes):
    def run(kinds, body):
        index = ",".join(indexes[kind] for kind in kinds.split(","))
        if request.param == "_search":
            answer = send(proxy, "POST", f"/{index}/_search", body)
        else:
            lines = f"{json.dumps({'index': index})}\n{json.dumps(body)}\n".encode()
            answer = send(proxy, "POST", "/_msearch", lines)
        assert answer.status == 200, answer.content
        assert "genrefacet" not in answer.headers.get("warning", "")
        return answer.json.get("responses", [answer.json])[0]

    return run


@pytest.fixture
def straight(server_url, indexes):
    def run(kind, body):
        return ask("POST", f"{server_url}/{indexes[kind]}/_search", {"query": OTTER, **body})

    return run


def paged(search, kind, body=None, step=7, upto=56, **options):
    starts = range(0, upto, step)
    pages = [
        search(kind, asking({**(body or {}), "from": n, "size": step}, **options)) for n in starts
    ]
    return [hit for one in pages for hit in one["hits"]["hits"]]


def by_id(hits):
    return sorted(hits, key=lambda hit: int(hit["_id"]))


def groups(answer):
    return {g["genre"]: [hit["id"] for hit in g["hits"]] for g in answer["genrefacet"]["groups"]}


@pytest.mark.parametrize("kind", ["enriched", "partly"])
@pytest.mark.parametrize("body", [{}, {"min_score": 0}], ids=["plain", "windowed"])
def test_groups_and_counts_cover_matches_far_outside_the_window(search, kind, body):
    answer = search(kind, asking(body))
    ours = answer["genrefacet"]
    assert (ours["counts"], ours["total"], ours["query"]) == ("all", 50, "otter")
    assert (
        ours["facets"]["genre"] == {g["genre"]: g["count"] for g in ours["groups"]} == EVERY_GENRE
    )
    assert sum(ours["facets"]["site"].values()) == 50
    assert {genre: len(hits) for genre, hits in groups(answer).items()} == dict.fromkeys(
        EVERY_GENRE, 3
    )
    assert groups(answer)["news"] == ["0", "1", "2"]
    assert len(ids(answer)) == 10
    assert "aggregations" not in answer
    best = ours["groups"][0]["hits"][0]
    assert (best["url"], best["title"]) == ("https://www.site0.example/0", "river 0")
    assert (best["topic"], best["_source"]["rank"]) == ("environment", 0)
    assert best["snippet"].startswith("otter river")


def test_without_labels_the_counts_are_the_windows_and_say_so(search):
    answer = search("plain", asking({"post_filter": {"range": {"rank": {"gte": 15}}}}))
    ours = answer["genrefacet"]
    assert (ours["counts"], ours["window"], ours["total"]) == ("window", WINDOW, WINDOW)
    assert ours["facets"]["genre"] == {"news": 15, "shop": 5}
    assert groups(answer) == {"news": ["15", "16", "17"], "shop": ["30", "31", "32"]}
    assert answer["hits"]["total"] == {"value": 35, "relation": "eq"}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("view", ["groups", "blend"])
def test_paging_past_the_window_gives_each_hit_once_as_the_server_has_it(
    search, straight, kind, view
):
    body = {"post_filter": {"range": {"rank": {"gte": 15}}}, "highlight": {"fields": {"body": {}}}}
    expected = straight(kind, body | {"size": 50})["hits"]["hits"]
    hits = paged(search, kind, body, step=9, upto=45, view=view)
    assert hits != expected
    assert by_id(hits) == by_id(expected)


@pytest.mark.parametrize("kind", ["enriched", "partly"])
def test_the_pages_of_a_group_hold_all_of_it(search, kind):
    answers = [search(kind, asking(size=4, page=number)) for number in range(1, 6)]
    shops = [id for answer in answers for id in groups(answer).get("shop", ())]
    assert sorted(shops) == SHOPS
    assert answers[0]["genrefacet"]["more"]
    assert not search(kind, asking(size=4, page=8))["genrefacet"]["more"]


@pytest.mark.parametrize("kind", ["enriched", "partly"])
def test_a_filter_covers_all_matches_and_leaves_the_callers_aggregations_alone(search, kind):
    answer = search(kind, asking({"aggs": {"n": {"value_count": {"field": "rank"}}}}, genre="shop"))
    assert answer["genrefacet"]["facets"]["genre"] == {"shop": 15}
    assert answer["hits"]["total"] == {"value": 15, "relation": "eq"}
    assert answer["aggregations"] == {"n": {"value": 50}}
    assert sorted(hit["_id"] for hit in paged(search, kind, upto=21, genre="shop")) == SHOPS


def test_a_filter_on_unlabelled_hits_reaches_as_far_as_the_window(search):
    answer = search(
        "plain", asking({"post_filter": {"range": {"rank": {"gte": 15}}}}, genre="shop")
    )
    assert sorted(ids(answer)) == SHOPS[:5]
    assert answer["hits"]["total"] == {"value": 5, "relation": "gte"}


@pytest.mark.parametrize(
    "body",
    [
        {"_source": False},
        {"_source": "rank"},
        {"_source": ["nothing"]},
        {"_source": ["rank", "genrefacet.genre"]},
        {"_source": {"excludes": ["body", "gen*"]}},
        {"_source": {"excludes": ["body"]}, "version": True, "seq_no_primary_term": True},
        {"_source": False, "fields": ["rank"], "docvalue_fields": ["shelf"]},
        {"stored_fields": []},
    ],
    ids=json.dumps,
)
@pytest.mark.parametrize(("kind", "view"), [("partly", "groups"), ("plain", "blend")])
def test_a_restricted_source_holds_everywhere(search, straight, kind, view, body):
    answer = search(kind, asking(body | {"size": 50}, view=view))
    expected = straight(kind, body | {"size": 50})["hits"]["hits"]
    assert by_id(answer["hits"]["hits"]) == by_id(expected)
    assert "w0x0" not in json.dumps(answer)


@pytest.mark.parametrize("kind", KINDS)
def test_an_explicit_sort_and_search_after_are_never_reordered(search, straight, kind):
    for more in ({"from": 15}, {"search_after": [33]}):
        body = {"sort": [{"rank": "desc"}], **more}
        answer = search(kind, asking(body, view="blend"))
        assert answer["hits"] == straight(kind, body)["hits"]
        assert [hit["id"] for hit in answer["genrefacet"]["hits"]] == ids(answer)
    grouped = groups(search(kind, asking({"sort": [{"rank": "desc"}]})))
    assert list(grouped.items())[:2] == [("blog", ["49", "48", "47"]), ("shop", ["44", "43", "42"])]


@pytest.mark.parametrize(
    "body",
    [
        {"collapse": {"field": "shelf", "inner_hits": {"name": "same", "_source": ["rank"]}}},
        {"rescore": {"window_size": 50, "query": {"rescore_query": {"match": {"body": "diary"}}}}},
        {"knn": {"field": "place", "query_vector": [1, 4], "k": 30, "num_candidates": 50}},
        {"query": {"match": {"body": {"query": "otter", "_name": "words"}}}},
        {"explain": True},
    ],
    ids=lambda body: next(iter(body)),
)
@pytest.mark.parametrize("view", ["groups", "blend"])
def test_other_kinds_of_search_keep_their_hits_and_scores(search, straight, server_url, body, view):
    if "knn" in body:
        only_on_elasticsearch(server_url, "this form of knn")
    body = body | {"_source": ["rank", "genrefacet.genre"]}
    expected = straight("enriched", body | {"size": 50})["hits"]["hits"]
    hits = paged(search, "enriched", body, step=18, upto=54, view=view)
    assert len(hits) == len(expected) > WINDOW
    assert by_id(hits) == by_id(expected)


@pytest.mark.parametrize("tracked", [False, True, 5])
@pytest.mark.parametrize("size", [0, 3])
def test_the_total_is_tracked_as_the_caller_asks(search, straight, tracked, size):
    body = {"track_total_hits": tracked, "size": size}
    answer, expected = search("enriched", asking(body)), straight("enriched", body)
    assert answer["hits"] == expected["hits"]
    assert answer["genrefacet"]["total"] == 50


@pytest.mark.parametrize("view", ["groups", "blend"])
@pytest.mark.parametrize(
    "body", [{"query": {"knn": NEAR}}, {"query": {"match_none": {}}, "knn": [NEAR]}]
)
def test_knn_without_k_finds_as_many_as_the_callers_size(search, straight, server_url, body, view):
    only_on_elasticsearch(server_url, "this form of knn")
    expected = straight("enriched", body | {"size": 4})
    total = expected["hits"]["total"]
    answer = search("enriched", asking(body | {"size": 4}, view=view))
    assert (answer["hits"]["total"], len(ids(answer))) == (total, 4)


def test_a_large_size_labels_two_windows_at_most(search):
    answer = search("plain", asking({"size": 10_000}, view="blend"))
    genres = [hit["genre"] for hit in answer["genrefacet"]["hits"]]
    assert len(set(ids(answer))) == len(genres) == 50
    assert sum(genre in EVERY_GENRE for genre in genres) == 2 * WINDOW


def test_two_indexes_that_use_the_same_ids(search, indexes):
    hits = paged(search, "enriched,partly", step=34, upto=102, view="blend")
    assert len({(hit["_index"], hit["_id"]) for hit in hits}) == len(hits) == 100
    assert search("enriched,partly", asking())["genrefacet"]["facets"]["genre"]["blog"] == 10
    assert search("enriched,plain", asking())["genrefacet"]["counts"] == "window"


def test_copies_are_one_hit_in_a_group(search):
    [best, *_] = search("enriched,partly", asking())["genrefacet"]["groups"]
    assert [hit["id"] for hit in best["hits"]] == ["0", "1", "2"]
    assert best["hits"][1]["duplicates"] == 1
    deeper = search("enriched,partly", asking(size=20))
    assert len(set(groups(deeper)["news"])) == 20
    assert groups(search("enriched,partly", asking(size=5)))["blog"].count("45") == 1


def test_a_cue_in_the_query_puts_its_genre_first(search):
    answer = search("enriched", asking({"query": {"match": {"body": "otter blog"}}}))
    assert answer["genrefacet"]["intent"] == "blog"
    assert set(ids(answer)[:3]) < {"45", "46", "47", "48", "49"}
    assert search("enriched", asking(query="buy otter"))["genrefacet"]["intent"] == "shop"


def test_the_other_options_of_search(search):
    by_topic = search("partly", asking(group_by="topic", site="site3.example", explain=True))
    [first, *_] = by_topic["genrefacet"]["groups"]
    assert (first["topic"], first["count"]) == ("environment", 4)
    assert first["hits"][0]["explanation"]
    dated = search("enriched", asking(view="flat", sort="date", size=4, page=2))
    assert ids(dated) == [hit["id"] for hit in dated["genrefacet"]["hits"]] == ["4", "5", "6", "7"]
    assert "sort" not in dated["hits"]["hits"][0]


@pytest.mark.parametrize("kind", KINDS)
def test_no_match(search, straight, kind):
    body = {"query": {"match": {"body": "walrus"}}}
    answer = search(kind, asking(body))
    assert answer["hits"] == straight(kind, body)["hits"]
    assert (answer["genrefacet"]["total"], answer["genrefacet"]["groups"]) == (0, [])
