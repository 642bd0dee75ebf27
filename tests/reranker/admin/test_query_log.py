"""`serve --log-queries` and `queries`."""

import json
import time

import httpx
import pytest

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.stores.shelved import lasting_names
from genrefacet.reranker.admin import query_log
from genrefacet.reranker.admin.query_log import DAY, QueryLog, Search, logged_entries
from genrefacet.reranker.admin.query_report import summarise
from support.browser import TOKEN, client_of, serving
from support.documents import filled_store, make_document
from support.relabelling import Admin

PAGES = [
    make_document("http://a.example/1", "Bird flu", "Found on a farm."),
    make_document("http://a.example/2", "Eggs", "Are eggs safe?", genre="faq"),
]


@pytest.fixture
def folder(tmp_path):
    with filled_store(Location(str(tmp_path / "index")), PAGES) as store:
        yield store


def log_files(store):
    return sorted(set(store.shelf.names()) - set(lasting_names(store.shelf)))


def log_searches(store, queries, days=30):
    log = QueryLog(store.shelf, days)
    for number, query in enumerate(queries):
        log.add(Search(f"{number:032x}", int(time.time()), query, 0, False, 1, []))
    log.flush()
    return log


def test_searches_and_clicks_are_counted_with_nothing_about_the_visitor(location):
    visitor = {"Cookie": "visitor=4711", "User-Agent": "Telltale", "X-Forwarded-For": "10.1.2.3"}
    with (
        filled_store(location, PAGES) as store,
        serving(store, query_log_days=30) as address,
        httpx.Client(base_url=address, headers=visitor) as client,
    ):
        for path in ("/?q=Bird++Flu", "/search-box?q=bird+flu", "/api/search?q=bird+flu"):
            assert "set-cookie" not in client.get(path).headers
        for path in ("/?q=bird+flu&page=2", "/?q=", "/api/suggest?q=bir", "/?q=qqzz%1B[2J"):
            client.get(path)
        client.get("/api/search?q=farm+qqzz")
        found = client.get("/api/search?q=eggs&view=flat").json()
        click = {"query_id": found["query_id"], "page": found["hits"][0]["id"], "position": 1}
        for sent in (click, click, click | {"query_id": "0" * 32}, click | {"page": "0" * 32}):
            assert client.post("/api/click", content=json.dumps(sent)).status_code == 204
        assert client.post("/api/click", json=click | {"page": "x" * 500}).status_code == 400
    admin = Admin(location)
    told = admin.json("queries")
    assert (told["searches"], told["popular"][0]) == (6, {"query": "bird flu", "count": 3})
    assert told["empty"] == [{"query": "qqzz\x1b[2J", "count": 1}]
    assert [one["query"] for one in told["partial"]] == ["farm qqzz"]
    assert [one["query"] for one in told["unclicked"]] == ["bird flu", "farm qqzz"]
    assert told["clicks_by_genre"] == {"faq": 1}
    assert "\x1b" not in admin.run("queries").stdout
    queries, events = (admin.run("queries", "--ubi", kind).stdout for kind in ("queries", "events"))
    last, event = json.loads(queries.splitlines()[-1]), json.loads(events.splitlines()[0])
    assert (last["user_query"], last["query_response_hit_ids"]) == ("eggs", [click["page"]])
    assert (event["action_name"], event["query_id"]) == ("click", last["query_id"])
    assert not any(trace in queries + events for trace in ("visitor", "Telltale", "10.1", "127.0"))
    admin.run("queries", "--clear", "--yes")
    assert admin.json("queries")["searches"] == 0


def test_a_query_is_listed_as_empty_until_it_finds_a_page():
    totals = [("mended", 0), ("mended", 3), ("lost", 2), ("lost", 2), ("lost", 0)]
    entries = (Search(str(n), n, *asked, False, 1, []) for n, asked in enumerate(totals))
    assert summarise(entries)["empty"] == [{"query": "lost", "count": 1}]


def test_a_query_is_listed_as_it_was_most_often_typed():
    typed = ["tea OR  coffee", "tea OR coffee", "Tea or coffee", "Fees", "fees", "挂号？"]
    entries = (Search(str(n), n, query, 1, False, 1, []) for n, query in enumerate(typed))
    listed = [tuple(one.values()) for one in summarise(entries)["popular"]]
    assert listed == [("tea OR coffee", 3), ("fees", 2), ("挂号？", 1)]


def test_the_export_and_the_erasure_include_a_search_just_answered(folder, monkeypatch):
    monkeypatch.setattr(query_log, "_PAUSE_SECONDS", 60)
    with client_of(folder, query_log_days=30, admin_token=TOKEN) as client:
        for query in ("one", "two", "three"):
            client.get("/api/search", params={"q": query})
        assert len(client.get("/api/admin/queries/ubi?records=queries").text.splitlines()) == 3
        client.get("/api/search?q=secret")
        client.delete("/api/admin/queries")
        client.get("/api/search?q=last")
    assert [one.query for one in logged_entries(folder.shelf)] == ["last"]


def test_nothing_is_logged_by_default(folder):
    with serving(folder) as address:
        assert "query_id" not in httpx.get(f"{address}/api/search?q=flu").json()
        assert httpx.post(f"{address}/api/click", json={}).status_code == 404
    assert log_files(folder) == []


def test_a_flood_leaves_only_the_latest_entries(folder, monkeypatch):
    monkeypatch.setattr(query_log, "MOST_FILES", 3)
    log_searches(folder, map(str, range(2750)))
    assert len(log_files(folder)) == 3
    assert [one.query for one in logged_entries(folder.shelf)] == list(map(str, range(1500, 2750)))


def test_entries_expire_without_a_server(folder, monkeypatch):
    log_searches(folder, ["brief"], days=2)
    log_searches(folder, ["lasting"], days=9)
    later = time.time() + 2 * DAY
    monkeypatch.setattr(time, "time", lambda: later)
    admin = Admin(Location(folder.name))
    assert admin.json("queries")["popular"] == [{"query": "lasting", "count": 1}]
    assert admin.json("queries", "--days", 1)["searches"] == 0
    assert len(log_files(folder)) == 1


def test_what_was_erased_does_not_come_back(folder):
    log = log_searches(folder, ["secret"])
    query_log.remove_old_entries(folder.shelf, 0)
    log.add(Search("0" * 32, int(time.time()), "later", 0, False, 1, []))
    log.flush()
    assert [one.query for one in logged_entries(folder.shelf)] == ["later"]


def test_searches_stay_out_of_backups_and_their_damage_harms_no_index(folder, tmp_path):
    log_searches(folder, ["private"])
    admin, restored = Admin(Location(folder.name)), Admin(Location(str(tmp_path / "restored")))
    admin.run("backup", tmp_path / "backup")
    restored.run("restore", tmp_path / "backup")
    assert restored.json("queries")["searches"] == 0
    (tmp_path / "index" / "shelf" / log_files(folder)[0]).write_bytes(b"garbled")
    admin.run("check")
    assert admin.json("queries")["searches"] == 0
