import json
from contextlib import closing
from http.client import HTTPConnection
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

HITS = [{"url": "http://a.example/", "title": "Flu report", "genre": "news"}]


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(("size", "status"), [(100_000, 200), (100_001, 413), (3_000_000, 413)])
def test_the_body_limit(client, chunked, size, status):
    body = json.dumps({"query": "flu", "hits": HITS}).encode().ljust(size)
    response = client.post("/api/rerank", content=iter([body[:9], body[9:]]) if chunked else body)
    assert response.status_code == status
    assert ("--max-body-mb" in response.text) == (status == 413)


def test_a_client_that_sends_all_before_it_reads_still_learns_the_limit(client):
    for path, body, status in [
        ("/api/rerank", b" " * 20_000_000, 413),
        ("/api/search?q=" + "a" * 300_000, None, 400),
    ]:
        with pytest.raises(HTTPError) as refused:
            urlopen(f"{client.base_url}{path}", body, timeout=60)
        assert refused.value.code == status
        assert "--max-" in json.load(refused.value)["error"]


def test_a_body_declared_too_large_is_refused_before_it_is_sent(client):
    with closing(HTTPConnection(client.base_url.host, client.base_url.port, 5)) as connection:
        connection.request("POST", "/api/rerank", headers={"Content-Length": str(10**12)})
        assert "limit" in json.load(connection.getresponse())["error"]
