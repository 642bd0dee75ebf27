import pytest

from genrefacet.indexer.core.schemes import schemes
from genrefacet.reranker.pipeline import search
from genrefacet.reranker.query.options import OPTION_NAMES, build_options
from genrefacet.reranker.server import schemas
from support.documents import ANALYZER

HITS = [
    {"id": "a", "url": "http://a.example/", "title": "Flu report", "genre": "news"},
    {"id": "b", "url": "http://b.example/", "title": "Flu in pictures", "genre": "images"},
]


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
    described = schemas.SearchAnswer.model_validate(answer)
    assert set(answer) <= set(schemas.SearchAnswer.model_fields)
    for hit in [*described.hits, *(hit for group in described.groups for hit in group.hits)]:
        assert all(name.startswith("kind") for name in hit.model_extra)


def test_suggest_offers_queries_then_pages(client):
    answer = client.get("/api/suggest", params={"q": "bird flu su", "size": 2}).json()
    assert schemas.SuggestAnswer.model_validate(answer)
    assert answer["suggestions"] == [
        {"text": "bird flu survey", "url": None},
        {"text": "Bird flu survey", "url": "http://photos.example/marsh"},
    ]
    assert client.get("/api/suggest?q=bird+flu+su&genre=faq").json() == {"suggestions": []}
    assert "query is missing" in client.get("/api/suggest").json()["error"]


def test_the_description_has_every_option_and_real_schemas(client):
    description = client.get("/openapi.json").json()
    assert set(description["paths"]) == {"/api/search", "/api/suggest", "/api/rerank", "/health"}
    operation = description["paths"]["/api/search"]["get"]
    assert {parameter["name"] for parameter in operation["parameters"]} == {"q", *OPTION_NAMES}
    assert operation["responses"]["200"]["content"]["application/json"]["schema"] == {
        "$ref": "#/components/schemas/Results_Hit_"
    }
    assert build_options(schemas.OptionParameters().model_dump()) == build_options({})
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
    schemas.RerankAnswer.model_validate(answer)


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


def test_unknown_routes_and_methods_are_refused_in_json(client):
    assert "openapi.json" in client.get("/api/serach").json()["error"]
    response = client.get("/api/rerank")
    assert (response.status_code, response.headers["allow"]) == (405, "POST")
