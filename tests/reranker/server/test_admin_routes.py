import json

import httpx
import pytest

from genrefacet.indexer.classify.labeller import Labeller
from genrefacet.indexer.core.labels import Prediction
from genrefacet.indexer.core.urls import page_id
from genrefacet.indexer.relabel.labelled_writer import labelled_writer
from genrefacet.indexer.relabel.transactions import correct
from genrefacet.indexer.runs.index import IndexOptions, index_records
from genrefacet.indexer.stores.embedded.log import SqliteLog
from genrefacet.indexer.stores.shelved import save_models
from support.blog import blog
from support.browser import TOKEN, client_of
from support.relabelling import word_model

URL = "http://help.example/faq"
CORRECTION = {"pages": [URL], "labels": {"genre": "blog", "kind": "brief"}}


@pytest.fixture
def admin(own_store):
    with client_of(own_store, admin_token=TOKEN) as client:
        client.headers["Content-Type"] = "application/json"
        yield client


def genre_of_page(client):
    [hit] = client.get("/api/search?q=clinic&view=flat").json()["hits"]
    return hit["genre"], hit["genre_source"]


def test_nothing_of_the_admin_exists_without_a_token(store):
    with client_of(store) as client:
        assert client.get("/review").status_code == client.get("/admin").status_code == 404
        assert client.post("/api/admin/labels", json=CORRECTION).status_code == 404
        assert "correct" not in client.get("/?q=flu").text.lower()


def test_every_admin_route_needs_the_token_in_its_header(admin, own_store):
    attempts = [
        {},
        {"headers": {"Authorization": "Bearer open-sesam"}},
        {"headers": {"Authorization": "Bearer 芝麻".encode()}},
        {"headers": {"Cookie": f"token={TOKEN}"}},
        {"params": {"token": TOKEN}},
    ]
    paths = admin.get("/openapi.json").json()["paths"]
    routes = [(method, path) for path in paths if "admin" in path for method in paths[path]]
    assert len(routes) >= 8
    with httpx.Client(base_url=admin.base_url) as stranger:
        for method, path in routes:
            for attempt in attempts:
                assert stranger.request(method, path, json=CORRECTION, **attempt).status_code == 401
            assert stranger.request(method, path, data={"token": TOKEN}).status_code == 401
        asked = {"Origin": "http://other.example", "Access-Control-Request-Method": "POST"}
        answer = stranger.options("/api/admin/labels", headers=asked)
        assert "access-control-allow-origin" not in answer.headers
        assert TOKEN not in stranger.get("/review").text + stranger.get("/?q=flu").text
    assert list(own_store.log.after(0)) == []


def test_a_correction_shows_at_once_can_be_undone_and_frees_the_writer(admin, own_store):
    outcome = admin.post("/api/admin/labels", json=CORRECTION).json()
    assert outcome == {"changed": 1, "change": 1, "applied": True}
    assert genre_of_page(admin) == ("blog", "manual")
    with own_store.writer(wait=0):
        pass
    assert admin.post("/api/admin/undo", json={"change": 1}).json()["changed"] == 1
    assert genre_of_page(admin) == ("faq", "model")


@pytest.mark.parametrize("declared", ["application/x-www-form-urlencoded", "text/plain", None])
def test_a_body_is_read_as_json_whatever_it_is_called(admin, declared):
    del admin.headers["Content-Type"]
    headers = {"Content-Type": declared} if declared else {}
    admin.post("/api/admin/labels", content=json.dumps(CORRECTION), headers=headers)
    assert genre_of_page(admin) == ("blog", "manual")
    refusal = admin.post("/api/admin/labels", content="genre=blog", headers=headers)
    assert refusal.status_code == 400
    assert refusal.json()["error"].startswith("The body is not valid JSON")


def test_a_correction_during_an_index_run_waits_for_its_commit(admin, own_store):
    with labelled_writer(own_store) as writer:
        assert admin.post("/api/admin/labels", json=CORRECTION).json()["applied"] is False
        writer.commit()
        assert genre_of_page(admin) == ("blog", "manual")


