"""What every store keeps, replaces and forgets."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, replace

import pytest

from genrefacet.indexer.core.errors import IndexBusyError, StoreError
from genrefacet.indexer.core.labels import Label
from genrefacet.indexer.core.page import Page
from genrefacet.indexer.core.records import Origin, RawPage
from genrefacet.indexer.core.selection import Filters, Selection, Term
from genrefacet.indexer.page.parser import parse_page
from genrefacet.indexer.stores.embedded import store as embedded_store
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.stores.protocol import SearchRequest
from support.documents import ANALYZER, make_document, put_all


@pytest.fixture(scope="module")
def shared_store(module_location):
    with open_store(module_location, create=True) as store:
        yield store


@pytest.fixture
def store(shared_store):
    """Emptied rather than made anew, which is slow on a server."""
    with shared_store.writer() as writer:
        writer.delete([card.id for card in shared_store.scan_cards(Selection())])
        writer.commit()
    return shared_store


def page(number, text="plain words", **options):
    return make_document(f"http://example.org/{number}", "Title", text, **options)


def relabelled(document, genre):
    return replace(document.card, labels={"genre": Label(genre, 1.0, "manual")})


def total(store, word=None, **labels):
    terms = (Term((word,)),) if word else ()
    filters = Filters(labels={facet: (value,) for facet, value in labels.items()})
    return store.search([SearchRequest(Selection(terms=terms, filters=filters))])[0].total


def test_a_document_comes_back_whole(store):
    document = page(
        1,
        "正文 text",
        side="a caption",
        menus="home",
        description="about",
        published="2024-05-01",
        keywords=("正文",),
        features={"url_depth": 0.1},
        signals={"links": 1e-9},
        signature=2**64 - 1,
        images=("http://example.org/a.png",),
        questions=(("Why?", "Because"),),
        links=("/a", "b"),
        captured="2024-06-01T08:00:00Z",
        origin=Origin("抓取.warc", 2**40),
        extra={"n": 2**63, "a.b": [1, "two", {"": None}], "_id": True},
    )
    id = document.card.id
    put_all(store, [document])
    assert store.documents([id, "0" * 32]) == {id: document}
    assert store.cards([id, "no id"]) == {id: document.card}
    assert list(store.scan(Selection())) == [document]
    preview = store.previews([id])[id]
    assert (preview.text, preview.extra) == ("正文 text\na caption", document.extra)
    assert (preview.questions, preview.labels) == (document.page.questions, document.card.labels)
    assert store.previews([id], menus=True)[id].text == document.page.text
    assert store.cards([]) == store.documents([]) == store.previews([]) == {}
    assert store.search([]) == []


def test_every_field_of_a_parsed_page_but_its_html_is_kept(store):
    html = "<title>猫</title><nav><a href=/>首页</a></nav><h1>Cats?</h1><p>小猫咪 <img src=a.png>"
    parsed = parse_page(RawPage("http://example.org/1", html), ANALYZER)
    put_all(store, [replace(page(1), page=parsed)])
    (stored,) = store.scan(Selection())
    for field in fields(Page):
        expected = None if field.name == "html" else getattr(parsed, field.name)
        assert getattr(stored.page, field.name) == expected


def test_huge_values_are_indexed_and_searchable(store):
    documents = [
        make_document("http://example.org/" + "长" * 20_000, "Title", "needle"),
        make_document("http://" + "a." * 20_000 + "org/", "Title", "needle"),
        page(1, "needle", keywords=("k" * 40_000,), extra={"tag": "k" * 40_000}),
        page(2, "filler " * 300_000 + "needle"),
        page(3, "needle", features={"url_depth": float("nan"), "text_link_ratio": 1e300}),
    ]
    put_all(store, documents)
    assert total(store, "needl") == len(documents)
    assert store.documents([documents[0].card.id]) == {documents[0].card.id: documents[0]}


def test_a_document_that_cannot_be_stored_fails_alone(store):
    bad = page(1, extra={"n": 2**80}, origin=Origin("crawl.jsonl", 7))
    with store.writer() as writer:
        writer.put([bad, page(2)])
        (failed,) = writer.commit()
        assert writer.commit() == []
    assert (failed.url, failed.origin) == (bad.card.url, Origin("crawl.jsonl", 7))
    assert total(store) == 1


def test_putting_again_replaces(store):
    put_all(store, [page(1, "old", facets={"tone": "calm"})])
    put_all(store, [page(1, "interim"), page(1, "new")])
    assert [total(store, word) for word in (None, "old", "interim", "new")] == [1, 0, 0, 1]
    assert total(store, tone="calm") == 0


def test_an_update_changes_the_card_and_keeps_the_page_searchable(store):
    document = page(1, "小猫咪 needle", facets={"tone": "calm"}, extra={"a": 1})
    put_all(store, [document])
    card = relabelled(document, "blog")
    with store.writer() as writer:
        writer.update([card, page("unknown").card])
        assert writer.commit() == []
    assert list(store.scan(Selection())) == [replace(document, card=card)]
    assert total(store, "needl", genre="blog") == total(store, "猫") == 1
    assert total(store, genre="news") == total(store, tone="calm") == 0
    facets = store.search([SearchRequest(Selection(), count=True)])[0].facets
    assert (facets["genre"], facets["topic"], "tone" in facets) == ({"blog": 1}, {}, False)


def test_changes_apply_in_order_whether_committed_or_not(store):
    chance, expected = random.Random(1), {}
    with store.writer() as writer:
        for step in range(150):
            document = page(chance.randrange(5), f"step {step}")
            id, action = document.card.id, chance.choice("ppuuud")
            if action == "p":
                writer.put([document])
                expected[id] = document
            elif action == "u":
                card = relabelled(document, chance.choice(["blog", "shop"]))
                writer.update([card])
                if id in expected:
                    expected[id] = replace(expected[id], card=card)
            else:
                writer.delete([id])
                expected.pop(id, None)
            if step % 15 == 14:
                assert writer.commit() == []
                assert {each.card.id: each for each in store.scan(Selection())} == expected


def test_scans_and_searches_pass_ten_thousand(location, monkeypatch):
    monkeypatch.setattr(embedded_store, "_SCAN_BATCH", 4000)
    documents = [page(number) for number in range(10_050)]
    ids = sorted(document.card.id for document in documents)
    with open_store(location, create=True) as store:
        put_all(store, documents)
        found = store.search([SearchRequest(Selection(terms=(Term(("plain",)),)), size=10_020)])[0]
        assert (found.total, [each.id for each in found.candidates]) == (10_050, ids[:10_020])
        scanned = []
        with store.writer() as writer:
            for card in store.scan_cards(Selection(filters=Filters(labels={"genre": ("news",)}))):
                scanned.append(card.id)
                if len(scanned) % 3000 == 0:
                    writer.update([replace(card, labels={"genre": Label("blog", 1.0)})])
                    writer.commit()
        assert scanned == ids
        assert total(store, genre="blog") == 3


def test_one_writer_at_a_time_while_searches_go_on(store, module_location):
    def write_later():
        with other.writer(wait=60) as writer:
            writer.put([page(2)])
            writer.commit()

    with open_store(module_location) as other, ThreadPoolExecutor() as pool:
        with store.writer() as writer:
            with pytest.raises(IndexBusyError, match="Another process"), other.writer(wait=0.1):
                pass
            waiting = pool.submit(write_later)
            writer.put([page(1)])
            writer.commit()
            assert total(other) == 1
        waiting.result()
    assert total(store) == 2


def test_the_shelf_keeps_files_of_any_size_and_name(store):
    large = random.Random(1).randbytes(1_300_000)
    assert store.shelf.load("model") is None
    for name, content in [("model", large), ("model", b""), ("../词 典?", b"x"), ("..", large)]:
        store.shelf.save(name, content)
        assert store.shelf.load(name) == content
    store.shelf.remove("..")
    store.shelf.remove("..")
    assert (store.shelf.load(".."), store.shelf.load("model")) == (None, b"")


def test_the_log_numbers_rival_appends_without_gap_or_loss(store, module_location):
    def append(who):
        with open_store(module_location) as own:
            return [(own.log.append(entry), entry) for entry in ({who: n} for n in range(15))]

    assert list(store.log.after(0)) == []
    with ThreadPoolExecutor() as pool:
        appended = sorted(pair for pairs in pool.map(append, "abcd") for pair in pairs)
    assert [number for number, _ in appended] == list(range(1, 61))
    assert list(store.log.after(0)) == appended
    large = {"urls": ["http://example.org/页"] * 60_000}
    assert store.log.append(large) == 61
    assert list(store.log.after(59)) == [appended[-1], (61, large)]


def test_a_missing_index_is_named_and_rival_creators_make_one(location):
    def create(number):
        with open_store(location, create=True) as store, store.writer(wait=60) as writer:
            writer.put([page(number)])
            writer.commit()

    with pytest.raises(StoreError, match="There is no index at") as refused:
        open_store(location)
    assert location.index in str(refused.value)
    with ThreadPoolExecutor() as pool:
        list(pool.map(create, range(4)))
    with open_store(location) as store:
        assert total(store) == 4
