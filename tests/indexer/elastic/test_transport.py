"""Several nodes, Cloud ids, and what the transport trusts and costs."""

import base64
import socket
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from genrefacet import api
from genrefacet.indexer.core.errors import InputError, StoreError
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.elastic.address import parse_address
from genrefacet.indexer.elastic.transport import open_transport
from genrefacet.indexer.stores.factory import open_store
from support.documents import make_document, put_all


def cloud_id(decoded):
    return f"deployment:{base64.b64encode(decoded.encode()).decode()}"


@pytest.fixture
def dead_nodes():
    """Bound but not listening, so they refuse."""
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.socket()) for _ in range(2)]
        for each in sockets:
            each.bind(("127.0.0.1", 0))
        yield ",".join(f"127.0.0.1:{each.getsockname()[1]}" for each in sockets)


def test_dead_nodes_are_passed_over(server_location, dead_nodes):
    url = server_location.index.replace("://", f"://{dead_nodes},")
    page = make_document("http://example.org/")
    with open_store(Location(url), create=True) as store:
        put_all(store, [page])
    for _ in range(5):  # the first node is drawn at random
        with open_store(Location(url)) as store:
            assert list(store.cards([page.card.id])) == [page.card.id]


def test_nodes_that_are_all_dead_are_named(dead_nodes):
    with pytest.raises(StoreError, match="nothing accepts the connection") as refused:
        api.Index(f"http://admin:hunter2@{dead_nodes}/pages")
    assert all(node in str(refused.value) for node in dead_nodes.split(","))
    assert "hunter2" not in str(refused.value)


@pytest.mark.parametrize("hosts", ["a:1,[::1]:2", "a:1, [::1]:2", "u:p@a:1,https://[::1]:2"])
def test_nodes_share_the_scheme_and_the_path(hosts):
    address = parse_address(Location(f"https://{hosts}/es/pages"))
    assert (address.nodes, address.index) == (("https://a:1/es", "https://[::1]:2/es"), "pages")


def test_a_cloud_id_names_the_node():
    location = Location("pages", cloud_id=cloud_id("cloud.example:9243$es$kibana") + "\n")
    assert location.is_server
    assert parse_address(location).name == "https://es.cloud.example:9243/pages"


@pytest.mark.parametrize(
    ("location", "message"),
    [
        (Location("https://a:1,http://b:2/pages"), "URL is not valid"),
        (Location("http://a:1/pages,http://b:2/pages"), "URL is not valid"),
        (Location("http://u:hunter2@a:1,http://u:hunter2@b:2/pages"), "URL is not valid"),
        (Location("http://a:99999,b:2/pages"), "URL is not valid"),
        (Location("pages", cloud_id="hunter2"), "Cloud id is not valid"),
        (Location("pages", cloud_id=cloud_id("cloud.example")), "Cloud id is not valid"),
        (Location("pages", cloud_id=cloud_id("a/b$es")), "Cloud id is not valid"),
        (Location(cloud_id=cloud_id("cloud.example$es")), "name alone"),
        (Location("http://u:hunter2@a/x", cloud_id=cloud_id("cloud.example$es")), "name alone"),
    ],
)
def test_a_slip_is_named_without_the_secret(location, message):
    with pytest.raises(InputError, match=message) as refused:
        parse_address(location)
    assert "hunter2" not in str(refused.value)


def test_python_and_the_environment_take_a_cloud_id(monkeypatch):
    with pytest.raises(InputError, match="Cloud id is not valid"):
        api.Index("pages", cloud_id="cut-short")
    monkeypatch.setenv("GENREFACET_CLOUD_ID", "cut-short")
    command = [sys.executable, "-P", "-m", "genrefacet.cli", "export", "--index", "pages"]
    assert "Cloud id is not valid" in subprocess.run(command, capture_output=True, text=True).stderr


def test_a_private_ca_is_the_only_one_trusted(secure_server):
    address = parse_address(Location(f"{secure_server['url']}/pages"))
    with closing(open_transport(address, secure_server["ca"])) as transport:
        meta = transport.perform_request("GET", "/").meta
    assert meta.status == 401
    assert meta.node.ssl_context.cert_store_stats()["x509"] == 1


def test_an_embedded_search_does_not_import_the_transport(tmp_path):
    folder = str(tmp_path / "index")
    with open_store(Location(folder), create=True) as store:
        put_all(store, [make_document("http://example.org/")])
    python = [sys.executable, "-P", "-X", "importtime", "-m", "genrefacet.cli"]
    done = subprocess.run(
        [*python, "search", "", "--index", folder], capture_output=True, text=True
    )
    assert "tantivy" in done.stderr
    assert "elastic_transport" not in done.stderr
