"""The proxy as an ASGI application: searches that ask for it are reranked, all else is relayed."""

import asyncio
import re
from collections.abc import AsyncIterator
from dataclasses import replace

from starlette.types import Receive, Scope, Send

from ...indexer.core.limits import MAX_BODY_BYTES
from .endpoints import Endpoints
from .messages import Reply, Request, end_to_end, error_reply, without
from .proxy_settings import ProxySettings
from .upstream import Upstream
from .upstream_connection import UpstreamError

# Not /_scripts/_search or /site/_doc/_search, where _search is somebody's id.
_SEARCH = re.compile(rb"(?:/(?:_all|[^_/][^/]*))?/_(m?)search/?")
_SECONDS_UNWATCHED = 1.0


class Proxy:
    def __init__(self, upstream: Upstream, settings: ProxySettings) -> None:
        self._upstream = upstream
        self._endpoints = Endpoints(upstream, settings)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._live(receive, send)
        caller = _Caller(receive, send)
        request = Request(
            scope["method"], scope["raw_path"], scope["query_string"], scope["headers"]
        )
        try:
            await self._answer(request, caller)
        except UpstreamError as error:
            if not caller.answered:  # otherwise the server cuts the connection, as the upstream did
                reason = f"No answer from the upstream: {error}."
                await caller.reply(error_reply(502, "upstream_unavailable_exception", reason))
        except (ConnectionError, asyncio.CancelledError):
            if not caller.gone:
                raise
        finally:
            caller.stop_watching()
        return None

    async def _live(self, receive: Receive, send: Send) -> None:
        await receive()
        await send({"type": "lifespan.startup.complete"})
        await receive()
        self._upstream.close()
        self._endpoints.close()
        await send({"type": "lifespan.shutdown.complete"})

    async def _answer(self, request: Request, caller: "_Caller") -> None:
        if not request.path.startswith(b"/"):
            reason = "The request's target must be a path."
            return await caller.reply(error_reply(400, "illegal_argument_exception", reason))
        search = request.method in ("GET", "POST") and _SEARCH.fullmatch(request.path)
        request = replace(request, body=await caller.read(MAX_BODY_BYTES if search else 0))
        if search and not caller.has_more:
            answer = self._endpoints.msearch if search[1] else self._endpoints.search
            if reply := await answer(request):
                return await caller.reply(reply)
        rest = caller.rest() if caller.has_more else None
        connection = await self._upstream.send(request, rest, repeatable=bool(search))
        try:
            await caller.start(connection.status, end_to_end(connection.headers))
            last = False
            while not last:
                piece = await connection.read()
                await caller.write(piece, last=(last := connection.complete))
        finally:
            self._upstream.release(connection)
        return None


class _Caller:
    """The caller's side of one exchange.

    A server stops a search whose connection closes, so a caller who leaves ends our work too.
    Watching takes a task, which only slow requests get.
    """

    def __init__(self, receive: Receive, send: Send) -> None:
        self.has_more = True
        self.answered = self.gone = False
        self._receive, self._send = receive, send
        self._task = asyncio.current_task()
        self._watch: asyncio.TimerHandle | asyncio.Task[None] | None = None

    async def read(self, enough: int) -> bytes:
        """The body, or its start if it is longer than `enough`."""
        body = bytearray(await self._piece())
        while self.has_more and len(body) < enough:
            body += await self._piece()
        return bytes(body)

    async def rest(self) -> AsyncIterator[bytes]:
        while self.has_more:
            yield await self._piece()

    async def start(self, status: int, headers: list[tuple[bytes, bytes]]) -> None:
        self.answered = True
        await self._send({"type": "http.response.start", "status": status, "headers": headers})

    async def write(self, piece: bytes, *, last: bool) -> None:
        await self._send({"type": "http.response.body", "body": piece, "more_body": not last})

    async def reply(self, reply: Reply) -> None:
        length = (b"content-length", b"%d" % len(reply.body))
        await self.start(reply.status, [*without(reply.headers, (b"content-length",)), length])
        await self.write(reply.body, last=True)

    def stop_watching(self) -> None:
        if self._watch:
            self._watch.cancel()

    async def _piece(self) -> bytes:
        message = await self._receive()
        if message["type"] == "http.disconnect":
            self.gone = True
            raise ConnectionResetError
        self.has_more = message.get("more_body", False)
        if not self.has_more:
            self._watch = asyncio.get_running_loop().call_later(_SECONDS_UNWATCHED, self._look_out)
        return message.get("body", b"")

    def _look_out(self) -> None:
        self._watch = asyncio.create_task(self._until_gone())

    async def _until_gone(self) -> None:
        while (await self._receive())["type"] != "http.disconnect":
            pass
        self.gone = True
        if self._task:
            self._task.cancel()
