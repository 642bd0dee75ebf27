"""What holds for every request: limits on its body and its time, and the security headers."""

import asyncio
import math
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...indexer.core.deadline import time_limit
from ...indexer.core.limits import MEGABYTE

_LINGER_SECONDS = 10


class BodyLimit:
    """Refuses a body as soon as its declared length, or what has come of it, passes the limit."""

    def __init__(self, app: ASGIApp, limit: int) -> None:
        self._app = app
        self._limit = limit

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        declared = int(Headers(scope=scope).get("content-length", 0))
        received, more_to_come = 0, True

        async def receive_within_limit() -> Message:
            nonlocal received, more_to_come
            self._check(declared)
            message = await receive()
            received += len(message.get("body", b""))
            more_to_come = message.get("more_body", False)
            self._check(received)
            return message

        async def send_and_linger(message: Message) -> None:
            last = message["type"] == "http.response.body" and not message.get("more_body")
            if last and more_to_come and max(declared, received) > self._limit:
                await send({**message, "more_body": True})
                await _discard_body(receive)
                message = {**message, "body": b""}
            await send(message)

        return await self._app(scope, receive_within_limit, send_and_linger)

    def _check(self, size: int) -> None:
        if size > self._limit:
            raise HTTPException(
                413,
                f"The request's body is over the limit of {self._limit / MEGABYTE:g} MB. "
                "Send less, or start the server with a higher --max-body-mb.",
            )


async def _discard_body(receive: Receive) -> None:
    """Many clients read no answer until they have sent all, and would see only a broken pipe."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_LINGER_SECONDS):
            while (await receive()).get("more_body"):
                pass


class SearchTimeLimit:
    """Counted from a request's arrival, so that waiting for a free thread is part of it."""

    def __init__(self, app: ASGIApp, seconds: float) -> None:
        self._app = app
        self._seconds = seconds

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        searching = scope.get("method") in ("GET", "HEAD") and "/api/admin/" not in scope["path"]
        with time_limit(self._seconds if searching else math.inf):
            await self._app(scope, receive, send)


class SecurityHeaders:
    """Lets a page run this server's own scripts and styles alone, in no frame."""

    def __init__(self, app: ASGIApp, thumbnails: bool) -> None:
        self._app = app
        images = "'self' http: https:" if thumbnails else "'self'"
        policy = (
            f"default-src 'none'; script-src 'self'; style-src 'self'; img-src {images}; "
            "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
        )
        self._headers = [
            (b"content-security-policy", policy.encode()),
            (b"x-content-type-options", b"nosniff"),
            (b"referrer-policy", b"no-referrer"),  # crawled sites need not learn the query
        ]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *self._headers]
            await send(message)

        await self._app(scope, receive, send_with_headers)
