"""The one server that the proxy talks to, over connections that it keeps alive."""

import asyncio
import os
import re
import ssl
from collections.abc import AsyncIterator
from contextlib import suppress
from urllib.parse import quote

from ...indexer.core.errors import InputError
from ...indexer.elastic.transport import trust_in
from .messages import Reply, Request, end_to_end
from .upstream_connection import UpstreamConnection, UpstreamError

_URL = re.compile(
    r"(?P<scheme>https?)://(?P<authority>(?P<host>\[[0-9a-f:.]+\]|[\w.-]+)(?::(?P<port>\d{1,5}))?)"
    r"(?P<prefix>/[^?#]*)?",
    re.IGNORECASE | re.ASCII,
)
_CONNECT_SECONDS = 10
_IDLE_SECONDS = 30  # less than load balancers allow, so that we close first
_MOST_IDLE = 128
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


class Upstream:
    def __init__(self, url: str, ca_cert: str | None = None) -> None:
        if "@" in url:
            raise InputError(
                "--upstream holds credentials, which every caller would then share. "
                "Take them out: the proxy forwards each caller's own."
            )
        parts = _URL.fullmatch(url.strip())
        if not parts or int(parts["port"] or 0) > 65535:
            raise InputError("--upstream is not a valid URL. Write it as http(s)://host:port.")
        secure = parts["scheme"].lower() == "https"
        if ca_cert and not secure:
            raise InputError("--ca-cert is of no use without TLS. Start --upstream with https://.")
        self.url = url.strip().rstrip("/")
        self._address = parts["host"].strip("[]"), int(parts["port"] or (443 if secure else 80))
        self._host_line = f" HTTP/1.1\r\nhost: {parts['authority']}\r\n".encode()
        self._prefix = quote((parts["prefix"] or "").rstrip("/"), safe="/%").encode()
        self._trust = trust_in(ca_cert) if secure else None
        self._idle: list[UpstreamConnection] = []

    async def ask(self, request: Request) -> Reply:
        """The whole answer to a request that only reads."""
        connection = await self.send(request, repeatable=True)
        try:
            pieces = [await connection.read()]
            while not connection.complete:
                pieces.append(await connection.read())
            return Reply(connection.status, end_to_end(connection.headers), b"".join(pieces))
        finally:
            self.release(connection)

    async def send(
        self,
        request: Request,
        rest: AsyncIterator[bytes] | None = None,
        *,
        repeatable: bool = False,
    ) -> UpstreamConnection:
        """A connection on which the answer's head has come. Read the body, then `release` it.

        `rest` is what follows `request.body`. A request that may write is never sent twice.
        """
        if connection := self._kept():
            try:
                return await self._exchange(connection, request, rest)
            except UpstreamError:  # the server may have closed it just as we took it
                if rest or not (repeatable or request.method in _SAFE_METHODS):
                    raise
        return await self._exchange(await self._connect(), request, rest)

    def release(self, connection: UpstreamConnection) -> None:
        if not connection.reusable or len(self._idle) >= _MOST_IDLE:
            return connection.close()
        loop = asyncio.get_running_loop()
        connection.expiry = loop.call_later(_IDLE_SECONDS, self._expire, connection)
        return self._idle.append(connection)

    def close(self) -> None:
        while connection := self._kept():
            connection.close()

    def _expire(self, connection: UpstreamConnection) -> None:
        self._idle.remove(connection)
        connection.close()

    def _kept(self) -> UpstreamConnection | None:
        while self._idle:
            connection = self._idle.pop()
            if connection.expiry:
                connection.expiry.cancel()
            if not connection.closed:
                return connection
        return None

    async def _connect(self) -> UpstreamConnection:
        """Both asyncio and uvloop set TCP_NODELAY."""
        loop = asyncio.get_running_loop()
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                _, made = await loop.create_connection(
                    UpstreamConnection, *self._address, ssl=self._trust
                )
        except ssl.SSLCertVerificationError as error:
            cause = f"its certificate is not trusted ({error.verify_message}); see --ca-cert"
            raise UpstreamError(cause) from None
        except (OSError, UnicodeError) as error:
            raise UpstreamError(_cause(error)) from None
        return made

    async def _exchange(
        self, connection: UpstreamConnection, request: Request, rest: AsyncIterator[bytes] | None
    ) -> UpstreamConnection:
        connection.expect(head_only=request.method == "HEAD")
        head, chunked = self._head(request, whole=rest is None)
        upload = None
        try:
            await connection.write(head + (_chunk(request.body) if chunked else request.body))
            # Beside the reading, since a server may refuse a request before it has all of it.
            if rest:
                upload = asyncio.create_task(_upload(connection, rest, chunked))
            await connection.read_head()
        except BaseException:
            connection.close()
            raise
        finally:
            if upload and upload.cancel():
                connection.keep_alive = False
        return connection

    def _head(self, request: Request, *, whole: bool) -> tuple[bytes, bool]:
        """The request's head, and whether its body goes in chunks."""
        target = request.path + b"?" + request.query if request.query else request.path
        lines = [request.method.encode(), b" ", self._prefix, target, self._host_line]
        length = None
        for name, value in end_to_end(request.headers):
            if name == b"content-length":
                length = value
            elif name not in (b"host", b"expect"):
                lines += (name, b": ", value, b"\r\n")
        if whole and (request.body or length or request.method in ("POST", "PUT")):
            length = b"%d" % len(request.body)
        if length:
            lines += (b"content-length: ", length, b"\r\n")
        if chunked := not (whole or length):
            lines.append(b"transfer-encoding: chunked\r\n")
        return b"".join([*lines, b"\r\n"]), chunked


async def _upload(
    connection: UpstreamConnection, rest: AsyncIterator[bytes], chunked: bool
) -> None:
    with suppress(ConnectionError):
        async for piece in rest:
            await connection.write(_chunk(piece) if chunked else piece)
        if chunked:
            await connection.write(b"0\r\n\r\n")
        return
    connection.close()  # the caller left, and half a body must not look like a whole one


def _chunk(piece: bytes) -> bytes:
    return b"%x\r\n%b\r\n" % (len(piece), piece) if piece else b""


def _cause(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return f"no connection in {_CONNECT_SECONDS} seconds"
    if isinstance(error, ConnectionError) and error.errno:
        return os.strerror(error.errno).lower()
    return str(error) or "the connection failed"
