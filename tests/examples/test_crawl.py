"""The example crawl shows what it is meant to, with the shipped models."""

import pytest

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.stores.factory import open_store
from genrefacet.reranker.pipeline import search
from support.cli import run_json
from support.documents import ANALYZER
from support.paths import EXAMPLES


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    index = tmp_path_factory.mktemp("examples") / "index"
    counts = run_json("index", EXAMPLES / "crawl", "--index", index, "--workers", 1)
    assert counts["indexed"] == counts["read"]
    with open_store(Location(str(index))) as store:
        yield store


def hits_for(store, query):
    return [hit for group in search(store, ANALYZER, query).groups for hit in group.hits]


@pytest.mark.parametrize("query", ["禽流感", "bird flu"])
def test_the_main_subject_has_many_genres_with_pictures_and_answers(store, query):
    hits = hits_for(store, query)
    assert len({hit.genre for hit in hits}) >= 10
    assert any(len(hit.images) >= 6 for hit in hits if hit.genre == "images")
    assert any(hit.question for hit in hits if hit.genre == "faq")
    assert all(hit.published for hit in hits if hit.genre == "news")


@pytest.mark.parametrize(
    ("query", "host"), [("强制免疫", "www.nongye.example"), ("防鸟围网", "www.haiwan.example")]
)
def test_the_gbk_and_the_traditional_page_are_found(store, query, host):
    assert hits_for(store, query)[0].host == host


def test_the_reprinted_report_takes_one_slot(store):
    assert [hit.duplicates for hit in hits_for(store, "蛋鸡养殖场")] == [1]
