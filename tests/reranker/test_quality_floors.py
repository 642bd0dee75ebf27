"""Floors for the quality of search, a little below what benchmarks/retrieval.py measures."""

import csv
from statistics import mean

import pytest

from benchmarks import whole
from benchmarks.data import json_lines
from benchmarks.retrieval import ndcg, top
from genrefacet.api import Index
from genrefacet.indexer.core.location import Location
from support.documents import filled_store, make_document
from support.paths import SHARED, needs_shared
from support.relabelling import Admin

pytestmark = needs_shared


@pytest.mark.parametrize(
    ("name", "step", "floor"), [("cranfield", 1, 0.395), ("cmrc2018", 16, 0.98)]
)
def test_ndcg_holds_and_the_blend_loses_little_of_it(tmp_path, name, step, floor):
    """The documents are made without the models, and their genres go round in turn."""
    genres = ("news", "blog", "faq")
    documents = (
        make_document(row["url"], row["title"], row["text"], genre=genres[number % 3])
        for number, row in enumerate(json_lines(SHARED / f"retrieval/{name}-docs.jsonl.gz"))
    )
    queries = json_lines(SHARED / f"retrieval/{name}-queries.jsonl.gz")[::step]
    with filled_store(Location(str(tmp_path)), documents), Index(tmp_path) as index:
        flat, blend = (
            mean(ndcg(top(index, row["query"], view), row["relevant"]) for row in queries)
            for view in ("flat", "blend")
        )
    assert flat >= floor
    assert blend >= flat - 0.01


@pytest.fixture(scope="module")
def dev(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dev") / "index"
    Admin(Location(str(folder))).json("index", SHARED / "corpus/dev.warc.zst", "--workers", 1)
    with Index(folder) as index:
        yield index


@pytest.fixture(scope="module")
def queries():
    return json_lines(SHARED / "corpus/queries.jsonl")


def test_a_cue_is_read_and_its_genre_leads(dev, queries):
    cued = [row for row in queries if "intent" in row]
    read = mean(dev.search(row["query"], size=1)["intent"] == row["intent"] for row in cued)
    right = [len({*top(dev, row["query"], "blend", 3)} & {*row["relevant"]}) for row in cued]
    assert read >= 0.97
    assert mean(right) / 3 >= 0.82


def test_a_broad_query_shows_many_genres_and_keeps_its_best_hit(dev, queries):
    with (SHARED / "corpus/dev.tsv").open(encoding="utf-8") as table:
        rows = csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
        genres = {row["url"]: row["genre"] for row in rows}
    blends = {
        row["query"]: top(dev, row["query"], "blend") for row in queries if "intent" not in row
    }
    assert mean(len({genres[url] for url in urls} - {"error"}) for urls in blends.values()) >= 8
    assert all(urls[:1] == top(dev, query, "flat", 1) for query, urls in blends.items())


def test_the_wanted_page_of_a_whole_site_leads_and_grouping_does_not_bury_it():
    """On the two sites of benchmarks/whole.py that are quickest to index, one of each language."""
    queries, outcomes = json_lines(SHARED / "whole/queries.jsonl"), []
    for site in ("education-office", "energy-forum"):
        with whole.site_index(site, kept=None, server=None) as index:
            outcomes += [whole.ask(index, query) for query in queries if query["site"] == site]
    navigational = whole.grouped(outcomes, "kind")["navigational"]
    assert whole.share(navigational, "groups", 3) >= 0.9
    for depth, floor in ((1, 0.83), (3, 0.88)):
        default, flat = (whole.share(outcomes, view, depth) for view in whole.VIEWS)
        assert default >= max(floor, flat - 0.015)  # one query is 0.011
