import json
import os
import shlex
import subprocess

import httpx
import pytest

from genrefacet.api import Index
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.site import site_writer
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.stores.pending_sites import has_pending_sites
from genrefacet.reranker.query.options import SearchOptions
from genrefacet.reranker.server import caretaker
from support.blog import blog, post
from support.browser import TOKEN, client_of, serving
from support.cli import started
from support.manual import code_blocks
from support.parts import wait_until

ROUTE = "/api/admin/documents"
URL = "http://a.example/1?b=c"


@pytest.fixture
def admin(new_store, monkeypatch):
    monkeypatch.setattr(caretaker, "CATCH_UP_SECONDS", 0.1)
    with client_of(new_store, admin_token=TOKEN) as client:
        yield client


def test_the_manual_s_commands_add_a_page(tmp_path):
    blocks = code_blocks("http-api.md", "sh")
    serve = next(block for block in blocks if "--create" in block).splitlines()[-1]
    curl = next(block for block in blocks if ROUTE in block)
    arguments = shlex.split(serve.replace("8000", "0"))[1:]
    environment = os.environ | {"GENREFACET_ADMIN_TOKEN": TOKEN}
    with started(*arguments, cwd=tmp_path, env=environment) as (_, address):
        curl = curl.replace("http://127.0.0.1:8000", f"-s --noproxy '*' {address}")
        answer = subprocess.check_output(curl, shell=True, env=environment)
    shown = next(block for block in code_blocks("http-api.md", "json") if "left_out" in block)
    assert json.loads(answer) == json.loads(shown)


def test_pages_are_added_read_and_deleted(admin):
    documents = [{"at": URL, "text": "Otters \ud83d"}, 7, {"at": "http://a.example/2", "text": "B"}]
    body = json.dumps({"documents": documents, "fields": {"url": "at"}})
    summary = admin.post(ROUTE, content=body).json()
    assert (summary["indexed"], [one["position"] for one in summary["left_out"]]) == (2, [1])
    assert admin.get("/api/search", params={"q": "otter"}).json()["total"] == 1
    page = admin.get(ROUTE, params={"url": URL}).json()
    exported = list(map(json.loads, admin.get(f"{ROUTE}/export").text.splitlines()))
    assert (len(exported), page in exported) == (2, True)

    assert admin.request("DELETE", ROUTE, json={"pages": []}).json() == {"deleted": 0}
    assert admin.request("DELETE", ROUTE, json={"pages": [URL]}).json() == {"deleted": 1}
    assert admin.get(ROUTE, params={"url": URL}).status_code == 404
    assert admin.get("/health").json()["pages"] == 1

    for body, status in [
        ([], 400),
        ({"documents": {}}, 400),
        ({"documents": [], "feilds": {}}, 400),
        ({"documents": [{}] * 10_001}, 413),
    ]:
        assert admin.post(ROUTE, json=body).status_code == status


def test_a_site_gets_its_pass_once_the_edits_stop(admin, new_store, monkeypatch):
    monkeypatch.setattr(site_writer, "GLANCED_PAGES", 5)
    monkeypatch.setattr(caretaker, "QUIET_SECONDS", 600)
    for pages in (blog(), [post(99)]):
        admin.post(ROUTE, json={"documents": [{"url": one.url, "html": one.html} for one in pages]})
    assert has_pending_sites(new_store.shelf)
    monkeypatch.setattr(caretaker, "QUIET_SECONDS", 0)
    wait_until(lambda: not has_pending_sites(new_store.shelf))


def test_only_the_listed_fields_of_a_record_go_to_searchers(tmp_path):
    with Index(tmp_path / "index", create=True) as index:
        index.add({"url": URL, "text": "Otters", "Author": "Maple", "cost": 3, "score": 9})
        [hit] = index.search("otter", view="flat", return_fields=[])["hits"]
        assert not hit.keys() & {"Author", "cost", "extra"}
    with (
        open_store(Location(str(tmp_path / "index"))) as store,
        serving(store, defaults=SearchOptions(return_fields=("author",))) as address,
    ):
        [hit] = httpx.get(f"{address}/api/search?q=otter&view=flat").json()["hits"]
        assert hit.keys() & {"Author", "cost", "extra"} == {"Author"}
        assert httpx.get(f"{address}/api/search?q=otter&return_fields=cost").status_code == 400
