"""The real server behind a proxy that injects faults."""

import threading
import time
from dataclasses import replace

import pytest

from genrefacet.indexer.core.errors import IndexBusyError, StoreError
from genrefacet.indexer.core.labels import Label
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.records import Origin
from genrefacet.indexer.core.selection import Selection
from genrefacet.indexer.elastic import bulk, connection, lease
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.stores.protocol import page_count
from support import faults
from support.documents import make_document, put_all
from support.servers import ask, fresh_name

PAGES = [
    make_document(f"http://example.org/{n}/", "Title", "some words", origin=Origin("a.warc", n))
    for n in range(20)
]
PASSING = {
    "429": faults.error(429, "es_rejected_execution_exception"),
    "502": faults.answer(502),
    "503": faults.error(503, "cluster_block_exception"),
    "504": faults.answer(504),
    "node closing": faults.error(500, "node_closed_exception"),
    "lost request": faults.drop_request,
    "lost answer": faults.drop_answer,
}


@pytest.fixture(scope="module")
def name(server_url):
    with fresh_name(server_url) as name:
        yield name


@pytest.fixture
def proxy(server_url):
    with faults.faulty_proxy(server_url) as proxy:
        yield proxy


@pytest.fixture
def store(proxy, name):
    with open_store(Location(f"{proxy.url}/{name}"), create=True) as store:
        with store.writer() as writer:
            writer.delete([card.id for card in store.scan_cards(Selection())])
            writer.commit()
        proxy.seen.clear()
        yield store
        proxy.heal()


@pytest.mark.parametrize("fault", PASSING)
def test_a_passing_fault_on_any_request_is_retried(store, proxy, fault):
    steps = ["_field_caps", "PUT", "_bulk", "_refresh", "DELETE", "_msearch", "_mget"]
    for step in steps:
        proxy.inject(PASSING[fault], on=step)
    with open_store(Location(store.name)) as again:
        put_all(again, PAGES)
        assert page_count(again) == len(again.cards([page.card.id for page in PAGES])) == len(PAGES)
    assert proxy.injected == len(steps)


def test_a_retried_item_is_not_overtaken_by_a_later_action(store, proxy):
    card = replace(PAGES[3].card, labels={"genre": Label("blog", 1.0, "manual")})
    busy = faults.refuse_item(card.url, 429, "es_rejected_execution_exception")
    proxy.inject(busy, on="_bulk", holding=card.url, times=2)
    with store.writer() as writer:
        writer.put(PAGES)
        writer.update([card])
        assert writer.commit() == []
    assert (page_count(store), store.cards([card.id])) == (len(PAGES), {card.id: card})
    assert sum(b'"http://example.org/4/"' in each.body for each in proxy.seen) == 1


def test_an_item_answered_400_is_reported_and_not_retried(store, proxy):
    url = PAGES[3].card.url
    proxy.inject(faults.refuse_item(url, 400, "parsing_exception"), on="_bulk", times=None)
    with store.writer() as writer:
        writer.put(PAGES)
        (failed,) = writer.commit()
    assert (failed.url, failed.origin) == (url, Origin("a.warc", 3))
    assert failed.reason == "the server refused it (HTTP 400): injected"
    assert page_count(store) == len(PAGES) - 1
    assert sum(url.encode() in each.body for each in proxy.seen) == 1


def test_413_halves_the_batch_and_names_a_page_too_large_alone(store, proxy):
    huge = make_document("http://example.org/huge", "Title", " ".join(map(str, range(5000))))
    proxy.inject(faults.limit_size(6000), on="_bulk", times=None)
    with store.writer() as writer:
        writer.put([*PAGES[:10], huge, *PAGES[10:]])
        (failed,) = writer.commit()
    assert failed.url == huge.card.url
    assert "over the limit" in failed.reason
    assert page_count(store) == len(PAGES)


