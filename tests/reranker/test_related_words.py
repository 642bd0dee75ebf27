"""The word table's part in a search of an index without vectors, on both stores."""

import subprocess
import sys

import pytest

from genrefacet.api import Index
from support.semantic import found, index_pages

PAGES = {
    "town.example/taxes": ("Town taxes", "The town collects taxes for the town in March."),
    "town.example/roads": ("Town roads", "The town mends its roads each summer."),
    "town.example/doctors": ("Physicians", "Physicians see patients at the clinic in our town."),
    "town.example/nurses": ("Nurses", "Nurses and physicians care for patients."),
    "shop.example/power": ("联想电源", "联想发布了新的联想电源适配器。"),
    "shop.example/bag": ("双肩背包", "这款联想背包轻便结实，适合学生上学。"),
}


@pytest.fixture(scope="module")
def index(module_location):
    index_pages(module_location, pages=PAGES)
    with Index(module_location.index) as opened:
        yield opened


@pytest.mark.parametrize(("query", "page"), [("town doctor", "doctors"), ("联想 书包", "bag")])
def test_a_word_like_the_missing_one_lifts_its_page_and_adds_none(index, query, page):
    plain, lifted = (found(index, query, semantic=on, correct=False) for on in (False, True))
    assert plain[0] != page
    assert (lifted[0], sorted(lifted)) == (page, sorted(plain))
    [first, *_] = index.search(query, explain=True, correct=False)["top"]
    assert first["url"].endswith(page)
    assert "for its meaning" in first["explanation"][0]
    paged = [found(index, query, correct=False, size=1, page=at + 1) for at in range(len(plain))]
    assert paged == [[name] for name in lifted]


@pytest.mark.parametrize("query", ["town", "who mends roads in town?", "town xqzvkj", "xqzvkj"])
def test_other_queries_go_by_their_words_alone(index, query):
    assert index.search(query, explain=True) == index.search(query, explain=True, semantic=False)


@pytest.mark.parametrize(("query", "loads"), [("town", False), ("town doctor", True)])
def test_only_a_relaxed_search_loads_the_table_and_none_the_extra(
    index, module_location, query, loads
):
    command = [sys.executable, "-X", "importtime", "-m", "genrefacet.cli", "search", query]
    done = subprocess.run(
        [*command, "--index", module_location.index], capture_output=True, text=True, check=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert ("genrefacet.indexer.semantic.table_encoder" in imported) == loads
    assert not imported & {"huggingface_hub", "numkong", "onnx", "onnxruntime", "tokenizers"}
