"""Reading the requests of the JSON routes, and writing their answers."""

import json
from typing import Any

import orjson
from fastapi import Request, Response
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send

from ...indexer.core.errors import InputError
from ..query.options import by_name


def json_response(value: Any, status: int = 200) -> Response:
    try:
        content = orjson.dumps(value)
    except orjson.JSONEncodeError:  # a caller's own huge number, lone surrogate or deep nesting
        content = json.dumps(value).encode()
    return Response(content, status, media_type="application/json")


def asked_in(request: Request, remedy: str) -> tuple[str, dict[str, str | list[str]]]:
    """The query, and the URL's other parameters."""
    given = by_name(request.query_params.multi_items())
    query = given.pop("q", None)
    if not isinstance(query, str):
        raise InputError(f"The query is missing. Add {remedy}.")
    return query, given


def json_object(body: bytes, example: str) -> dict[str, Any]:
    try:
        # Not orjson, which would round a caller's integers of over 64 bits.
        value = json.loads(body, parse_constant=lambda _: None)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The body is not valid JSON: {error}. Send a JSON object.") from error
    if not isinstance(value, dict):
        raise InputError(f"The body is not a JSON object. Send {example}.")
    return value


class AdminBodiesAsJson:
    """`curl -d` calls its JSON a form. The token, and not this header, keeps other sites out."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and "/api/admin/" in scope["path"]:
            headers = MutableHeaders(scope=scope)
            if "authorization" in headers:  # or a fault of the body would hide the missing token
                headers["content-type"] = "application/json"
        await self._app(scope, receive, send)
