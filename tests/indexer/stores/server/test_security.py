"""A real server with security on, and TLS from a private CA. The roles are those of the docs."""

import json
import re
import uuid
from contextlib import closing
from dataclasses import replace

import pytest

from genrefacet.indexer.core.errors import GenrefacetError, StoreError
from genrefacet.indexer.core.labels import Label
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.selection import Selection, Term
from genrefacet.indexer.elastic.connection import Connection
from genrefacet.indexer.stores import versions
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.stores.protocol import SearchRequest
from support.documents import make_document, put_all
from support.paths import ROOT

PASSWORD = "pä@ss:/word#1"
PAGE = make_document("http://example.org/", "Otters", "They swim")


def documented_role(role, name):
    manual = (ROOT / "docs" / "elasticsearch.md").read_text(encoding="utf-8")
    body = re.search(rf"PUT /_security/role/pages-{role}\n(.*)", manual)[1]
    return json.loads(body.replace("pages", name))


@pytest.fixture(scope="module")
def admin(secure_server):
    index = f"{secure_server['url']}/test-{uuid.uuid4().hex[:12]}"
    credentials = secure_server["user"], secure_server["password"]
    with closing(Connection(Location(index, *credentials, ca_cert=secure_server["ca"]))) as admin:
        yield admin


@pytest.fixture(scope="module")
def users(admin, secure_server):
    """A location for each documented role. The writer has made the index."""
    name, locations = admin.index, {}
    for role in ("reader", "writer"):
        user = f"{name}-{role}"
        admin.request("PUT", ["_security", "role", user], documented_role(role, name))
        admin.request("PUT", ["_security", "user", user], {"password": PASSWORD, "roles": [user]})
        locations[role] = Location(admin.name, user, PASSWORD, ca_cert=secure_server["ca"])
    with open_store(locations["writer"], create=True) as store:
        put_all(store, [PAGE])
        store.shelf.save("dictionary.txt", b"word")
    yield locations
    admin.request("DELETE", [f"{name}-genrefacet-pages,{name}-genrefacet-state"])
    for location in locations.values():
        admin.request("DELETE", ["_security", "user", location.user])
        admin.request("DELETE", ["_security", "role", location.user])


def assert_can_search(location):
    with open_store(location) as store:
        (found,) = store.search([SearchRequest(Selection(terms=(Term(("otter",)),)), count=True)])
        assert found.facets["genre"] == {"news": 1}
        assert store.previews([PAGE.card.id])[PAGE.card.id].title == "Otters"
        assert list(store.scan(Selection())) == [PAGE]
        assert store.shelf.load("dictionary.txt") == b"word"
        assert "@" not in store.name


def test_read_alone_is_enough_to_search(users):
    assert documented_role("reader", "x")["indices"][0]["privileges"] == ["read"]
    assert_can_search(users["reader"])


def test_credentials_in_the_url(users):
    reader = users["reader"]
    url = reader.index.replace("://", f"://{reader.user}:{PASSWORD}@")
    assert_can_search(Location(url, ca_cert=reader.ca_cert))


def test_an_api_key(users, admin):
    roles = {"reader": documented_role("reader", admin.index)}
    path = ["_security", "api_key"]
    key = admin.request("POST", path, {"name": admin.index, "role_descriptors": roles}).json
    assert_can_search(Location(admin.name, api_key=key["encoded"], ca_cert=users["reader"].ca_cert))
    admin.request("DELETE", path, {"ids": [key["id"]]})


def test_the_writers_role_covers_every_write(users):
    other = make_document("http://example.org/other", features={"of_a_later_release": 1.0})
    with open_store(users["writer"]) as store, store.writer() as writer:
        writer.put([other])
        writer.update([replace(other.card, labels={"genre": Label("blog", 1.0)})])
        writer.delete([other.card.id])
        assert writer.commit() == []
        assert store.log.append({}) == 1
        store.shelf.save("spare", b"")
        store.shelf.remove("spare")


def test_the_writers_role_covers_a_migration(users, monkeypatch):
    writer, reader = (
        replace(users[role], index=f"{users[role].index}-old") for role in ("writer", "reader")
    )
    with monkeypatch.context() as earlier:
        earlier.setattr(versions, "ANALYSIS_VERSION", 0)
        with open_store(writer, create=True) as store:
            put_all(store, [PAGE])
            store.shelf.save("dictionary.txt", b"word")
    with open_store(writer) as store:
        try:
            assert_can_search(reader)
            assert store.migrate() == 1
            assert_can_search(reader)
        finally:
            made = store.connection.request("GET", [f"{store.connection.index}-*"]).json
            store.connection.request("DELETE", [",".join(made)])


def test_a_reader_that_writes_is_told_what_it_lacks(users):
    with (
        open_store(users["reader"]) as store,
        pytest.raises(StoreError, match=r"denies access.*privileges"),
    ):
        put_all(store, [PAGE])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"password": "wrong-secret"}, "refused the credentials"),
        ({"user": None, "password": None}, "--user and --password"),
        ({"api_key": "d3Jvbmctc2VjcmV0"}, "refused the credentials"),
        ({"ca_cert": None}, "is not trusted.*--ca-cert"),
        ({"ca_cert": "missing.pem"}, "Cannot read missing.pem: No such file"),
        ({"ca_cert": __file__}, "holds no certificate"),
    ],
)
def test_a_refusal_is_one_line_without_a_secret(users, change, message):
    with pytest.raises(GenrefacetError, match=message) as refused:
        open_store(replace(users["writer"], **change), create=True)
    assert not re.search(f"\n|{PASSWORD}|wrong-secret|d3Jvbmct", str(refused.value))


def test_the_wrong_scheme_is_pointed_out(users, server_url, monkeypatch):
    monkeypatch.setattr("genrefacet.indexer.elastic.connection.SHORT_PATIENCE", 0)
    with pytest.raises(StoreError, match="use https://"):
        open_store(Location(users["reader"].index.replace("https:", "http:")))
    with pytest.raises(StoreError, match="use http://"):
        open_store(Location(f"{server_url.replace('http:', 'https:')}/pages"))
