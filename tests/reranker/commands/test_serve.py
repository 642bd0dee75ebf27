import os
import re
import signal
import subprocess

import httpx
import pytest

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.stores.factory import open_store
from genrefacet.reranker.server.listener import listen
from support.cli import COMMAND, refusal
from support.documents import filled_store, make_document


@pytest.fixture
def index(tmp_path):
    documents = [make_document("http://a.example/", "Heron", "A heron nests here.")]
    with filled_store(Location(str(tmp_path / "index")), documents):
        return tmp_path / "index"


def test_serves_on_loopback_until_interrupted_and_logs_no_secret(index):
    arguments = ["serve", "--index", index, "--port", "0", "--max-query-characters", "2000"]
    environment = os.environ | {"GENREFACET_ADMIN_TOKEN": "open-sesame"}
    with subprocess.Popen(
        [*COMMAND, *arguments], stderr=subprocess.PIPE, text=True, env=environment
    ) as server:
        try:
            greeting = server.stderr.readline()
            address = re.match(r"Serving 1 page of .* at (http://127\.0\.0\.1:\d+)/", greeting)[1]
            with httpx.Client(base_url=address, timeout=60) as client:
                assert client.get("/api/search", params={"q": "heron " * 300}).json()["total"] == 1
                headers = {"Authorization": "Bearer open-sesame"}
                assert client.get("/api/admin/facets", headers=headers).status_code == 200
        finally:
            server.send_signal(signal.SIGINT)
        rest = server.stderr.read()
    assert (server.returncode, rest) == (0, f"The console is at {address}/admin\n")


def test_a_port_in_use_gives_one_line(index):
    with listen("127.0.0.1", 0) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} on 127.0.0.1 is in use" in refusal(
            "serve", "--index", index, "--port", port
        )


def test_a_missing_index_and_an_empty_token_give_one_line(index):
    assert "genrefacet index" in refusal("serve", "--index", index / "absent", "--port", 0)
    assert "admin token" in refusal("serve", "--index", index, "--port", 0, "--admin-token", "")


@pytest.mark.parametrize("workers", [1, 2])
def test_a_damaged_model_gives_one_line(index, workers):
    with open_store(Location(str(index))) as store:
        store.shelf.save("models.json", b'{"kind": "lost"}')
    assert "The kind model" in refusal("serve", "--index", index, "--port", 0, "--workers", workers)
