"""`--neural` with the real cross-encoder, by every way in."""

import json

import pytest

from genrefacet.api import GenrefacetError, Index, rerank
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.semantic import DEFAULT_ENCODER
from genrefacet.indexer.stores.factory import open_store
from genrefacet.reranker.query.options import SearchOptions
from support.browser import client_of
from support.foreign import Application
from support.proxying import ids, proxying, send
from support.relabelling import Admin
from support.semantic import HITS, QUESTION, found, index_pages, names, need_extra

AS_GIVEN = ["friends", "vote", "shop", "visit"]
NEURAL = {"neural": True, "neural_budget": 60}


@pytest.fixture(autouse=True)
def _extra():
    need_extra()


@pytest.fixture(scope="module")
def index(module_location):
    with Index(module_location.index, create=True) as opened:
        opened.add(HITS, workers=1)
        yield opened


def test_a_search_puts_the_answer_first_though_it_is_deep_in_its_page(index):
    assert found(index, QUESTION)[0] != "visit"
    assert index.search(QUESTION)["neural"] is None
    for view, listed in (("flat", "hits"), ("blend", "hits"), ("groups", "top")):
        results = index.search(QUESTION, view=view, explain=True, **NEURAL)
        assert (results["neural"], names(results[listed])[0]) == ("applied", "visit")
        assert "from the cross-encoder" in results[listed][0]["explanation"][0]


def test_when_the_time_runs_out_the_first_order_comes_back_marked(index, module_location):
    late = index.search(QUESTION, neural=True, neural_budget=0.001)
    assert late == index.search(QUESTION) | {"neural": "timed_out"}
    printed = Admin(module_location).run("search", QUESTION, "--neural", "--neural-budget=0")
    assert "ran out of time" in printed.stdout


def test_a_pin_stands_above_the_cross_encoders_choice(index, module_location):
    admin, query = Admin(module_location), "what time does the museum close?"
    admin.run("tune", "pin", query, HITS[2]["url"])
    hits = admin.json("search", query, "--view=flat", "--neural", "--neural-budget=60")["hits"]
    assert names(hits)[:2] == ["shop", "visit"]


def test_the_server_can_use_it_by_default(index, module_location):
    with (
        open_store(module_location) as store,
        client_of(store, defaults=SearchOptions(**NEURAL)) as client,
    ):
        asked = {"q": QUESTION, "view": "flat"}
        assert names(client.get("/api/search", params=asked).json()["hits"])[0] == "visit"
        assert client.get("/api/search", params=asked | {"neural": 0}).json()["neural"] is None
        answer = client.post("/api/rerank", json={"query": QUESTION, "hits": HITS})
        assert names(answer.json()["top"])[0] == "visit"
        assert client.get("/api/search", params=asked | {"cross_encoder": "x"}).status_code == 400


@pytest.mark.parametrize("scores", [(), (12, 11, 9, 7)], ids=["unscored", "scored"])
def test_another_engines_hits_are_reordered(scores):
    hits = [hit | {"score": score} for hit, score in zip(HITS, scores, strict=False)] or HITS
    assert names(rerank(QUESTION, hits, view="flat")["hits"]) == AS_GIVEN
    [best, *_] = rerank(QUESTION, hits, view="flat", passages=1, **NEURAL)["hits"]
    assert "closes at 6 pm" in best["passages"][0]
    assert (
        names(rerank(QUESTION, hits, view="flat", neural_depth=3, **NEURAL)["hits"])[3] == "visit"
    )


def test_the_command_reads_hits_that_have_only_html():
    hits = [{"url": hit["url"], "genre": "news", "html": f"<p>{hit['text']}"} for hit in HITS]
    options = ("--view=flat", "--neural", "--neural-budget=60")
    results = Admin(None).json("rerank", QUESTION, *options, stdin=json.dumps(hits))
    assert names(results["hits"])[0] == "visit"


def test_the_proxy_reads_texts_that_the_caller_does_not_fetch(server_url, server_location):
    pages = {name: {**hit, "link": hit["url"]} for name, hit in zip(AS_GIVEN, HITS, strict=True)}
    Application(server_location.index).create().put(pages)
    target = f"{server_location.index.removeprefix(server_url)}/_search"
    body = {"query": {"match": {"text": QUESTION}}, "_source": ["url"]}
    with proxying(server_url) as address:
        plain, judged = (
            send(address, "POST", target, body | {"ext": {"genrefacet": options}}).json
            for options in ({"view": "flat"}, {"view": "flat", "full_text": True, **NEURAL})
        )
    assert ids(plain)[0] != "visit"
    assert (ids(judged)[0], judged["genrefacet"]["neural"]) == ("visit", "applied")
    assert "6 pm" not in json.dumps(judged)


def test_a_model_of_the_wrong_kind_is_refused():
    with pytest.raises(GenrefacetError, match="is not a cross-encoder"):
        rerank(QUESTION, HITS, neural=True, cross_encoder=DEFAULT_ENCODER)


def test_a_page_called_just_what_was_asked_for_keeps_its_place():
    section = {"url": "https://museum.example/a", "title": "Museum shop", "text": "1 2 3 Next"}
    hits = [section | {"genre": "links"}, HITS[2] | {"title": "What the shop sells"}]
    assert names(rerank("museum shop", hits, view="flat", **NEURAL)["hits"]) == ["a", "shop"]


def test_the_nearest_page_is_read_though_others_outscore_it_by_words(tmp_path):
    pages = {
        f"museum.example/{n}": (f"Close vote {n}", f"A close vote on the museum cat, round {n}.")
        for n in range(8)
    }
    pages["museum.example/visit"] = ("Opening hours", "The museum shuts at 6 pm. It is close by.")
    index_pages(Location(str(tmp_path / "i")), "--semantic", pages=pages)
    with Index(tmp_path / "i") as opened:
        assert found(opened, QUESTION).index("visit") >= 6
        assert found(opened, QUESTION, neural_depth=6, **NEURAL)[0] == "visit"
