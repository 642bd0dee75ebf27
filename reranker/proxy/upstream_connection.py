"""One HTTP/1.1 connection to the upstream, with flow control in both directions.

Not a client library: those normalise the target, add headers of their own, and take longer over a
request than the server does.
"""

import asyncio

import httptools

_HIGH_WATER = 256 * 1024


class UpstreamError(Exception):
    """The upstream cannot be reached, or broke off."""


class UpstreamConnection(asyncio.Protocol):
    transport: asyncio.Transport

    def __init__(self) -> None:
        self.closed = False
        self.expiry: asyncio.TimerHandle | None = None
        self._readable = asyncio.Event()
        self._writable = asyncio.Event()
        self._writable.set()
        self.expect(head_only=False)
        self.complete = True

    def expect(self, *, head_only: bool) -> None:
        """Get ready for the answer to a new request."""
        self.status = 0
        self.headers: list[tuple[bytes, bytes]] = []
        self.complete = self.keep_alive = False
        self._head_only = head_only
        self._chunks: list[bytes] = []
        self._buffered = 0
        self._parser = httptools.HttpResponseParser(self)  # pyright: ignore[reportArgumentType]

    @property
    def reusable(self) -> bool:
        """Reading may be paused while some of an answer is unread, and would never go on."""
        return self.complete and self.keep_alive and not (self.closed or self._chunks)

    async def write(self, data: bytes) -> None:
        await self._writable.wait()
        if not self.closed:
            self.transport.write(data)

    async def read_head(self) -> None:
        while not self.status:
            await self._more()

    async def read(self) -> bytes:
        """What has come of the body. It is the last piece if `complete` is then set."""
        while not (self._chunks or self.complete):
            await self._more()
        if self._buffered > _HIGH_WATER and not self.closed:
            self.transport.resume_reading()
        piece, self._chunks, self._buffered = b"".join(self._chunks), [], 0
        return piece

    def close(self) -> None:
        self.closed = True
        self.transport.abort()

    async def _more(self) -> None:
        if self.closed:
            raise UpstreamError("it closed the connection, or does not speak HTTP")
        self._readable.clear()
        await self._readable.wait()

    # What asyncio calls.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = transport  # pyright: ignore[reportAttributeAccessIssue]

    def data_received(self, data: bytes) -> None:
        try:
            self._parser.feed_data(data)
        except (httptools.HttpParserError, httptools.HttpParserUpgrade):
            self.close()
        if self._buffered > _HIGH_WATER and not self.closed:
            self.transport.pause_reading()
        self._readable.set()

    def eof_received(self) -> None:
        framed = any(name in (b"content-length", b"transfer-encoding") for name, _ in self.headers)
        self.complete |= bool(self.status) and not framed
        self.closed = True

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed = True
        self._readable.set()
        self._writable.set()

    def pause_writing(self) -> None:
        self._writable.clear()

    def resume_writing(self) -> None:
        self._writable.set()

    # What the parser calls.

    def on_message_begin(self) -> None:
        self._refuse_the_unasked()
        self.headers = []

    def on_header(self, name: bytes, value: bytes) -> None:
        if not self.status:  # otherwise a trailer
            self.headers.append((name.lower(), value))

    def on_headers_complete(self) -> None:
        if (status := self._parser.get_status_code()) >= 200:
            self.status, self.keep_alive = status, self._parser.should_keep_alive()
            self.complete = self._head_only

    def on_body(self, body: bytes) -> None:
        self._refuse_the_unasked()
        self._chunks.append(body)
        self._buffered += len(body)

    def on_message_complete(self) -> None:
        self.complete = bool(self.status)

    def _refuse_the_unasked(self) -> None:
        """Bytes after an answer must never become the next caller's answer."""
        if self.complete:
            raise UpstreamError("it sent more than was asked for")