def test_a_request_that_is_sent_again_is_logged_once(admin, own_store):
    for _ in range(2):
        made = admin.post("/api/admin/labels", json=CORRECTION | {"request_id": "a"}).json()
        undone = admin.post("/api/admin/undo", json={"change": 1, "request_id": "b"}).json()
        assert (made["change"], undone["change"]) == (1, 2)
    assert len(list(own_store.log.after(0))) == 2


def test_a_decision_that_another_process_just_beats_is_taken_back(admin, own_store, monkeypatch):
    append = SqliteLog.append

    def beaten(log, entry):
        monkeypatch.undo()
        correct(own_store, [URL], {"genre": "form"}, who="Mei")
        return append(log, entry)

    monkeypatch.setattr(SqliteLog, "append", beaten)
    answer = admin.post("/api/admin/labels", json=CORRECTION | {"seen": 0})
    assert (answer.status_code, answer.json()["error"][:3]) == (409, "Mei")
    assert genre_of_page(admin) == ("form", "manual")


def test_a_new_facet_is_made_only_if_that_is_asked_for(admin):
    admin.post("/api/admin/labels", json={"pages": [URL], "labels": {"type": "a"}, "new": True})
    assert admin.get("/api/admin/facets").json()["facets"]["type"] == ["a"]


def test_the_facets_are_listed_with_their_labels(admin):
    facets = admin.get("/api/admin/facets").json()["facets"]
    assert ("faq" in facets["genre"], "health" in facets["topic"]) == (True, True)


def test_the_queue_leaves_out_what_is_skipped_or_confirmed(admin):
    def queue(**parameters):
        answer = admin.get("/api/admin/review", params={"size": 50, **parameters}).json()
        links = {page["url"]: page["link"] for page in answer["pages"]}
        assert all(link == (url if url.startswith("http") else None) for url, link in links.items())
        return links

    assert URL in queue()
    assert URL not in queue(skip=page_id(URL))
    admin.post("/api/admin/labels", json={"pages": [URL], "labels": {"genre": "faq"}})
    assert URL not in queue()
    assert URL in queue(facet="topic")


def test_bad_requests_name_the_fault_and_change_nothing(admin, own_store):
    for route, body, status, reason in [
        ("labels", {"pages": [URL], "labels": {"genre": "blgo"}}, 400, "Did you mean 'blog'"),
        ("labels", {"pages": [f"{URL}s"], "labels": {"genre": "blog"}}, 404, f"mean '{URL}'"),
        ("labels", {"labels": {"genre": "blog"}}, 400, "pages"),
        ("labels", {"pages": ["\ud800"], "labels": {"genre": "blog"}}, 400, "unicode"),
        ("labels", {"pages": [URL], "labels": {"gnere": "blog"}}, 400, "Did you mean 'genre'"),
        ("labels", {"pages": [URL], "labels": {"type": "blog"}}, 400, '"new": true'),
        ("rules", {"pattern": "*", "labels": {"type": "blog"}}, 400, "Unknown facet"),
        ("groups", {"group": "nonesuch", "labels": {"genre": "blog"}}, 404, "no group"),
        ("results", {"query": " ", "labels": {"genre": "blog"}}, 400, "empty"),
        ("tuning", {"settings": [{"kind": "boost", "pattern": "*"}]}, 400, "'factor'"),
        ("tuning", {"settings": [{"kind": ["change"]}]}, 400, "'kind'"),
        ("retrain", {}, 400, "5 or more"),
        ("judge", {"queries": "flu"}, 400, "line 1"),
        ("undo", {"change": 9}, 400, "9"),
    ]:
        response = admin.post(f"/api/admin/{route}", content=json.dumps(body))
        assert (response.status_code, reason in response.json()["error"]) == (status, True)
    assert list(own_store.log.after(0)) == []


def test_predict_does_not_count_what_the_site_pass_puts_back(new_store, monkeypatch):
    def all_faq(documents):
        return [{"genre": Prediction("faq", 0.9)} for _ in documents]

    monkeypatch.setattr(Labeller, "for_site", lambda *_: all_faq)
    with client_of(new_store, admin_token=TOKEN) as admin:
        index_records(new_store, blog(), IndexOptions(workers=1))
        save_models(new_store, [word_model("genre", soil="news", rain="product")])
        assert admin.post("/api/admin/predict", json={}).json() == {"changed": 0, "predicted": 13}
