"""Passing requests through: to the real server, and to a socket that shows every byte."""

import asyncio
import gzip
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from urllib.parse import urlsplit

import pytest

from genrefacet.indexer.core.errors import InputError
from genrefacet.reranker.proxy.messages import Request
from genrefacet.reranker.proxy.upstream import Upstream
from support.proxying import OTTER, asking, proxying, send

OK = b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok"


class Wire:
    """A proxy, with the test at both of its ends."""

    def __init__(self, stack):
        self._stack = stack
        self.listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.listener.settimeout(60)
        self.host = b"127.0.0.1:%d" % self.listener.getsockname()[1]
        self.address = stack.enter_context(proxying(f"http://{self.host.decode()}"))

    def call(self, data):
        port = urlsplit(self.address).port
        caller = self._stack.enter_context(socket.create_connection(("127.0.0.1", port), 60))
        caller.sendall(data)
        return caller

    def accept(self):
        upstream = self._stack.enter_context(self.listener.accept()[0])
        upstream.settimeout(60)
        return upstream


def until(end, connection):
    """What comes up to `end`, or up to the close."""
    data = b""
    while not (end and data.endswith(end)) and (piece := connection.recv(1 << 16)):
        data += piece
    return data


@pytest.fixture
def wire():
    with ExitStack() as stack:
        yield Wire(stack)


@pytest.mark.parametrize(
    ("method", "target", "body", "headers"),
    [
        ("GET", "/", None, {}),
        ("GET", "/INDEX/_doc/1?pretty", None, {"X-Opaque-Id": "mine"}),
        ("GET", "/INDEX/_doc/_search", None, {}),
        ("GET", "/INDEX/_doc/a%2Fb%20%E7%A6%BD", None, {}),
        ("GET", "/INDEX/_doc/1", None, {"Accept-Encoding": "gzip"}),
        (
            "GET",
            "/INDEX/_doc/1",
            None,
            {"Accept": "application/vnd.elasticsearch+json; compatible-with=8"},
        ),
        ("GET", "/INDEX/_search?filter_path=hits", {"query": OTTER}, {}),
        ("POST", "/INDEX/_count", gzip.compress(b"{}", mtime=0), {"Content-Encoding": "gzip"}),
        ("POST", "/INDEX/_search", b'{"genrefacet', {}),
        ("HEAD", "/INDEX", None, {}),
        ("HEAD", "/no-such-index", None, {}),
        ("PATCH", "/INDEX", None, {}),
        (
            "OPTIONS",
            "/INDEX/_search",
            None,
            {"Origin": "http://a.example", "Access-Control-Request-Method": "POST"},
        ),
    ],
)
def test_the_answer_is_the_servers_own(proxy, server_url, indexes, method, target, body, headers):
    request = (method, target.replace("INDEX", indexes["enriched"]), body, headers)
    through, straight = send(proxy, *request), send(server_url, *request)
    for answer in (through, straight):
        answer.headers.pop("transfer-encoding", None)
    assert through == straight


def test_a_large_body_goes_up_and_comes_down(proxy, server_location):
    index = server_location.index.rpartition("/")[2]
    send(proxy, "PUT", f"/{index}", {"mappings": {"dynamic": False}})
    source = b'{"text":"%b"}' % (b"otter " * 700_000)
    pieces = (source[at : at + 100_000] for at in range(0, len(source), 100_000))
    assert send(proxy, "PUT", f"/{index}/_doc/1", pieces).status == 201
    assert send(proxy, "GET", f"/{index}/_source/1").content == source


def test_only_hop_by_hop_headers_change_and_both_bodies_stream(wire):
    caller = wire.call(
        b"PUT /a//b/../%2e%2F?x=%zz&y=a+b&y HTTP/1.1\r\nHost: a\r\nAuthorization: Basic eDp5\r\n"
        b"Connection: x-hop\r\nX-Hop: 1\r\nTE: trailers\r\nProxy-Authorization: secret\r\n"
        b"X-Twice: 1\r\nX-Twice: 2\r\nContent-Length: 10\r\n\r\nfirst"
    )
    upstream = wire.accept()
    assert until(b"first", upstream) == (
        b"PUT /a//b/../%2e%2F?x=%zz&y=a+b&y HTTP/1.1\r\nhost: " + wire.host + b"\r\n"
        b"authorization: Basic eDp5\r\nx-twice: 1\r\nx-twice: 2\r\ncontent-length: 10\r\n\r\nfirst"
    )
    caller.sendall(b"later")
    assert until(b"later", upstream) == b"later"
    upstream.sendall(
        b"HTTP/1.1 302 Found\r\nLocation: /elsewhere\r\nSet-Cookie: a=1\r\nSet-Cookie: b=2\r\n"
        b"Keep-Alive: timeout=5\r\nAccess-Control-Allow-Origin: *\r\nContent-Length: 6\r\n\r\none"
    )
    assert until(b"one", caller) == (
        b"HTTP/1.1 302 Found\r\nlocation: /elsewhere\r\nset-cookie: a=1\r\nset-cookie: b=2\r\n"
        b"access-control-allow-origin: *\r\ncontent-length: 6\r\n\r\none"
    )
    upstream.sendall(b"two")
    assert until(b"two", caller) == b"two"
    # The next caller gets the same connection, and nothing of the first one's.
    wire.call(b"GET / HTTP/1.1\r\nHost: front\r\n\r\n")
    assert until(b"\r\n\r\n", upstream) == b"GET / HTTP/1.1\r\nhost: " + wire.host + b"\r\n\r\n"
    upstream.sendall(OK)


