"""What is made on a server, and what is left alone."""

import json
import socket

import pytest

from genrefacet.indexer.core.errors import FormatVersionError, InputError, StoreError
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.core.selection import Selection
from genrefacet.indexer.elastic.address import ServerAddress, parse_address
from genrefacet.indexer.page.parser import parse_page
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.stores.protocol import SearchRequest
from support.documents import ANALYZER, make_document, put_all
from support.paths import ROOT
from support.servers import ask


def test_the_mapping_names_every_feature():
    mapping = json.loads((ROOT / "mappings" / "index.json").read_text())["mappings"]
    page = parse_page(RawPage("http://example.org/", "<p>Some words</p>"), ANALYZER)
    assert set(mapping["properties"]["features"]["properties"]) == set(page.features)


def test_a_sharded_index_behind_an_alias_keeps_its_mapping(server_location):
    url = server_location.index
    pages = [
        make_document(
            f"http://example.org/{n}",
            "Title",
            facets={f"facet{n}": "yes"},
            features={"url_depth": n},
            extra={f"key{n}": n, "mixed": n if n % 2 else "text"},
        )
        for n in range(30)
    ]
    with open_store(server_location, create=True, shards=3, replicas=2) as store:
        before = ask("GET", f"{url}/_mapping")
        put_all(store, pages)
        found = store.search([SearchRequest(Selection(), size=5, count=True)])[0]
    assert [each.id for each in found.candidates] == sorted(page.card.id for page in pages)[:5]
    assert found.facets["site"] == {"example.org": 30}
    assert ask("GET", f"{url}/_mapping") == before
    ((index, described),) = ask("GET", url).items()
    settings = described["settings"]["index"]
    assert index == f"{url.rpartition('/')[2]}-genrefacet-pages"
    assert (settings["number_of_shards"], settings["number_of_replicas"]) == ("3", "2")
    deep = {"query": {"range": {"features.url_depth": {"gte": 27}}}}
    assert ask("POST", f"{url}/_count", deep)["count"] == 3


@pytest.mark.parametrize(
    ("fields", "kind", "message"),
    [
        ({"headline": {"type": "text"}}, StoreError, "did not build"),
        ({}, StoreError, "did not build"),
        (
            {"genrefacet_format": {"type": "keyword", "meta": {"version": "99"}}},
            FormatVersionError,
            "format version 99",
        ),
    ],
)
def test_a_foreign_or_newer_index_is_refused_untouched(server_location, fields, kind, message):
    url = server_location.index
    ask("PUT", url, {"mappings": {"properties": fields}})
    before = ask("GET", f"{url}*")
    with pytest.raises(kind, match=message) as refused:
        open_store(server_location, create=True)
    assert url in str(refused.value)
    assert ask("GET", f"{url}*") == before


def test_a_blocked_or_deleted_index_stops_the_writer(server_location):
    url, page = server_location.index, make_document("http://example.org/")
    with open_store(server_location, create=True) as store:
        # The block that a server sets when its disk is nearly full.
        ask("PUT", f"{url}/_settings", {"index.blocks.read_only_allow_delete": True})
        with pytest.raises(StoreError, match="Free some of its disk"):
            put_all(store, [page])
        ask("PUT", f"{url}/_settings", {"index.blocks.read_only_allow_delete": None})
        with store.writer() as writer:
            ask("DELETE", f"{url}-genrefacet-pages")
            writer.put([page])
            with pytest.raises(StoreError, match="There is no index"):
                writer.commit()
    assert ask("GET", url)["status"] == 404


def test_a_server_that_is_down_is_named_without_the_password():
    with socket.socket() as bound:  # bound but not listening, so it refuses
        bound.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{bound.getsockname()[1]}/pages"
        with pytest.raises(StoreError) as refused:
            open_store(Location(f"http://admin:hunter2@{address}"))
    assert str(refused.value) == (
        f"Cannot reach http://{address}: nothing accepts the connection. "
        "Check the URL and that the server is running."
    )


@pytest.mark.parametrize(
    ("location", "expected"),
    [
        (
            Location("HTTP://[::1]:9200/pages/"),
            ServerAddress(("http://[::1]:9200",), "pages", None),
        ),
        (
            Location("https://es.example/es/网页"),
            ServerAddress(("https://es.example/es",), "网页", None),
        ),
        (
            Location("http://a:p%40@es.example/x"),
            ServerAddress(("http://es.example",), "x", "Basic YTpwQA=="),
        ),
        (
            Location("http://a:/#@@es.example/x"),
            ServerAddress(("http://es.example",), "x", "Basic YTovI0A="),
        ),
        (
            Location("http://es.example/x", "a", "p@"),
            ServerAddress(("http://es.example",), "x", "Basic YTpwQA=="),
        ),
        (
            Location("http://es.example/x", api_key="a:b"),
            ServerAddress(("http://es.example",), "x", "ApiKey YTpi"),
        ),
        (
            Location("http://es.example/x", api_key="YTpi\n"),
            ServerAddress(("http://es.example",), "x", "ApiKey YTpi"),
        ),
    ],
)
def test_addresses(location, expected):
    assert parse_address(location) == expected


@pytest.mark.parametrize(
    "location",
    [
        *(
            Location(f"http://admin:hunter2@es.example{rest}")
            for rest in ("", "/", "/Pages", "/_all", "/a*", "/a,b", "/..", ":99999/x", ":x/x")
        ),
        Location("http://es.example/pages?password=hunter2"),
        Location("http://admin:hunter2/pages"),
        Location("http://es.example/pages", password="hunter2"),
        Location("http://es.example/pages", api_key="hunter2\nmore"),
    ],
)
def test_a_bad_address_is_refused_without_its_secret(location):
    with pytest.raises(InputError) as refused:
        parse_address(location)
    assert "hunter2" not in str(refused.value)
