"""The HTTP server under the proxy: uvicorn with its parser in C, and no headers of its own."""

import asyncio
import gc
import socket
from typing import Any

import httptools
import uvicorn
from starlette.responses import Response
from starlette.types import Receive, Scope, Send
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from ..server.listener import server_for
from ..server.monitoring import CONTENT_TYPE, Metrics, Monitor
from .proxy_settings import ProxySettings
from .relay import Proxy
from .upstream import Upstream

_METRICS_PATH = "/_genrefacet/metrics"  # no index's name can start with an underscore


class _UpgradeDecliner(HttpToolsProtocol):
    """Declines an offer to upgrade, as Elasticsearch does.

    Java's HTTP client offers h2c with every request. The parser stops at the end of such a head,
    and uvicorn would drop the body. So the request is parsed again, without the offer.
    """

    def connection_made(self, transport: asyncio.Transport) -> None:
        super().connection_made(transport)
        self._start_parser()

    def on_headers_complete(self) -> None:
        if not self.offers_upgrade():
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        if not self.offers_upgrade():
            super().on_message_complete()

    def offers_upgrade(self) -> bool:
        return self.parser.should_upgrade() and any(name == b"upgrade" for name, _ in self.headers)

    def parse_without_offer(self, rest: bytes) -> None:
        lines = [b"%b %b HTTP/1.1" % (self.parser.get_method(), self.url)]
        lines += [b"%b: %b" % pair for pair in self.headers if pair[0] != b"upgrade"]
        self._start_parser()
        self.parser.feed_data(b"\r\n".join([*lines, b"", rest]))

    def _start_parser(self) -> None:
        self.parser = _RequestParser(self)
        # As uvicorn has it: a request is answered though bytes follow its "Connection: close".
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)


class _RequestParser(httptools.HttpRequestParser):
    def __init__(self, protocol: Any) -> None:
        super().__init__(protocol)
        self._protocol = protocol

    def feed_data(self, data: Any) -> None:
        try:
            super().feed_data(data)
        except httptools.HttpParserUpgrade as stop:
            if not self._protocol.offers_upgrade():  # CONNECT stops the parser too
                raise
            self._protocol.parse_without_offer(data[stop.args[0] :])


def proxy_server(proxy: Proxy, *, access_log: bool = False) -> uvicorn.Server:
    """Start it with `run([listener])`."""
    metrics = Metrics()

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        is_ours = scope.get("path") == _METRICS_PATH
        app = Response(metrics.text(), media_type=CONTENT_TYPE) if is_ours else proxy
        await app(scope, receive, send)

    monitored = Monitor(answer, metrics, _route_of, access_log)
    return server_for(
        monitored, http=_UpgradeDecliner, ws="none", date_header=False, proxy_headers=False
    )


def relay_requests(
    url: str, ca_cert: str | None, settings: ProxySettings, access_log: bool, port: socket.socket
) -> None:
    """The work of one process, until it is signalled."""
    server = proxy_server(Proxy(Upstream(url, ca_cert), settings), access_log=access_log)
    gc.freeze()  # no request should wait for a walk over the dictionary and the modules
    server.run([port])


def _route_of(scope: Scope) -> str:
    last = scope["path"].rstrip("/").rpartition("/")[2]
    return last if last in ("_search", "_msearch") else "other"
