"""Enriching on a real server with security on, as a user with the role that the docs give."""

import json
import re
import uuid
from contextlib import closing

import pytest

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.elastic.connection import Connection
from support.foreign import FIELDS, EnrichingAdmin, article
from support.paths import ROOT

PASSWORD = "a-password-for-tests"


@pytest.fixture
def owner(secure_server):
    """The superuser, at an alias of an index that holds one article."""
    name = f"test-{uuid.uuid4().hex[:12]}"
    credentials = secure_server["user"], secure_server["password"]
    location = Location(f"{secure_server['url']}/{name}", *credentials, ca_cert=secure_server["ca"])
    with closing(Connection(location)) as owner:
        index = {"settings": {"number_of_replicas": 0}, "aliases": {name: {}}}
        owner.request("PUT", [f"{name}-1"], index)
        owner.request("PUT", [name, "_doc", "1"], article(1), params={"refresh": "true"})
        yield owner
        for path in ([f"{name}-1"], [f"{name}-genrefacet-state"]):
            owner.request("DELETE", path, accept=[404])
        for kind in ("user", "role"):
            owner.request("DELETE", ["_security", kind, name], accept=[404])


@pytest.fixture
def sign_in(owner, secure_server, monkeypatch, tmp_path):
    def admin_with(role):
        name = owner.index
        owner.request("PUT", ["_security", "role", name], role)
        owner.request("PUT", ["_security", "user", name], {"password": PASSWORD, "roles": [name]})
        monkeypatch.setenv("GENREFACET_USER", name)
        monkeypatch.setenv("GENREFACET_PASSWORD", PASSWORD)
        monkeypatch.setenv("GENREFACET_CA_CERT", str(secure_server["ca"]))
        return EnrichingAdmin(Location(owner.name), tmp_path)

    return admin_with


def documented_role(name):
    manual = (ROOT / "docs" / "enrich.md").read_text(encoding="utf-8")
    body = re.search(r"PUT /_security/role/site-enricher\n(.*)", manual)[1]
    return json.loads(body.replace("site", name))


def source(owner):
    return owner.request("GET", [owner.index, "_doc", "1"]).json["_source"]


def test_the_documented_role_can_enrich_correct_and_remove(owner, sign_in):
    admin = sign_in(documented_role(owner.index))
    assert admin.enrich()["indexed"] == 1
    assert admin.relabel("set", "--query=river", "--genre=faq", "--yes")["changed"] == 1
    assert source(owner)["genrefacet"]["genre"] == "faq"
    assert admin.json("enrich", "--remove")["indexed"] == 1
    assert source(owner) == article(1)


@pytest.mark.parametrize("lacking", ["write", "manage"])
def test_a_lesser_role_is_refused_before_any_write(owner, sign_in, lacking):
    role = documented_role(owner.index)
    role["indices"][0]["privileges"].remove(lacking)
    refusal = sign_in(role).refusal("enrich", "--workers=1", f"--fields={FIELDS}")
    assert "privilege" in refusal
    assert PASSWORD not in refusal
    assert source(owner) == article(1)