def test_sending_overlaps_the_callers_work_and_holds_it_back(store, proxy, monkeypatch):
    monkeypatch.setattr(bulk, "_BATCH_ACTIONS", 1)
    arrived, released, taken = threading.Event(), threading.Event(), []

    def stall(exchange):
        arrived.set()
        released.wait(60)
        return exchange.forward()

    def pages():
        for page in PAGES:
            taken.append(page)
            yield page

    proxy.inject(stall, on="_bulk", times=None)
    caller = threading.Thread(target=put_all, args=(store, pages()))
    caller.start()
    assert arrived.wait(60)
    time.sleep(0.3)
    ahead = len(taken)
    released.set()
    caller.join()
    assert 3 <= ahead <= 5  # one under way and one queued in each lane, and one in hand
    assert page_count(store) == len(PAGES)


def test_an_outage_that_ends_loses_nothing(store, proxy):
    with store.writer() as writer:
        writer.put(PAGES)
        proxy.inject(faults.drop_request, times=None)
        threading.Timer(0.5, proxy.heal).start()
        assert writer.commit() == []
    assert proxy.injected > 2
    assert page_count(store) == len(PAGES)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (faults.drop_request, "Cannot reach"),
        (faults.error(429, "es_rejected_execution_exception"), "overloaded"),
        (faults.refuse_item("example", 429, "cluster_block_exception"), "Free some of its disk"),
    ],
)
def test_a_fault_that_lasts_stops_the_run_with_a_remedy(store, proxy, monkeypatch, fault, message):
    monkeypatch.setattr(connection, "PATIENCE", 0.2)
    proxy.inject(fault, on="_bulk", times=None)
    with pytest.raises(StoreError, match=message):
        put_all(store, PAGES)
    proxy.heal()
    put_all(store, PAGES)
    assert page_count(store) == len(PAGES)


def test_an_answer_from_some_of_the_shards_is_not_believed(store, proxy):
    put_all(store, PAGES)
    partial = b'{"responses": [{"_shards": {"failed": 1}, "hits": {"total": {"value": 1}}}]}'
    proxy.inject(faults.answer(200, partial), on="_msearch")
    assert page_count(store) == len(PAGES)


def test_a_lost_answer_does_not_double_a_log_entry(store, proxy):
    proxy.inject(faults.drop_answer, on="op_type=create")
    assert store.log.append({"change": 1}) == 1
    assert (proxy.injected, list(store.log.after(0))) == (1, [(1, {"change": 1})])


def test_a_save_that_breaks_off_leaves_the_old_file(store, proxy):
    store.shelf.save("model", b"old" * 200_000)
    proxy.inject(faults.error(500, "exception"), on="_doc/shelf")
    with pytest.raises(StoreError):
        store.shelf.save("model", b"new" * 200_000)
    assert store.shelf.load("model") == b"old" * 200_000


def test_a_heartbeat_keeps_the_lease_past_its_term(store, monkeypatch):
    monkeypatch.setattr(lease, "LEASE_SECONDS", 2.0)
    with store.writer(), pytest.raises(IndexBusyError), store.writer(wait=2.5):
        pass


def test_a_stalled_holder_loses_the_lease_and_stops(store, proxy, server_url, name, monkeypatch):
    monkeypatch.setattr(lease, "LEASE_SECONDS", 0.5)
    with store.writer() as stalled, open_store(Location(f"{server_url}/{name}")) as rival:
        proxy.inject(faults.drop_request, on="_doc/lease", times=None)
        with rival.writer(wait=30):
            proxy.heal()
            stalled.put(PAGES)
            with pytest.raises(IndexBusyError, match="took over"):
                stalled.commit()
    assert ask("POST", f"{server_url}/{name}/_refresh")["_shards"]["failed"] == 0
    assert page_count(store) == 0


def test_a_helper_writes_under_anothers_lease(store):
    with store.writer(), store.helping_writer() as helper:
        helper.put(PAGES)
        assert helper.commit() == []
    assert page_count(store) == len(PAGES)


@pytest.mark.parametrize(
    "fault",
    [faults.answer(200), faults.answer(200, b"{}"), faults.answer(404), faults.answer(302, b"")],
)
def test_another_kind_of_server_is_named_as_such(proxy, fault):
    proxy.inject(fault, times=None)
    with pytest.raises(StoreError, match="does not answer as Elasticsearch"):
        open_store(Location(f"{proxy.url}/pages"), create=True)
    assert [each.method for each in proxy.seen] == ["GET"]
