import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.error import HTTPError
from urllib.request import urlopen

import httpx
import pytest

from genrefacet.indexer.classify.sample import Sample
from genrefacet.indexer.classify.training import Trainer
from genrefacet.indexer.core.schemes import schemes
from genrefacet.indexer.stores import server_connection
from genrefacet.indexer.stores.location import Location
from genrefacet.indexer.stores.recipe import save_dictionary, save_models
from genrefacet.indexer.text.analyzer import Analyzer
from genrefacet.reranker import reloading
from genrefacet.reranker.options import OPTION_NAMES, build_options
from genrefacet.reranker.searching import search
from genrefacet.reranker.server import schemas
from support.browser import serving
from support.documents import ANALYZER, filled_store, make_document, put_all
from support.faults import drop_request, faulty_proxy
from support.servers import fresh_name

HITS = [
    {"id": "a", "url": "http://a.example/", "title": "Flu report", "genre": "news"},
    {"id": "b", "url": "http://b.example/", "title": "Flu in pictures", "genre": "images"},
]


@pytest.fixture(scope="module")
def client(store):
    with (
        serving(store, max_body_bytes=100_000) as address,
        httpx.Client(base_url=address) as client,
    ):
        yield client


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"view": "blend", "size": 4, "page": 2, "diversity": 0.9, "explain": "true"},
        {"view": "flat", "sort": "date", "since": "2025-03", "until": "2025-06"},
        {"genre": ["faq", "images"], "lang": "en", "everywhere": "true", "collapse": "false"},
        {"group_by": "kind", "filter": "kind=brief", "topic": "health", "site": "example"},
    ],
)
def test_search_answers_as_the_library_does_and_as_described(client, store, given):
    answer = client.get("/api/search", params={"q": "bird flu", **given}).json()
    assert answer["total"] > 0
    assert answer == search(store, ANALYZER, "bird flu", build_options(given)).to_json()
    described = schemas.Results[schemas.Hit].model_validate(answer)
    assert set(answer) <= set(schemas.Results.model_fields)
    for hit in [*described.hits, *(hit for group in described.groups for hit in group.hits)]:
        assert all(name.startswith("kind") for name in hit.model_extra)


def test_the_description_has_every_option_and_real_schemas(client):
    description = client.get("/openapi.json").json()
    assert set(description["paths"]) == {"/api/search", "/api/rerank", "/health"}
    operation = description["paths"]["/api/search"]["get"]
    assert {parameter["name"] for parameter in operation["parameters"]} == {"q", *OPTION_NAMES}
    assert operation["responses"]["200"]["content"]["application/json"]["schema"] == {
        "$ref": "#/components/schemas/Results_Hit_"
    }
    assert build_options(schemas.Options().model_dump()) == build_options({})
    assert client.get("/docs").status_code == 404


