"""Searching an index that has vectors, with the real encoder, on both stores."""

import httpx
import pytest

from genrefacet.api import Index
from genrefacet.indexer.stores.factory import open_store
from support.browser import serving
from support.relabelling import Admin
from support.semantic import FILLER, found, index_pages, names, need_extra


@pytest.fixture(scope="module")
def index(module_location):
    need_extra()
    index_pages(module_location, "--semantic")
    with Index(module_location.index) as opened:
        for name, genre in {"clinic.example/parking": "faq", "town.example/garage": "shop"}.items():
            opened.relabel([f"https://{name}"], genre=genre)
        yield opened


@pytest.mark.parametrize(
    ("query", "page"),
    [("doctor", "doctors"), ("转院", "referral"), ("lunch food", "canteen"), ("dog", "minutes")],
)
def test_other_words_find_the_page(index, query, page):
    assert found(index, query, semantic=False, correct=False) == []
    assert found(index, query, correct=False)[0] == page


@pytest.mark.parametrize(
    "query",
    ["xqzvkj", "asdfghjkl qwertyuiop", "zzzzzz", "98237498", "龘靐齉", "фывапр", "?!", "volcano"],
)
def test_nonsense_and_other_subjects_find_nothing(index, query):
    assert index.search(query)["total"] == 0


def test_the_page_with_the_word_stays_first_and_all_are_counted(index):
    results = index.search("car", view="flat", explain=True)
    first, *others = names(results["hits"])
    assert (first, set(others)) == ("car", {"garage", "parking"})
    assert (results["total"], results["by_meaning"]) == (3, 2)
    assert results["facets"]["site"] == {"town.example": 2, "clinic.example": 1}
    said = [" ".join(hit["explanation"]) for hit in results["hits"]]
    assert all("for its meaning (cosine 0." in one for one in said)
    assert ["by meaning alone" in one for one in said] == [False, True, True]
    groups = index.search("car")["groups"]
    assert sum(group["count"] for group in groups) == sum(len(one["hits"]) for one in groups) == 3


def test_a_filter_gives_as_many_as_its_facet_counted(index):
    counts = index.search("car")["facets"]["genre"]
    assert {genre: index.search("car", genre=genre)["total"] for genre in counts} == counts


@pytest.mark.parametrize(
    ("query", "options", "pages"),
    [
        ("car", {"site": "clinic.example"}, ["parking"]),
        ("car", {"genre": "shop", "until": "2024-01-05"}, ["garage"]),
        ("car", {"lang": "zh"}, []),
        ("car -automobile", {}, ["car"]),
        ("car -site:town.example", {}, ["parking"]),
        ('car "used vehicles"', {}, ["garage"]),
        ('"car"', {}, ["car"]),
        ("car", {"sort": "date"}, ["car", "garage", "parking"]),
    ],
)
def test_filters_and_operators_hold_for_matches_by_meaning(index, query, options, pages):
    assert found(index, query, **options) == pages


def test_pages_of_results_neither_overlap_nor_leave_gaps(index):
    paged = [name for page in (1, 2, 3, 4) for name in found(index, "car", size=1, page=page)]
    assert paged == found(index, "car")


def test_a_hit_carries_its_best_passage_and_its_text_when_asked(index):
    [hit, *_] = index.search("dog", view="flat", correct=False, passages=2, full_text=True)["hits"]
    assert ["puppy" in passage for passage in hit["passages"]] == [True, False]
    assert hit["full_text"].startswith(FILLER[:80])
    assert hit["full_text"].endswith("and adopted.")
    assert not {"passages", "full_text"} & index.search("car", view="flat")["hits"][0].keys()


def test_the_terminal_says_how_many_match_by_meaning(index, module_location):
    assert "2 of them by meaning alone" in Admin(module_location).run("search", "car").stdout
    assert "meaning" not in Admin(module_location).run("search", "car", "--no-semantic").stdout


def test_the_web_page_says_so_too_and_that_reordering_timed_out(index, module_location):
    with open_store(module_location) as store, serving(store) as address:
        late = "car&neural=true&neural_budget=0"
        english, chinese, plain = (
            httpx.get(f"{address}/?q={asked}", timeout=120).text
            for asked in (late, f"{late}&ui=zh", "car&semantic=false")
        )
    assert all(one in english for one in ("2 of the results", "semantic=false", "out of time"))
    assert all(one in chinese for one in ("2 条结果意思相近", "已超时"))
    assert not any(one in plain for one in ("close in meaning", "out of time"))
