"""Two users of one proxy, on a server with TLS and passwords."""

import base64
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.elastic.connection import Connection
from support.proxying import asking, ids, page, proxying, send

PASSWORD = "only-for-this-test"


@pytest.fixture(scope="module")
def tenants(secure_server):
    """Two names. Each is an index, and the one user who may read it."""
    names = [f"test-{uuid.uuid4().hex[:12]}" for _ in range(2)]
    credentials = secure_server["user"], secure_server["password"]
    location = Location(f"{secure_server['url']}/any", *credentials, ca_cert=secure_server["ca"])
    with closing(Connection(location)) as admin:
        for name, number in zip(names, (0, 30), strict=True):
            role = {"indices": [{"names": [name], "privileges": ["read"]}]}
            admin.request("PUT", ["_security", "role", name], role)
            admin.request(
                "PUT", ["_security", "user", name], {"password": PASSWORD, "roles": [name]}
            )
            admin.request("PUT", [name, "_doc", "1"], page(number), params={"refresh": "true"})
        yield names
        for name in names:
            for path in ([name], ["_security", "user", name], ["_security", "role", name]):
                admin.request("DELETE", path)


@pytest.fixture(scope="module")
def secure_proxy(secure_server):
    with proxying(secure_server["url"], secure_server["ca"]) as address:
        yield address


def signed(user):
    return {"Authorization": f"Basic {base64.b64encode(f'{user}:{PASSWORD}'.encode()).decode()}"}


def test_the_same_request_gives_each_user_their_own_results(secure_proxy, tenants):
    def seen(user):
        answer = send(secure_proxy, "POST", "/test-*/_search", asking(), signed(user)).json
        [group] = answer["genrefacet"]["groups"]
        return ids(answer), answer["hits"]["hits"][0]["_index"], group["genre"], group["count"]

    expected = [(["1"], tenants[0], "news", 1), (["1"], tenants[1], "shop", 1)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(seen, tenants * 6)) == expected * 6


@pytest.mark.parametrize("body", [None, asking()], ids=["relayed", "reranked"])
def test_no_caller_gains_from_the_one_before(secure_proxy, tenants, body):
    target = f"/{tenants[0]}/_search"
    assert send(secure_proxy, "POST", target, body, signed(tenants[0])).status == 200
    assert send(secure_proxy, "POST", target, body, signed(tenants[1])).status == 403
    nobody = send(secure_proxy, "POST", target, body)
    assert nobody.status == 401
    assert "www-authenticate" in nobody.headers


def test_an_unknown_certificate_is_not_trusted(secure_server):
    with proxying(secure_server["url"]) as proxy:
        answer = send(proxy, "GET", "/")
    assert answer.status == 502
    assert "--ca-cert" in answer.json["error"]["reason"]
