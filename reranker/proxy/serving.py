"""The HTTP server under the proxy: uvicorn with its parser in C, and no headers of its own."""

import sys

import httptools
import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from ..server.listener import server_for
from .app import Proxy


class _Protocol(HttpToolsProtocol):
    """Declines an offer to upgrade, as Elasticsearch does.

    Java's HTTP client offers h2c with every request, and uvicorn would drop the body of each.
    """

    def data_received(self, data: bytes) -> None:
        self._latest = data
        super().data_received(data)

    def _should_upgrade(self) -> bool:
        return any(name == b"upgrade" for name, _ in self.headers)

    def handle_websocket_upgrade(self) -> None:
        stopped = sys.exception()
        assert isinstance(stopped, httptools.HttpParserUpgrade)
        lines = [b"%b %b HTTP/1.1" % (self.parser.get_method(), self.url)]
        lines += [b"%b: %b" % pair for pair in self.headers if pair[0] != b"upgrade"]
        self.parser = httptools.HttpRequestParser(self)  # pyright: ignore[reportArgumentType]
        self.data_received(b"\r\n".join([*lines, b"", self._latest[stopped.args[0] :]]))


def proxy_server(proxy: Proxy) -> uvicorn.Server:
    """Start it with `run([listener])`."""
    return server_for(proxy, http=_Protocol, ws="none", date_header=False, proxy_headers=False)
