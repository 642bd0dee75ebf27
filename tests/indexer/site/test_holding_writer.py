"""A new site is written once, and ends as it would if it had not been held."""

from dataclasses import replace

import pytest

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.core.selection import Selection
from genrefacet.indexer.runs import document_builder
from genrefacet.indexer.runs import index as index_run
from genrefacet.indexer.runs.index import IndexOptions, index_records
from genrefacet.indexer.site import holding_writer
from genrefacet.indexer.site.site_writer import SiteWriter
from genrefacet.indexer.stores.embedded.writer import EmbeddedWriter
from genrefacet.indexer.stores.factory import open_store
from support.blog import blog, post

LONE = [RawPage(f"http://site{n}.example/", html=f"<p>Page {n}</p>") for n in range(6)]
SHED = [post(n, root="http://shed.example") for n in range(6)]
SEEN_AGAIN = replace(post(2), captured="2024-07-01T00:00:00Z")
UNSTORABLE = replace(post(99), url=f"{post(99).url}\ud800")


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    """Three other pages end a site, and each batch of two is committed."""
    monkeypatch.setattr(holding_writer, "_PAGES_TO_END_A_SITE", 3)
    monkeypatch.setattr(document_builder, "_BATCH_RECORDS", 2)
    monkeypatch.setattr(index_run, "_FIRST_COMMIT_SECONDS", 0)
    monkeypatch.setattr(holding_writer, "_LONGEST_SECONDS", 1000)


@pytest.fixture
def store(tmp_path):
    with open_store(Location(str(tmp_path / "index")), create=True) as opened:
        yield opened


def indexed(store, pages):
    tally = index_records(store, pages, IndexOptions(workers=1))
    return tally.to_json(), list(store.scan(Selection()))


def test_each_page_of_new_sites_is_written_once(store, monkeypatch):
    written, replace_row = [], EmbeddedWriter._replace

    def noting(self, id, row):
        written.append(id)
        replace_row(self, id, row)

    monkeypatch.setattr(EmbeddedWriter, "_replace", noting)
    _, documents = indexed(store, blog() + SHED)
    assert all(document.context for document in documents)
    assert sorted(written) == [document.card.id for document in documents]


@pytest.mark.parametrize(
    "pages",
    [
        pytest.param(blog() + SHED, id="site by site"),
        pytest.param(blog()[:6] + LONE + blog()[6:], id="goes on later"),
        pytest.param([*blog(), SEEN_AGAIN], id="seen again while held"),
        pytest.param([*blog(), *LONE, SEEN_AGAIN], id="seen again after its pass"),
        pytest.param([*blog(), post(2, "Rewritten.")], id="replaced while held"),
        pytest.param([*blog(), *LONE, post(2, "Rewritten.")], id="replaced after its pass"),
        pytest.param([post(1), post(2), UNSTORABLE], id="one is refused"),
    ],
)
@pytest.mark.parametrize("seconds", [0, 1000], ids=["many commits", "one commit"])
def test_holding_changes_no_result(store, tmp_path, monkeypatch, pages, seconds):
    monkeypatch.setattr(index_run, "_FIRST_COMMIT_SECONDS", seconds)
    held = indexed(store, pages)
    monkeypatch.setattr(SiteWriter, "is_untouched", lambda self, site: False)
    with open_store(Location(str(tmp_path / "plain")), create=True) as plain:
        assert held == indexed(plain, pages)


@pytest.mark.parametrize(("limit", "value"), [("_LONGEST_SECONDS", 0), ("SAMPLED_PAGES", 4)])
def test_a_slow_or_large_site_is_searchable_during_the_run(store, monkeypatch, limit, value):
    def pages():
        yield from blog()
        assert len(list(store.scan_cards(Selection()))) == 12

    monkeypatch.setattr(holding_writer, limit, value)
    _, documents = indexed(store, pages())
    assert all(document.context for document in documents)
