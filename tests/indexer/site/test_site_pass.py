"""The pass over each site, on both stores."""

from dataclasses import replace

import pytest

from genrefacet.indexer.classify.labeller import Labeller
from genrefacet.indexer.core.labels import Prediction
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.core.selection import Selection, Term
from genrefacet.indexer.core.urls import page_id
from genrefacet.indexer.relabel.transactions import correct
from genrefacet.indexer.runs.delete import Deletion
from genrefacet.indexer.runs.index import IndexOptions, index_records
from genrefacet.indexer.site import site_pass, site_writer
from genrefacet.indexer.site.kept_groups import keep_group
from genrefacet.indexer.site.site_pass import SitePass
from genrefacet.indexer.site.site_writer import finish_sites
from genrefacet.indexer.site.survey import pages_of
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.stores.protocol import SearchRequest
from support.blog import NOTICE, ROOT, blog, blog_page, post


@pytest.fixture
def store(location):
    with open_store(location, create=True) as opened:
        yield opened


@pytest.fixture
def folder(tmp_path):
    with open_store(Location(str(tmp_path / "other")), create=True) as opened:
        yield opened


@pytest.fixture
def passes(monkeypatch):
    """The sites that are gone over, and the URLs that the passes write."""
    sites, written, go_over = [], [], SitePass.go_over

    class Noting:
        def __init__(self, writer):
            self.writer, self.commit = writer, writer.commit

        def put(self, documents):
            written.extend(one.card.url for one in documents)
            self.writer.put(documents)

        def update(self, cards):
            written.extend(card.url for card in cards)
            self.writer.update(cards)

    def noting(self, site, changed=None):
        sites.append(site)
        if not isinstance(self._writer, Noting):
            self._writer = Noting(self._writer)
        go_over(self, site, changed)

    monkeypatch.setattr(SitePass, "go_over", noting)
    return sites, written


def index(store, pages, **options):
    return index_records(store, pages, IndexOptions(workers=1, **options))


def delete(store, pages):
    Deletion([page.url for page in pages], Selection()).carry_out(store, wait=0)


def contents(store):
    return list(store.scan(Selection()))


def matches(store, word, **options):
    return store.search([SearchRequest(Selection((Term((word,)),), **options), size=50)])[0]


def test_the_template_counts_as_menus(store):
    index(store, blog())
    assert matches(store, "orchid").total == 1
    assert matches(store, "orchid", everywhere=True).total == 13
    key = page_id(post(3).url)
    assert NOTICE not in store.previews([key])[key].text
    assert NOTICE in store.previews([key], menus=True)[key].text
    assert NOTICE in store.documents([key])[key].page.main_text


def test_galleries_that_share_only_the_template_are_no_duplicates(store):
    galleries = [
        blog_page(f"/photos/{name}", f"Zebra {name}", f"<img src='{name}.jpg'>", "gallery")
        for name in ("spring", "summer", "autumn", "winter", "night")
    ]
    index(store, blog() + galleries)
    signatures = [hit.signature for hit in matches(store, "zebra").candidates]
    assert len(signatures) == 5
    assert all((a ^ b).bit_count() > 10 for at, a in enumerate(signatures) for b in signatures[:at])


@pytest.mark.parametrize("sampled", [2000, 6])
def test_the_result_depends_only_on_the_pages(store, folder, monkeypatch, sampled):
    monkeypatch.setattr(site_pass, "SAMPLED_PAGES", sampled)
    pages = blog()
    passing = [post(n, "Gone soon.") for n in range(20, 26)]
    index(folder, pages)
    for run in (passing[:2], pages[:7:-1], passing[2:], *([page] for page in pages[:8])):
        index(store, run)
    for page in passing:
        delete(store, [page])
    assert contents(store) == contents(folder)
    assert all(document.context for document in contents(store))


def test_a_site_that_shrinks_to_two_pages_is_as_if_it_never_had_more(store, folder):
    pages = blog()
    index(store, pages)
    delete(store, pages[2:])
    index(folder, pages[:2])
    assert contents(store) == contents(folder)
    assert matches(store, "volunt").total == 2


