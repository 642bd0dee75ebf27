"""Fixtures for the real servers, which `make servers` starts.

GENREFACET_TEST_SERVER names another one to use instead of the plain server: a URL, or a name that
scripts/servers.py knows, such as `opensearch`.
"""

import os
import runpy
import uuid
from contextlib import contextmanager
from functools import cache

import pytest
import urllib3

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.stores.factory import open_store

from .parts import missing
from .paths import ROOT


def started_server(name):
    """The details of a server that the script started. Without it the test skips, or fails."""
    details = _script()["running"](name)
    if not details:
        missing(f"the {name} server is not running; `make servers` starts it")
    return details


def ask(method, url, body=None):
    """A request straight to a server without security. Returns its JSON, whatever the status."""
    return urllib3.request(method, url, json=body, timeout=120, retries=False).json()


def is_elasticsearch(server_url):
    answer = urllib3.request("GET", f"{server_url}/_cluster/health", timeout=120, retries=False)
    return answer.headers.get("X-Elastic-Product") == "Elasticsearch"


def only_on_elasticsearch(server_url, feature):
    if not is_elasticsearch(server_url):
        pytest.skip(f"{feature} is Elasticsearch's own, and this server is another")


@contextmanager
def fresh_name(server_url):
    """An unused index name. Every index whose name holds it is deleted afterwards."""
    name = f"test-{uuid.uuid4().hex[:12]}"
    try:
        yield name
    finally:
        made = ask("GET", f"{server_url}/*{name}*/_alias?expand_wildcards=all")
        if made:
            ask("DELETE", f"{server_url}/{','.join(made)}")


@pytest.fixture(scope="session")
def server_url():
    chosen = os.environ.get("GENREFACET_TEST_SERVER", "plain")
    return chosen.rstrip("/") if "://" in chosen else started_server(chosen)["url"]


@pytest.fixture(scope="session")
def secure_server():
    """Its `url`, the `ca` that signed its certificate, and a superuser's `user` and `password`."""
    return started_server("secure")


@pytest.fixture
def server_location(server_url):
    """A name on the server where no index is yet."""
    with fresh_name(server_url) as name:
        yield Location(f"{server_url}/{name}")


@pytest.fixture(params=["embedded", "server"])
def location(request, tmp_path_factory):
    """Where no index is yet, once for each kind of store."""
    yield from _fresh_location(request, tmp_path_factory)


@pytest.fixture
def new_store(location):
    """An index without pages, once for each kind of store."""
    with open_store(location, create=True) as store:
        yield store


@pytest.fixture(scope="module", params=["embedded", "server"])
def module_location(request, tmp_path_factory):
    """As `location`, for an index that the tests of one module share."""
    yield from _fresh_location(request, tmp_path_factory)


def _fresh_location(request, tmp_path_factory):
    if request.param == "embedded":
        yield Location(str(tmp_path_factory.mktemp("store") / "index"))
    else:
        server_url = request.getfixturevalue("server_url")
        with fresh_name(server_url) as name:
            yield Location(f"{server_url}/{name}")


@cache
def _script():
    return runpy.run_path(str(ROOT / "scripts" / "servers.py"))
