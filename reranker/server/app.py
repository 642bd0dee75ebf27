"""The server: its routes, and the status that each kind of error gets."""

import logging
import socket
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Route
from starlette.types import Scope

from ...indexer.core.errors import GenrefacetError, InputError
from ...indexer.core.location import Location
from ...indexer.relabel.page_choice import UnknownPageError
from ...indexer.semantic.index_encoder import stored_encoder
from ...indexer.semantic.loading import load_cross_encoder
from ...indexer.stores.factory import open_store
from ...indexer.stores.protocol import Store
from ..admin.query_log import QueryLog
from .admin_routes import admin_routes
from .api_routes import api_routes
from .document_routes import document_routes
from .guards import BodyLimit, SearchTimeLimit, SecurityHeaders
from .json_messages import AdminBodiesAsJson, json_response
from .listener import server_for
from .monitoring import CONTENT_TYPE, Metrics, Monitor
from .page_routes import page_routes
from .schemas import Refusal
from .search_logging import logging_routes
from .served_index import ServedIndex
from .server_settings import ServerSettings

_log = logging.getLogger(__name__)
_REFUSALS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Refusal, "description": "A bad request"},
    503: {"model": Refusal, "description": "The index cannot be reached"},
}


def answer_requests(location: Location, settings: ServerSettings, listener: socket.socket) -> None:
    """The work of one process, until it is signalled."""
    with open_store(location) as store:
        if encoder := stored_encoder(store):  # now, so that no request waits for a model
            encoder.load()
        if settings.defaults.neural:
            load_cross_encoder(settings.defaults.cross_encoder)
        server_for(create_app(store, settings)).run([listener])


def create_app(store: Store, settings: ServerSettings | None = None) -> FastAPI:
    settings = settings or ServerSettings()
    query_log = QueryLog(store.shelf, settings.query_log_days) if settings.query_log_days else None
    index = ServedIndex(store, settings.defaults, query_log)
    app = FastAPI(
        title="genrefacet",
        summary="Search results grouped by genre.",
        version=version("genrefacet"),
        docs_url=None,  # FastAPI's viewers load from a CDN
        redoc_url=None,
        lifespan=index.caretaker.lifespan,
        generate_unique_id_function=lambda route: route.name,
    )
    app.include_router(api_routes(index, settings.link_template), responses=_REFUSALS)
    if query_log:
        app.include_router(logging_routes(store, query_log), responses=_REFUSALS)
    if settings.admin_token:
        admin = admin_routes(store, index, settings)
        admin.include_router(document_routes(store, index.caretaker.editor))
        app.include_router(admin, responses=_REFUSALS)
        app.add_middleware(AdminBodiesAsJson)
    app.include_router(page_routes(index, settings), include_in_schema=False)
    # Any site may load the search box's modules. Whether it may search is settled below.
    static = StaticFiles(directory=Path(__file__).parent / "static")
    app.mount("/static", CORSMiddleware(static, allow_origins=["*"]))
    for kind in (GenrefacetError, OSError, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(BodyLimit, limit=settings.max_body_bytes)
    app.add_middleware(SearchTimeLimit, seconds=settings.search_seconds)
    if origins := settings.allowed_origins:
        # Authorization is not among the allowed headers, so no other site reaches the admin routes.
        app.add_middleware(CORSMiddleware, allow_origins=origins, allow_methods=["GET", "POST"])
    app.add_middleware(SecurityHeaders, thumbnails=settings.thumbnails)
    metrics = Metrics(index.sound_pages)
    app.add_route("/metrics", lambda _: Response(metrics.text(), media_type=CONTENT_TYPE))
    app.add_middleware(Monitor, metrics=metrics, route_of=_route_of, log=settings.access_log)
    return app


def _route_of(scope: Scope) -> str:
    """A path that was routed and has no parameter is one of a few."""
    is_fixed = isinstance(scope.get("route"), Route) and not scope.get("path_params")
    return scope["path"] if is_fixed else "other"


async def _refuse(_: Request, error: Exception) -> Response:
    status, reason = _status_and_reason(error)
    response = json_response({"error": reason}, status)
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    return response


def _status_and_reason(error: Exception) -> tuple[int, str]:
    match error:
        case HTTPException(status_code=404):
            return 404, "There is no such route. /openapi.json lists those that there are."
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            first = error.errors()[0]
            if first["type"] == "json_invalid":
                cause = first["ctx"]["error"]
                return 400, f"The body is not valid JSON: {cause}. Send a JSON object."
            return 400, f"{'.'.join(map(str, first['loc']))}: {first['msg']}."
        case UnknownPageError():
            return 404, str(error)
        case InputError() | ClientDisconnect():
            return 400, str(error)
        case _:
            _log.warning("%s", error)
            return 503, str(error)