def test_a_run_that_dies_in_the_pass_is_finished_by_the_next(store, folder, monkeypatch):
    def dying(self, stored, new):
        self._writer.put(list(new)[:3])
        self._writer.commit()
        raise KeyboardInterrupt

    index(store, blog()[:1])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(SitePass, "_write", dying)
        index(store, blog())
    assert matches(store, "orchid").total > 1
    assert index(store, blog()).unchanged == 13
    index(folder, blog())
    assert contents(store) == contents(folder)


def test_work_is_done_only_where_something_changed(folder, passes, monkeypatch):
    # On so small a site, a new page also moves every confidence of the second stage a little.
    monkeypatch.setattr(Labeller, "for_site", lambda self, sample: None)
    sites, written = passes
    other = [post(n, root="http://shed.garden.example") for n in range(5)]
    lone = [RawPage(f"http://site{n}.example/", html=f"<p>Page {n}</p>") for n in range(20)]
    index(folder, blog(40)[:1] + other[:1])
    index(folder, blog(40) + other + lone)
    assert sorted(sites) == ["garden.example", "shed.garden.example"]
    sites.clear(), written.clear()
    index(folder, blog(40) + other + lone)
    assert not sites
    index(folder, [post(99)])
    assert sites == ["garden.example"]
    assert post(99).url in written
    assert len(written) < 10


def test_a_deferring_run_places_only_its_own_pages(store, folder, passes, monkeypatch):
    monkeypatch.setattr(site_writer, "GLANCED_PAGES", 10)
    sites, _ = passes
    other = [post(n, root="http://shed.example") for n in range(10)]
    index(store, blog()[1:] + other)
    before = contents(store)
    sites.clear()
    for page in (blog()[0], post(99)):
        index(store, [page], defer_sites=True)
    assert not sites
    assert all(document in contents(store) for document in before)
    assert matches(store, "orchid").total == 1
    finish_sites(store)
    assert sites == ["garden.example"]
    index(folder, [*blog(), *other, post(99)])
    assert contents(store) == contents(folder)


@pytest.mark.parametrize("kept", [False, True])
def test_a_kept_group_has_its_key_when_the_site_has_grown(store, kept):
    def groups():
        return {card.url: card.group for card in store.scan_cards(Selection())}

    index(store, blog(5))
    key = groups()[post(0).url]
    if kept:
        keep_group(store, key)
    index(store, blog(30))
    members = {url for url, group in groups().items() if group == key}
    assert members == ({post(n).url for n in range(30)} if kept else set())


def test_pages_without_a_host_are_one_site(folder):
    index(folder, [replace(page, url=page.url.replace(ROOT, "file:///blog")) for page in blog()])
    assert matches(folder, "orchid").total == 1


def test_a_pass_reads_only_the_pages_of_its_own_site(store):
    hostless = [RawPage(f"urn:note:{n}", text=f"Note {n}") for n in range(3)]
    pages = {
        "": hostless,
        "garden.example": [post(1), post(2, root="http://www.garden.example")],
        "shed.garden.example": [post(3, root="http://shed.garden.example")],
    }
    index(store, [page for own in pages.values() for page in own])
    for site, own in pages.items():
        assert {card.url for card in store.scan_cards(pages_of(site))} == {one.url for one in own}


def test_a_second_stage_revises_the_model_but_not_a_correction(store, monkeypatch):
    def for_site(self, sample):
        assert all(one.card.predictions["genre"].value != "faq" for one in sample)
        return lambda documents: [{"genre": Prediction("faq", 0.9)} for _ in documents]

    monkeypatch.setattr(Labeller, "for_site", for_site)
    index(store, [post(0)])
    correct(store, [post(0).url], {"genre": "news"}, who="test")
    index(store, blog())
    index(store, [post(50)])
    genres = {card.url: card.labels["genre"].value for card in store.scan_cards(Selection())}
    assert genres.pop(post(0).url) == "news"
    assert set(genres.values()) == {"faq"}
