import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genrefacet.indexer.core.errors import InputError
from genrefacet.indexer.core.schemes import schemes
from genrefacet.reranker.pipeline import rerank
from genrefacet.reranker.query.options import build_options
from support.paths import EXAMPLES

HITS = [
    {"url": "http://a.example/1", "title": "One", "genre": "news", "date": "2020-01-02T10:00"},
    {"url": "http://a.example/2", "title": "Two", "genre": "news", "date": "2024-01-02"},
    {"url": "http://b.example/3", "title": "Three", "genre": "images", "topic": "health"},
]


def reranked(hits, query="flu", fields=None, **given):
    options = build_options({"view": "flat"} | given)
    return rerank(query, hits, options, fields=fields).to_json()


def titles(results):
    return [hit["title"] for hit in results["hits"]]


def test_without_scores_the_given_order_is_the_relevance():
    assert titles(reranked(HITS)) == ["One", "Two", "Three"]
    assert titles(reranked(HITS, view="blend")) == ["One", "Three", "Two"]
    assert titles(reranked(HITS, "flu photos", view="blend")) == ["Three", "One", "Two"]


@pytest.mark.parametrize(
    ("scores", "wanted"),
    [
        ((1, "3", 2.5), ["Two", "Three", "One"]),
        ((-9, -5, -1), ["One", "Two", "Three"]),
        ((None, 2, float("nan")), ["One", "Two", "Three"]),
    ],
)
def test_scores_count_only_if_all_are_positive(scores, wanted):
    hits = [hit | {"score": score} for hit, score in zip(HITS, scores, strict=True)]
    assert titles(reranked(hits)) == wanted


def test_their_fields_come_back_untouched_beside_ours():
    hit = {"id": 7, "Link": "http://a.example/", "headline": ["Flu"], "body": "Bird flu."}
    hit |= {"genre": "faq", "duplicates": "theirs", "nested": {"a": [1, None]}}
    before = copy.deepcopy(hit)
    [returned] = reranked([hit])["hits"]
    ours = {"url": "http://a.example/", "title": "Flu", "snippet": "Bird flu.", "topic": None}
    assert returned == before | ours | {"score": 1.0}
    assert hit == before


def test_an_elasticsearch_response_with_enriched_labels_and_nested_fields():
    source = {"page": {"address": "http://a.example/"}, "title": "Flu", "genre": "Jazz"}
    source["genrefacet"] = {"genre": "faq", "topic": "health"}
    hit = {"_id": "x", "_score": 2.5, "_source": source, "highlight": {"t": ["a <em>flu</em>"]}}
    response = {"took": 1, "hits": {"total": {"value": 90}, "hits": [hit]}}
    results = reranked(response, fields={"url": "page.address"}, view="groups")
    assert results["facets"] == {"genre": {"faq": 1}, "topic": {"health": 1}}
    [returned] = results["groups"][0]["hits"]
    assert returned["_source"] == source
    found = [returned[name] for name in ("id", "url", "score", "snippet", "genre")]
    assert found == ["x", "http://a.example/", 2.5, "a flu", "faq"]


def test_hits_without_a_genre_are_labelled_from_what_they_have():
    html = (EXAMPLES / "crawl/www.county.example/health/bird-flu-faq.html").read_text("utf-8")
    hits = [
        {"url": "http://a.example/faq.html", "html": html, "genre": None},
        {"url": "http://a.example/login", "title": "Log in", "snippet": "User name. Password."},
        {"url": "http://a.example/blank"},
    ]
    faq, login, blank = reranked(hits)["hits"]
    assert (faq["genre"], login["genre"], blank["genre"]) == ("faq", "form", "other")
    assert faq["topic"] in schemes()["topic"]
    assert "Bird flu" in faq["title"]
    assert "<" not in faq["snippet"]


def test_labelled_hits_are_not_shown_to_a_model():
    class Unusable:
        facets = ("genre", "topic")

    assert rerank("flu", HITS, labeller=Unusable()).total == 3


def test_all_hits_come_back_unless_a_size_is_given():
    hits = [{"title": str(n), "genre": "news"} for n in range(30)]
    assert len(reranked(hits, view="groups")["groups"][0]["hits"]) == 30
    second = reranked(hits, size=4, page=2)
    assert (titles(second), second["more"]) == (["4", "5", "6", "7"], True)


def test_copies_collapse():
    hits = [{"url": url, "title": "Same", "text": "Same.", "genre": "news"} for url in "abc"]
    results = reranked(hits)
    assert (results["total"], [hit["duplicates"] for hit in results["hits"]]) == (3, [2])


def test_a_given_genre_is_known_by_any_of_its_names():
    hits = ({"genre": name} for name in ("Jazz", "News", "新闻", "news"))
    results = reranked(hits, view="groups")
    assert results["facets"]["genre"] == {"news": 3, "Jazz": 1}
    assert [hit["genre"] for hit in results["groups"][1]["hits"]] == ["News", "新闻", "news"]


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ({"topic": "health"}, ["Three"]),
        ({"site": "a.example", "until": "2020"}, ["One"]),
        ({"genre": "news", "sort": "date"}, ["Two", "One"]),
    ],
)
def test_filters_and_dates(given, wanted):
    hits = [{"topic": "society"} | hit for hit in HITS]
    assert titles(reranked(hits, **given)) == wanted


@pytest.mark.parametrize(
    ("hits", "message"),
    [("text", "no list of hits"), ({"error": {}}, "no list of hits"), ([{}, 3], "Hit 2 is 3")],
)
def test_what_is_not_hits_is_refused(hits, message):
    with pytest.raises(InputError, match=message):
        reranked(hits)


def test_an_unknown_role_is_refused():
    with pytest.raises(InputError, match="Did you mean 'title'"):
        reranked(HITS, fields={"titel": "name"})


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=3,
)
NAMES = ["id", "url", "title", "text", "snippet", "score", "date", "topic", "_source", "highlight"]


@given(st.lists(st.dictionaries(st.sampled_from(NAMES), VALUES, max_size=4), max_size=4))
def test_fields_of_any_type_lose_no_hit(hits):
    results = reranked([hit | {"genre": "news"} for hit in hits], view="blend", collapse=False)
    assert len(results["hits"]) == len(hits)
