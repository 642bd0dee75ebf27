"""A new field or a new analysis is one edit, after which both stores search and migrate."""

from dataclasses import replace

import orjson
import pytest
import zstandard

from genrefacet.indexer.core.errors import IndexBusyError, StoreError
from genrefacet.indexer.core.labels import Label
from genrefacet.indexer.core.selection import Selection, Term
from genrefacet.indexer.stores import codec, migration, plan, versions
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.stores.index_fields import CARD_FIELDS, PAGE_FIELDS, IndexField
from genrefacet.indexer.stores.plan import Between, Boolean, OneOf, Phrase
from genrefacet.indexer.stores.protocol import SearchRequest
from support.documents import filled_store, make_document, put_all
from support.servers import ask

OTTERS = make_document(
    "http://example.org/otters",
    "Otters",
    "They swim\nHome",
    side="A comment",
    menus="Home\n动物首页",
    description="river",
    links=("/a", "/b"),
)
OWLS = make_document("http://example.org/owls", "Owls", "They fly", genre="blog")
SWIM = Phrase("body_words", ("swim",), 1.0)
# A clause, and how many pages it finds before and after the migration.
CLAUSES = [
    (Boolean(should=(SWIM, Phrase("summary", ("fly",), 1.0)), minimum=1), 1, 1),
    (Phrase("summary", ("river",), 1.0), 0, 1),
    (Boolean(filters=(OneOf("kind", ("news",)),)), 2, 1),
    (Boolean(must_not=(OneOf("kind", ("blog",)),)), 2, 1),
    (Boolean(filters=(Between("link_total", 2, 9),)), 0, 1),
    (Boolean(filters=(Between("link_total", 0, 1),)), 2, 1),
]


@pytest.fixture
def old(location, monkeypatch):
    """An index from before three fields were added."""
    with filled_store(location, [OTTERS, OWLS]):
        pass
    summary = IndexField("text", lambda document: document.page.description)
    link_total = IndexField("number", lambda document: len(document.page.links), assumed=0)
    kind = IndexField("keyword", lambda card: card.labels["genre"].value, assumed="news")
    monkeypatch.setitem(PAGE_FIELDS, "summary", summary)
    monkeypatch.setitem(PAGE_FIELDS, "link_total", link_total)
    monkeypatch.setitem(CARD_FIELDS, "kind", kind)
    with open_store(location) as store:
        yield store


def total(store, clause):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plan, "_term_clause", lambda *_: clause)
        return store.search([SearchRequest(Selection(required=(Term(("x",)),)))])[0].total


def stopped(store, monkeypatch):
    """A migration that has copied every page, and not switched."""
    with monkeypatch.context() as patch:
        patch.setattr(migration, "page_count", lambda counted: int(counted is store))
        with pytest.raises(StoreError, match="0 of its 1 pages arrived"):
            store.migrate()


def test_new_fields_are_left_out_until_the_migration_fills_them(old):
    assert old.format.lacking == {"summary", "link_total", "kind"}
    assert [total(old, clause) for clause, _, _ in CLAUSES] == [row[1] for row in CLAUSES]
    assert old.migrate() == 2
    assert old.format.is_current
    assert [total(old, clause) for clause, _, _ in CLAUSES] == [row[2] for row in CLAUSES]
    with old.writer() as writer:
        writer.update([replace(OWLS.card, labels={"genre": Label("news", 1.0, "manual")})])
        writer.commit()
    assert total(old, OneOf("kind", ("news",))) == 2


def test_a_new_analysis_is_made_from_the_stored_texts(location, monkeypatch):
    stale = replace(OTTERS.page, words=dict.fromkeys(OTTERS.page.words, "stale"))
    with filled_store(location, [replace(OTTERS, page=stale)]) as store:
        monkeypatch.setattr(versions, "ANALYSIS_VERSION", versions.ANALYSIS_VERSION + 1)
        assert (store.format.is_current, total(store, SWIM)) == (False, 0)
        store.migrate()
        (words,) = [document.page.words for document in store.scan(Selection())]
        assert total(store, SWIM) == 1
    assert {zone: sorted(each.split()) for zone, each in words.items()} == {
        zone: sorted(each.split()) for zone, each in OTTERS.page.words.items()
    }


def test_what_an_earlier_release_wrote_between_two_attempts_is_kept(old, location, monkeypatch):
    stopped(old, monkeypatch)
    changed = make_document(OTTERS.card.url, "Otters", "They dive", captured="2025-01-01T00:00:00Z")
    with monkeypatch.context() as earlier:
        earlier.delitem(PAGE_FIELDS, "summary")
        earlier.delitem(PAGE_FIELDS, "link_total")
        earlier.delitem(CARD_FIELDS, "kind")
        with open_store(location) as store, store.writer() as writer:
            writer.put([changed])
            writer.delete([OWLS.card.id])
            writer.commit()
    assert old.migrate() == 1
    assert list(old.scan(Selection())) == [changed]


def test_searches_go_on_during_a_migration_and_other_writers_wait(old, location):
    def meanwhile(_):
        assert total(other, SWIM) == 1
        with pytest.raises(IndexBusyError):
            put_all(other, [OWLS])

    with open_store(location) as other:
        old.migrate(progress=meanwhile)
        put_all(other, [make_document("http://example.org/more", text="We swim")])
    assert total(old, SWIM) == 2


def test_a_server_keeps_its_shards_and_its_owners_aliases(server_location, monkeypatch):
    url = server_location.index
    name = url.rpartition("/")[2]
    with open_store(server_location, create=True, shards=2, replicas=0) as store:
        put_all(store, [OTTERS, OWLS])
        blogs = {"filter": {"term": {"genre": "blog"}}}
        assert ask("PUT", f"{url}-genrefacet-pages/_alias/{name}-blogs", blogs)["acknowledged"]
        monkeypatch.setattr(versions, "ANALYSIS_VERSION", versions.ANALYSIS_VERSION + 1)
        store.migrate()
    ((index, described),) = ask("GET", url).items()
    settings = described["settings"]["index"]
    assert index == f"{name}-genrefacet-pages-{versions.current_format().tag}"
    assert (settings["number_of_shards"], settings["number_of_replicas"]) == ("2", "0")
    assert ask("GET", f"{url}-blogs/_count")["count"] == 1


def test_stored_parts_may_lack_fields_and_hold_unknown_ones():
    stored = orjson.loads(codec.encode_card(OWLS.card))
    for part in (stored, stored["capture"], stored["capture"]["origin"], stored["labels"]["genre"]):
        part["later"] = 1
    del stored["capture"]["digest"]
    assert codec.decode_card(orjson.dumps(stored)) == OWLS.card
    shown = zstandard.compress(orjson.dumps([{"title": "Owls", "later": 1}, {}]))
    page = codec.decode_document(OWLS.card, shown, zstandard.compress(b'[{"later": 2}]')).page
    assert (page.url, page.title, page.lang, page.links) == (OWLS.card.url, "Owls", "und", ())
    assert codec.decode_preview(OWLS.card, shown, menus=False).title == "Owls"