def test_a_target_cannot_choose_the_host(wire):
    with socket.create_server(("127.0.0.1", 0)) as other:
        host = b"127.0.0.1:%d" % other.getsockname()[1]
        for target, passed in ((b"http://%b/x", b"/x"), (b"//%b/x", b"//%b/x" % host)):
            caller = wire.call(b"GET %b HTTP/1.1\r\nHost: %b\r\n\r\n" % (target % host, host))
            upstream = wire.accept()
            head = until(b"\r\n\r\n", upstream)
            assert head == b"GET %b HTTP/1.1\r\nhost: %b\r\n\r\n" % (passed, wire.host)
            upstream.sendall(OK.replace(b"OK", b"OK\r\nconnection: close"))
            assert until(b"ok", caller).endswith(b"ok")
        for line in (b"CONNECT " + host, b"GET @" + host, b"OPTIONS *"):
            caller = wire.call(line + b" HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n")
            assert until(None, caller).startswith(b"HTTP/1.1 400")
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()


def test_an_offer_to_upgrade_does_not_cost_the_body(proxy, indexes):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAEA"}
    body = {"query": {"match": {"body": "diary"}}}
    assert send(proxy, "POST", f"/{indexes['plain']}/_count", body, offer).json["count"] == 5


def test_a_refusal_comes_before_the_whole_body_is_sent(wire):
    caller = wire.call(b"POST /_bulk HTTP/1.1\r\nHost: a\r\nContent-Length: 999999\r\n\r\nstart")
    upstream = wire.accept()
    until(b"start", upstream)
    upstream.sendall(OK.replace(b"200 OK", b"413 Too Large"))
    assert until(b"ok", caller).startswith(b"HTTP/1.1 413")
    assert until(None, upstream) == b""


@pytest.mark.parametrize(
    "request_",
    [
        b"POST /_search HTTP/1.1\r\nHost: a\r\nContent-Length: 3\r\n\r\nend",
        b"POST /_bulk HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nend\r\n",
    ],
    ids=["waiting", "sending"],
)
def test_a_caller_who_leaves_takes_the_request_along(wire, request_):
    caller, upstream = wire.call(request_), wire.accept()
    until(request_[-3:], upstream)
    caller.close()
    assert until(None, upstream) == b""


def test_an_answer_that_breaks_off_does_not_look_whole(wire):
    caller, upstream = wire.call(b"GET / HTTP/1.1\r\nHost: a\r\n\r\n"), wire.accept()
    until(b"\r\n\r\n", upstream)
    upstream.sendall(b"HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n4\r\nhalf\r\n")
    upstream.close()
    assert until(None, caller).endswith(b"half\r\n")


def test_bytes_after_an_answer_reach_no_later_caller(wire):
    caller, upstream = wire.call(b"GET / HTTP/1.1\r\nHost: a\r\n\r\n"), wire.accept()
    until(b"\r\n\r\n", upstream)
    upstream.sendall(OK + OK.replace(b"ok", b"no"))
    assert until(b"ok", caller) == OK
    assert until(None, upstream) == b""


@pytest.mark.parametrize(("method", "status"), [("GET", 200), ("POST", 502)])
def test_only_a_read_is_sent_again_when_a_kept_connection_dies(wire, method, status):
    caller, upstream = wire.call(b"GET / HTTP/1.1\r\nHost: a\r\n\r\n"), wire.accept()
    until(b"\r\n\r\n", upstream)
    upstream.sendall(OK)
    until(b"ok", caller)
    with ThreadPoolExecutor() as threads:
        answer = threads.submit(send, wire.address, method, "/site/_doc")
        until(b"\r\n\r\n", upstream)
        upstream.close()
        if status == 200:
            until(b"\r\n\r\n", again := wire.accept())
            again.sendall(OK)
        assert answer.result().status == status


def test_an_answer_left_unread_does_not_stall_the_next_caller():
    size = 256 * 1024 + 1  # its last byte makes the proxy pause reading

    async def serve(reader, writer):
        with closing(writer), suppress(asyncio.IncompleteReadError, ConnectionError):
            while await reader.readuntil(b"\r\n\r\n"):
                writer.write(b"HTTP/1.1 200 OK\r\ncontent-length: %d\r\n\r\n" % size + bytes(size))

    async def second_answer():
        async with asyncio.timeout(20), await asyncio.start_server(serve, "127.0.0.1", 0) as server:
            url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            with closing(Upstream(url)) as upstream:
                request = Request("GET", b"/", b"", [])
                abandoned = await upstream.send(request)
                while not abandoned.complete:
                    await asyncio.sleep(0.01)
                upstream.release(abandoned)
                return await upstream.ask(request)

    assert len(asyncio.run(second_answer()).body) == size


def test_an_upstream_that_is_down():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with proxying(f"http://127.0.0.1:{deaf.getsockname()[1]}") as proxy:
            for answer in (send(proxy, "GET", "/"), send(proxy, "POST", "/_search", asking())):
                assert answer.status == answer.json["status"] == 502
                assert "connection refused" in answer.json["error"]["root_cause"][0]["reason"]


@pytest.mark.parametrize(
    ("url", "told"),
    [
        ("http://admin:secret@127.0.0.1:1", "credentials"),
        ("127.0.0.1:1", "http"),
        ("http://127.0.0.1:99999", "not a valid URL"),
        ("http://127.0.0.1:1/?key=secret", "not a valid URL"),
    ],
)
def test_a_bad_upstream_is_refused_without_repeating_it(url, told):
    with pytest.raises(InputError, match=told) as refused:
        Upstream(url)
    assert "secret" not in str(refused.value)
