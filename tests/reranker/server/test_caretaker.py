"""A server whose index is damaged, restored or left by a killed run, and clients that stall."""

import socket
import tracemalloc
from dataclasses import replace

import pytest

from genrefacet import api
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.relabel.transactions import correct
from genrefacet.indexer.stores import codec
from genrefacet.indexer.stores.factory import open_store
from genrefacet.reranker.server import caretaker, stalled_connections
from support.browser import client_of
from support.documents import filled_store, make_document
from support.kept_index import URLS, kept_index
from support.parts import wait_until


@pytest.fixture
def admin(tmp_path):
    return kept_index(Location(str(tmp_path / "index")))


@pytest.fixture
def client(admin, monkeypatch):
    monkeypatch.setattr(caretaker, "CATCH_UP_SECONDS", 0.05)
    monkeypatch.setattr(stalled_connections, "STALL_SECONDS", 0.3)
    with open_store(admin.location) as store, client_of(store) as client:
        yield client


def total(client, **filters):
    return client.get("/api/search", params={"q": "heron", **filters}).json()["total"]


@pytest.mark.parametrize("part", ["pages/*.idx", "shelf/blocked.json", "log.sqlite"])
def test_damage_makes_it_unhealthy_until_a_restore(admin, client, tmp_path, part):
    admin.run("backup", tmp_path / "backup")
    admin.run("delete", URLS[0], "--yes")
    assert (total(client), client.get("/health").status_code) == (6, 200)
    path = next((tmp_path / "index").glob(part))
    path.write_bytes(b"garbled")
    wait_until(lambda: client.get("/health").status_code == 503)
    assert str(path) in client.get("/health").json()["error"]
    if path.suffix == ".idx":
        assert client.get("/api/search", params={"q": "heron"}).status_code == 503
    admin.run("restore", tmp_path / "backup", "--yes", "--wait", 30)
    wait_until(lambda: client.get("/health").status_code == 200)
    assert total(client) == 7


def test_it_applies_a_change_that_was_left_to_a_run_that_died(admin, client):
    with open_store(admin.location) as store, store.writer():
        assert not correct(store, [URLS[2]], {"genre": "shop"}, wait=0).applied
        assert total(client, genre="shop") == 0
    wait_until(lambda: total(client, genre="shop") == 1)


@pytest.mark.parametrize(
    "sent",
    [b"", b"GET / HTT", b"POST /api/rerank HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n{"],
    ids=["nothing", "head", "body"],
)
def test_a_client_that_stalls_is_dropped(client, sent):
    with socket.create_connection((client.base_url.host, client.base_url.port), 30) as stalled:
        stalled.sendall(sent)
        assert stalled.recv(1) == b""


@pytest.mark.parametrize(("query", "passages"), [("heron", None), ("heron", 2), ("herron", None)])
def test_a_hit_on_a_huge_page_decodes_a_bounded_part_and_the_index_keeps_all(
    tmp_path, monkeypatch, query, passages
):
    monkeypatch.setattr(codec, "SHOWN_CHARACTERS", 10_000)
    page = make_document(URLS[0], "Heron", "A heron nests here.\n" * 50_000)
    page = replace(page, extra={"raw": ["nest"] * 200_000, "price": 3})
    with filled_store(Location(str(tmp_path)), [page]) as store, api.Index(tmp_path) as index:
        kept = store.documents([page.card.id])[page.card.id]
        assert (kept.page, kept.extra) == (page.page, page.extra)
        [hit] = index.search(query, view="flat", passages=passages)["hits"]
        assert hit["price"] == 3
        tracemalloc.start()
        index.search(query, passages=passages)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < len(page.page.text) / 2