@pytest.mark.parametrize(
    ("parameters", "reason"),
    [
        ("", "query is missing"),
        ("q=a&genre=nwes", "Did you mean 'news'"),
        ("q=a&veiw=flat", "Did you mean 'view'"),
        ("q=a&size=0", "whole number"),
        ("q=a&size=10001", "limit of 10,000"),
        ("q=a&since=soon", "not a date"),
        ("q=a&cues=mine.txt", "Unknown option"),
        ("q=" + "%E7%A6%BD" * 1001, "1,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_search_gets_the_reason(client, parameters, reason):
    response = client.get(f"/api/search?{parameters}")
    assert response.status_code == 400
    assert reason in response.json()["error"]


@pytest.mark.parametrize("query", ["", "%22", "%00", "%ff%fe", "C%2B%2B", "a:b", "flu&page=999999"])
def test_odd_queries_are_answered(client, query):
    assert client.get(f"/api/search?q={query}").status_code == 200
    assert client.get(f"/?q={query}").status_code == 200


def test_rerank_follows_the_intent_and_returns_other_fields_untouched(client):
    own = {"serial": 2**70, "nested": {"a": [1, None]}}
    body = {"query": "flu photos", "hits": [HITS[0], HITS[1] | own], "view": "groups", "size": 1}
    answer = client.post("/api/rerank", json=body).json()
    assert [group["genre"] for group in answer["groups"]] == ["images", "news"]
    assert answer["groups"][0]["hits"][0].items() >= own.items()
    schemas.Results[schemas.RerankedHit].model_validate(answer)


@pytest.mark.parametrize("inside", [True, False])
def test_rerank_labels_an_elasticsearch_response(client, inside):
    hit = {"_id": "7", "_score": 2.0, "_source": {"headline": "Flu", "text": "Officials said."}}
    response = {"took": 3, "_shards": {}, "hits": {"total": {"value": 1}, "hits": [hit]}}
    body = {"query": "flu", "view": "flat", "fields": {"title": "headline"}}
    body |= {"hits": response} if inside else response
    [found] = client.post("/api/rerank", json=body).json()["hits"]
    assert (found["id"], found["title"]) == ("7", "Flu")
    assert found["genre"] in schemes()["genre"]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (b"", "not valid JSON"),
        (b"\xff{", "not valid JSON"),
        (b"[" * 50_000, "not valid JSON"),
        (b"[]", "not a JSON object"),
        (b'{"hits": []}', "'query'"),
        (b'{"query": "a", "hits": 3}', "'hits'"),
        (b'{"query": "a", "hits": [3]}', "it 1"),
        (b'{"query": "a", "hits": [], "view": "\\ud800"}', "groups, blend, flat"),
        (b'{"query": "a", "hits": [], "fields": ["a"]}', "'fields'"),
    ],
    ids=range(9),
)
def test_a_bad_rerank_gets_the_reason(client, body, reason):
    response = client.post("/api/rerank", content=body)
    assert response.status_code == 400
    assert reason in response.json()["error"]


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(("size", "status"), [(100_000, 200), (100_001, 413), (3_000_000, 413)])
def test_the_body_limit(client, chunked, size, status):
    body = json.dumps({"query": "flu", "hits": HITS}).encode().ljust(size)
    response = client.post("/api/rerank", content=iter([body[:9], body[9:]]) if chunked else body)
    assert response.status_code == status
    assert ("--max-body-mb" in response.text) == (status == 413)


def test_a_client_that_sends_all_before_it_reads_still_learns_the_limit(client):
    for path, body, status in [
        ("/api/rerank", b" " * 20_000_000, 413),
        ("/api/search?q=" + "a" * 300_000, None, 400),
    ]:
        with pytest.raises(HTTPError) as refused:
            urlopen(f"{client.base_url}{path}", body, timeout=60)
        assert refused.value.code == status
        assert "--max-" in json.load(refused.value)["error"]


def test_a_body_declared_too_large_is_refused_before_it_is_sent(client):
    with closing(HTTPConnection(client.base_url.host, client.base_url.port, 5)) as connection:
        connection.request("POST", "/api/rerank", headers={"Content-Length": str(10**12)})
        assert "limit" in json.load(connection.getresponse())["error"]


def test_unknown_routes_and_methods_are_refused_in_json(client):
    assert "openapi.json" in client.get("/api/serach").json()["error"]
    response = client.get("/api/rerank")
    assert (response.status_code, response.headers["allow"]) == (405, "POST")


def test_an_outage_is_a_503_that_rerank_survives(server_url, monkeypatch):
    monkeypatch.setattr(server_connection, "SHORT_PATIENCE", 0)
    monkeypatch.setattr(reloading, "WAIT_SECONDS", 0.1)
    with (
        fresh_name(server_url) as name,
        faulty_proxy(server_url) as proxy,
        filled_store(
            Location(f"{proxy.url}/{name}"), [make_document("http://a.example/")]
        ) as store,
        serving(store) as address,
        httpx.Client(base_url=address, timeout=30) as client,
    ):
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


def test_searches_see_each_commit_of_a_writer_and_never_fail(location):
    def add(number):
        put_all(store, [make_document(f"http://a.example/{number}", "Heron", f"Nest {number}")])

    def total(_=None):
        return client.get("/api/search?q=heron").raise_for_status().json()["total"]

    with (
        filled_store(location, []) as store,
        serving(store) as address,
        httpx.Client(base_url=address, timeout=60) as client,
        ThreadPoolExecutor(8) as clients,
    ):
        for number in range(3):
            meanwhile = clients.map(total, range(16))
            add(number)
            assert total() == number + 1
            assert set(meanwhile) <= {number, number + 1}


def test_a_new_dictionary_and_model_are_picked_up(own_store, monkeypatch):
    monkeypatch.setattr(reloading, "REFRESH_SECONDS", 0)
    monkeypatch.setattr(reloading, "WAIT_SECONDS", 60)
    texts = ["red apple", "red cherry", "red rose", "blue jay", "blue ocean", "blue sky"]
    pages = [make_document(f"http://a.example/{text}", text, text).page for text in texts]
    sample = Sample(pages, [text.split()[0] for text in texts], texts)
    hits = {"query": "sky", "hits": [{"url": "http://a.example/", "title": "blue sky"}]}
    dictionary = "禽流感疫情"
    with serving(own_store) as address, httpx.Client(base_url=address, timeout=60) as client:
        put_all(own_store, [make_document("http://zh.example/2", "", "疫情之一是禽流感")])
        assert client.get("/api/search", params={"q": dictionary}).json()["total"] == 2
        assert "colour" not in client.post("/api/rerank", json=hits).text

        save_dictionary(own_store, Analyzer(dictionary).dictionary)
        save_models(own_store, [Trainer("knn").train("colour", sample)])
        assert client.get("/api/search", params={"q": dictionary}).json()["total"] == 1
        assert '"colour":"blue"' in client.post("/api/rerank", json=hits).text
