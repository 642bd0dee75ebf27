"""Searches with more matches than one pool holds."""

import random
from itertools import count

import pytest

from genrefacet.reranker.pipeline import search
from genrefacet.reranker.query.options import build_options
from genrefacet.reranker.retrieve.retriever import POOL
from support.documents import ANALYZER, filled_store, make_document


def crawl():
    """One host's news fills the pool. All else matches weakly, and some of it is copies."""
    chance = random.Random(1)
    for n in range(POOL + 30):
        text = "flu " * (2 + n % 5)
        yield make_document(f"http://big.example/{n}", "flu", text, facets={"kind": "a"})
    for n in range(250):
        yield make_document(
            f"http://host{n % 7}.example/{n}",
            "note",
            "flu" + " filler" * chance.randrange(5, 40),
            genre=chance.choice(["news", "faq", "faq", "blog", "error"]) if n else "images",
            facets=chance.choice([{}, {"kind": "a/b"}]),
            signature=random.Random(n // 2).getrandbits(64) if n > 150 else 0,
            published=f"2024-01-{1 + n % 28:02}",
        )
    yield make_document("http://lost.example/", "flu flu", "flu " * 9, genre="error")


DOCUMENTS = list(crawl())


class Watched:
    """A real store that notes what it is asked."""

    def __init__(self, store):
        self.store, self.requests, self.shown = store, [], []

    def search(self, requests):
        self.requests += requests
        return self.store.search(requests)

    def cards(self, ids):
        return self.store.cards(ids)

    def previews(self, ids, **options):
        self.shown += ids
        return self.store.previews(ids, **options)


@pytest.fixture(scope="module")
def store(module_location):
    with filled_store(module_location, DOCUMENTS) as filled:
        yield filled


def find(store, query, **given):
    return search(store, ANALYZER, query, build_options(given))


def all_pages(store, query, **given):
    hits = []
    for page in count(1):
        results = find(store, query, page=page, **given)
        hits += [*results.hits, *(hit for group in results.groups for hit in group.hits)]
        if not results.more:
            break
    return hits


@pytest.mark.parametrize(
    ("query", "given"),
    [
        ("flu", {"view": "flat"}),
        ("flu", {"view": "blend"}),
        ("flu faq", {"view": "blend"}),
        ("flu", {"view": "flat", "sort": "date"}),
        ("", {"view": "blend"}),
        ("flu", {"view": "groups"}),
        ("flu", {"view": "groups", "group_by": "kind"}),
    ],
)
def test_paging_shows_every_text_once(store, query, given):
    signatures = {each.card.id: each.page.signature or each.card.id for each in DOCUMENTS}
    shown = [signatures[hit.id] for hit in all_pages(store, query, size=45, **given)]
    assert len(shown) == len(set(shown))
    assert set(shown) == set(signatures.values())


def test_the_order_does_not_depend_on_the_size_and_errors_end_it(store):
    whole = find(store, "flu", view="blend", size=1000).hits
    assert [hit.id for hit in all_pages(store, "flu", view="blend", size=70)] == [
        hit.id for hit in whole
    ]
    errors = [hit.genre == "error" for hit in whole]
    assert errors == sorted(errors)
    assert sum(1 + hit.duplicates for hit in whole) == len(DOCUMENTS)


def test_groups_beyond_the_pool_are_filled_and_no_host_floods_one(store):
    results = find(store, "flu")
    groups = {group.value: group for group in results.groups}
    assert {value: group.count for value, group in groups.items()} == results.facets["genre"]
    assert all(len(group.hits) == min(group.count, 3) for group in groups.values())
    assert [hit.host == "big.example" for hit in groups["news"].hits] == [True, True, False]


def test_the_wanted_genre_rises_from_beyond_the_pool(store):
    assert find(store, "flu photos", view="blend").hits[0].genre == "images"


def test_a_pool_that_fills_its_groups_costs_one_query_by_text_and_one_by_name(store):
    watched = Watched(store)
    [group] = find(watched, "flu", site="big.example").groups
    assert (len(watched.requests), len(watched.shown), group.count) == (2, 3, POOL + 30)


@pytest.mark.parametrize("view", ["groups", "flat"])
def test_a_page_past_the_last_is_empty_and_fetches_no_deeper(store, view):
    watched = Watched(store)
    results = find(watched, "flu", view=view, page=10**9)
    assert (list(results.hits), list(results.groups), results.more) == ([], [], False)
    assert max(request.size for request in watched.requests) == POOL
