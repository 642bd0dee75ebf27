import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from genrefacet.indexer.classify.training.examples import Sample
from genrefacet.indexer.classify.training.trainer import Trainer
from genrefacet.indexer.core.limits import SEARCH_SECONDS
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.elastic import connection
from genrefacet.indexer.stores.shelved import save_dictionary, save_models
from genrefacet.indexer.text.analyzer import Analyzer
from genrefacet.reranker import reloader
from support.browser import client_of
from support.documents import filled_store, make_document, put_all
from support.faults import drop_request, faulty_proxy
from support.servers import fresh_name

HITS = [{"url": "http://a.example/", "title": "Flu report", "genre": "news"}]


@pytest.fixture
def proxy(server_url):
    with faulty_proxy(server_url) as proxy:
        yield proxy


@pytest.fixture
def client(server_url, proxy):
    """Of a server whose cluster is behind the proxy."""
    pages = [make_document("http://a.example/")]
    with (
        fresh_name(server_url) as name,
        filled_store(Location(f"{proxy.url}/{name}"), pages) as store,
        client_of(store) as client,
    ):
        yield client


def test_an_outage_is_a_503_that_rerank_survives(proxy, client, monkeypatch):
    monkeypatch.setattr(connection, "SHORT_PATIENCE", 0)
    monkeypatch.setattr(reloader, "WAIT_SECONDS", 0.1)
    proxy.inject(drop_request, times=None)
    assert client.post("/api/rerank", json={"query": "a", "hits": HITS}).is_success
    for route in ("/api/search?q=flu", "/health"):
        response = client.get(route)
        assert (response.status_code, proxy.url in response.json()["error"]) == (503, True)
    page = client.get("/?q=flu")
    assert (page.status_code, "Search is unavailable" in page.text) == (503, True)
    assert proxy.url not in page.text
    proxy.heal()
    assert client.get("/health").json() == {"status": "ok", "pages": 1}


def test_a_hung_cluster_is_unavailable_in_time_for_more_visitors_than_threads(proxy, client):
    woken, visitors = threading.Event(), 60

    def hang(exchange):
        woken.wait(120)
        return exchange.forward()

    proxy.inject(hang, times=None)
    routes = ["/?q=flu", "/search-box?q=flu", "/api/search?q=flu", "/api/suggest?q=fl", "/health"]
    with ThreadPoolExecutor(visitors) as clients:
        try:
            answers = list(clients.map(client.get, routes * (visitors // len(routes))))
        finally:
            woken.set()
    assert {answer.status_code for answer in answers} == {503}
    assert all("Search is unavailable" in answer.text for answer in answers[:2])
    # Had the clock started in a thread, those who waited for one would take twice the limit.
    assert max(answer.elapsed.total_seconds() for answer in answers) < 2 * SEARCH_SECONDS
    assert client.get("/health").json() == {"status": "ok", "pages": 1}


def test_searches_see_each_commit_of_a_writer_and_never_fail(location):
    def add(number):
        put_all(store, [make_document(f"http://a.example/{number}", "Heron", f"Nest {number}")])

    def total(_=None):
        return client.get("/api/search?q=heron").raise_for_status().json()["total"]

    with (
        filled_store(location, []) as store,
        client_of(store) as client,
        ThreadPoolExecutor(8) as clients,
    ):
        for number in range(3):
            meanwhile = clients.map(total, range(16))
            add(number)
            assert total() == number + 1
            assert set(meanwhile) <= {number, number + 1}


def test_a_new_dictionary_and_model_are_picked_up(own_store, monkeypatch):
    monkeypatch.setattr(reloader, "REFRESH_SECONDS", 0)
    monkeypatch.setattr(reloader, "WAIT_SECONDS", 60)
    texts = ["red apple", "red cherry", "red rose", "blue jay", "blue ocean", "blue sky"]
    pages = [make_document(f"http://a.example/{text}", text, text).page for text in texts]
    sample = Sample(pages, [text.split()[0] for text in texts], texts)
    hits = {"query": "sky", "hits": [{"url": "http://a.example/", "title": "blue sky"}]}
    dictionary = "禽流感疫情"
    with client_of(own_store) as client:
        put_all(own_store, [make_document("http://zh.example/2", "", "疫情之一是禽流感")])
        assert client.get("/api/search", params={"q": dictionary}).json()["total"] == 2
        assert "colour" not in client.post("/api/rerank", json=hits).text

        save_dictionary(own_store, Analyzer(dictionary).dictionary)
        save_models(own_store, [Trainer("knn").train("colour", sample)])
        assert client.get("/api/search", params={"q": dictionary}).json()["total"] == 1
        assert '"colour":"blue"' in client.post("/api/rerank", json=hits).text
