"""Which copy of a page ends in the index, and that every record is accounted for."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.records import Failed, Origin, RawPage, Revisit, Skipped
from genrefacet.indexer.core.selection import Selection
from genrefacet.indexer.core.tally import Tally
from genrefacet.indexer.relabel.transactions import correct
from genrefacet.indexer.runs import document_builder
from genrefacet.indexer.runs.document_builder import DocumentBuilder
from genrefacet.indexer.runs.index import IndexOptions, IndexRun, index_records
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.text.analyzer import Analyzer
from support.crashing import DiesOnPoison

URL = "http://example.org/a"
MAY, JUNE, JULY = (f"2024-0{month}-01T00:00:00Z" for month in (5, 6, 7))
BUILDER = DocumentBuilder()


@pytest.fixture
def store(location):
    with open_store(location, create=True) as opened:
        yield opened


@pytest.fixture
def parsed(monkeypatch):
    """The URL of each page that this process parses."""
    urls, parse_pages = [], document_builder.parse_pages

    def noting(raws, analyzer, **options):
        urls.extend(raw.url for raw in raws)
        return parse_pages(raws, analyzer, **options)

    monkeypatch.setattr(document_builder, "parse_pages", noting)
    return urls


def page(text, captured=None, url=URL):
    return RawPage(url, html=f"<p>{text}</p>", captured=captured)


def index(store, records, *, file="crawl", workers=1, builder=BUILDER, report=lambda _: None):
    placed = [replace(record, origin=Origin(file, at)) for at, record in enumerate(records)]
    tally = Tally(report)
    with store.writer() as writer:
        run = IndexRun(store, writer, builder, tally)
        run.read(placed, workers=workers)
        run.finish(IndexOptions(workers=workers), lambda _: placed)
    assert tally.read == len(records)
    return tally.indexed, tally.unchanged, tally.skipped, tally.failed


def contents(store):
    return {
        one.card.url: (one.page.text, one.card.capture.captured, one.card.capture.last_seen)
        for one in store.scan(Selection())
    }


def test_an_unchanged_page_is_not_parsed_again_and_a_changed_one_is_replaced(store, parsed):
    other = page("other", url="http://example.org/b")
    assert index(store, [page("old"), other]) == (2, 0, 0, 0)
    assert index(store, [page("new"), other]) == (1, 1, 0, 0)
    assert parsed == [URL, other.url, URL]
    assert contents(store)[URL][0] == "new"


def test_another_dictionary_makes_a_page_changed(store):
    index(store, [page("量子纠缠态")])
    own = DocumentBuilder(Analyzer("量子纠缠态"))
    assert index(store, [page("量子纠缠态")], builder=own) == (1, 0, 0, 0)


def test_nothing_worse_replaces_a_good_newer_page(store):
    records = [page("june", JUNE), page("may", MAY), page("", JULY), Skipped(URL, "404", Origin())]
    assert index(store, records) == (1, 0, 3, 0)
    assert contents(store) == {URL: ("june", JUNE, JUNE)}


def test_a_revisit_counts_as_seen_even_when_it_is_read_first(store):
    stray = Revisit("http://example.org/logo.png", JULY, Origin())
    assert index(store, [Revisit(URL, JULY, Origin()), stray, page("may", MAY)]) == (1, 1, 1, 0)
    assert contents(store) == {URL: ("may", MAY, JULY)}


def test_a_page_that_changed_back_outlasts_the_copy_between(store):
    index(store, [page("a", MAY), page("a", JULY)])
    assert index(store, [page("b", JUNE)], file="late") == (0, 0, 1, 0)
    assert contents(store) == {URL: ("a", JULY, JULY)}


def test_spellings_of_a_url_are_one_page_shown_as_given(store):
    index(store, [page("one"), page("two", url="http://EXAMPLE.org:80/a#top")])
    assert list(contents(store)) == ["http://EXAMPLE.org:80/a#top"]


def test_undated_rivals_are_not_rewritten_by_a_second_run(store, parsed):
    records = [page("first"), page("second"), page("last")]
    index(store, records)
    parsed.clear()
    assert index(store, records) == (0, 1, 2, 0)
    assert parsed == []
    assert contents(store)[URL][0] == "last"


def test_an_undated_change_in_another_file_replaces_the_page(store):
    index(store, [page("old")])
    assert index(store, [page("new")], file="next") == (1, 0, 0, 0)
    assert contents(store)[URL][0] == "new"


def test_the_winner_does_not_depend_on_the_number_of_workers(store):
    records = [page(f"copy {number}", MAY, f"{URL}{number % 7}") for number in range(300)]
    index(store, records, workers=3)
    assert sorted(text for text, _, _ in contents(store).values()) == [
        f"copy {number}" for number in range(293, 300)
    ]


def test_a_worker_that_dies_fails_that_page_alone(store):
    reported = []
    records = [page(text, url=f"{URL}/{text}") for text in ("one", "poison", "two")]
    counts = index(store, records, workers=2, builder=DiesOnPoison(), report=reported.append)
    assert counts == (2, 0, 0, 1)
    assert [(type(one), one.url, one.origin) for one in reported] == [
        (Failed, f"{URL}/poison", Origin("crawl", 1))
    ]


def test_a_fault_in_the_parser_fails_that_page_alone(store, monkeypatch):
    parse_pages = document_builder.parse_pages
    monkeypatch.setattr(
        document_builder,
        "parse_pages",
        lambda raws, analyzer, **_: 1 / 0 if raws[0].url == URL else parse_pages(raws, analyzer),
    )
    assert index(store, [page("bad"), page("good", url=f"{URL}2")]) == (1, 0, 0, 1)


copies = st.builds(
    page, st.sampled_from(["x", "y", "z", ""]), st.sampled_from([MAY, JUNE, JULY])
) | st.builds(Revisit, st.just(URL), st.sampled_from([MAY, JULY]), st.just(Origin()))


@settings(max_examples=25)
@given(records=st.lists(copies, min_size=1, max_size=6), data=st.data())
def test_a_stopped_run_resumes_to_the_same_end(tmp_path_factory, records, data):
    done = data.draw(st.integers(0, len(records)))
    ends = []
    for runs in ([records], [records[:done], records]):
        with open_store(Location(str(tmp_path_factory.mktemp("i") / "i")), create=True) as store:
            for run in runs:
                index(store, run)
            ends.append(contents(store))
    assert ends[0] == ends[1]


def test_an_undated_page_in_a_later_file_is_seen_again(store):
    index(store, [replace(page("same"), saved=MAY)])
    assert index(store, [replace(page("same"), saved=JUNE)], file="later") == (0, 1, 0, 0)
    assert contents(store) == {URL: ("same", None, JUNE)}


def test_one_call_indexes_records_with_the_corrections_in_force(store):
    options = IndexOptions(workers=1)
    index_records(store, [page("first")], options)
    correct(store, [URL], {"genre": "faq"})
    tally = index_records(store, [page("second"), Skipped("", "no page", Origin())], options)
    assert tally.to_json() == {"read": 2, "indexed": 1, "unchanged": 0, "skipped": 1, "failed": 0}
    [document] = store.scan(Selection())
    assert (document.page.text, document.card.labels["genre"].source) == ("second", "manual")


def test_a_correction_during_a_run_does_not_wait_for_the_commit_that_is_due(store, monkeypatch):
    monkeypatch.setattr("genrefacet.indexer.runs.index._FIRST_COMMIT_SECONDS", 1000)
    monkeypatch.setattr("genrefacet.indexer.runs.index._LOG_SECONDS", 0)
    monkeypatch.setattr(document_builder, "_BATCH_RECORDS", 1)
    index_records(store, [page("first")], IndexOptions(workers=1))
    sources = []

    def crawl():
        assert not correct(store, [URL], {"genre": "faq"}, wait=0).applied
        yield page("second", url=f"{URL}/b")
        sources.extend(card.labels["genre"].source for card in store.scan_cards(Selection()))

    index_records(store, crawl(), IndexOptions(workers=1))
    assert "manual" in sources
