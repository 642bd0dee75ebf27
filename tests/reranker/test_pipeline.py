"""`search`, `rerank` and the proxy put the same hits in the same order."""

import random

import pytest

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.stores.foreign.enrichment import KEY, Enrichment, mapping_for
from genrefacet.indexer.stores.protocol import SearchRequest
from genrefacet.reranker.pipeline import rerank, search
from genrefacet.reranker.proxy.upstream import Upstream
from genrefacet.reranker.query.interpretation import read_query
from genrefacet.reranker.query.options import SearchOptions, build_options
from support.documents import ANALYZER, filled_store, make_document
from support.foreign import Application
from support.proxying import proxying, send
from support.servers import fresh_name

BY_GIVEN_SCORE = {"function_score": {"field_value_factor": {"field": "score"}}}


def crawl():
    """One host has the best news, and the only pictures match worst of all."""
    chance = random.Random(1)
    for n in range(40):
        genre = "news" if n < 8 else "images" if n > 37 else chance.choice(["news", "faq", "blog"])
        yield make_document(
            f"http://host{0 if n < 6 else n % 5}.example/{n}",
            f"note {n}",
            "flu" + " filler" * n,
            genre="error" if n == 9 else genre,
            topic=chance.choice(["health", "society"]),
            confidence=round(chance.uniform(0.5, 1), 2),
            published=f"2024-{1 + n * 7 % 40 // 20:02}-{1 + n * 7 % 20:02}",
        )


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with filled_store(Location(str(tmp_path_factory.mktemp("same") / "index")), crawl()) as filled:
        yield filled


@pytest.fixture(scope="module")
def hits(store):
    """The store's matches with its scores, as the documents of an enriched index."""
    selection = read_query("flu", ANALYZER, SearchOptions()).selection
    [matches] = store.search([SearchRequest(selection, size=100)])
    cards = store.cards([one.id for one in matches.candidates])
    return [
        {
            "url": cards[one.id].url,
            "title": one.id,
            "published": one.published,
            "score": one.score,
            KEY: Enrichment(
                cards[one.id], "en", one.published, 0, "url=url,title=title", ""
            ).to_json(),
        }
        for one in matches.candidates
    ]


@pytest.fixture(scope="module")
def proxied(server_url, hits):
    with fresh_name(server_url) as name, proxying(server_url, window=100) as proxy:
        index = Application(f"{server_url}/{name}").create(mapping_for(["genre", "topic"]))
        index.put(dict(enumerate(hits)))

        def ask(query, given, address=proxy):
            body = {"query": BY_GIVEN_SCORE, "ext": {KEY: {"query": query, **given}}}
            return send(address, "POST", f"/{name}/_search", body).json[KEY]

        yield ask


def order(results):
    lists = results.get("groups") or [results]
    return [(each.get("count"), [hit["url"] for hit in each["hits"]]) for each in lists]


@pytest.mark.parametrize("query", ["flu", "flu photos"])
@pytest.mark.parametrize(
    "given",
    [
        {"view": "groups", "size": 3},
        {"view": "groups", "size": 4, "group_by": "topic"},
        {"view": "groups", "size": 3, "sort": "date"},
        {"view": "blend", "size": 10},
        {"view": "blend", "size": 10, "page": 2, "diversity": 1},
        {"view": "flat", "size": 50},
        {"view": "flat", "size": 10, "sort": "date", "genre": "news"},
    ],
    ids=lambda given: "-".join(map(str, given.values())),
)
def test_all_three_give_the_same_order(store, hits, proxied, query, given):
    options = build_options(given)
    searched = order(search(store, ANALYZER, query, options).to_json())
    assert all(urls for _, urls in searched)
    assert order(rerank(query, hits, options).to_json()) == searched
    assert order(proxied(query, given)) == searched


def test_all_three_count_every_genre_when_one_is_chosen(store, hits, proxied):
    def answers(given):
        options = build_options(given)
        ours = (search(store, ANALYZER, "flu", options), rerank("flu", hits, options))
        return [*(results.to_json() for results in ours), proxied("flu", given)]

    every = answers({"topic": "health"})[0]["facets"]["genre"]
    assert len(every) > 2
    for results in answers({"topic": "health"}) + answers({"topic": "health", "genre": "faq"}):
        assert results["genre_counts"] == every
    assert results["facets"]["genre"] == {"faq": every["faq"]}


def test_the_proxy_lifts_the_wanted_genre_from_beyond_its_window(server_url, proxied):
    with proxying(server_url, window=10) as narrow:
        assert proxied("flu photos", {"view": "blend"}, narrow)["hits"][0]["genre"] == "images"


def test_groups_that_no_host_floods_cost_one_request(proxied, monkeypatch):
    requests, ask = [], Upstream.ask
    monkeypatch.setattr(Upstream, "ask", lambda *given: requests.append(given) or ask(*given))
    assert len(proxied("flu", {"genre": ["faq", "blog", "images"], "size": 4})["groups"]) == 3
    assert len(requests) == 1
