"""The web page, and the results in another site's search box. Both are drawn on the server."""

import json
import logging
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from ...indexer.core.errors import GenrefacetError, InputError
from ...indexer.core.schemes import GENRE, schemes
from ...indexer.core.templates import templates_beside
from ..present.results import marked_pieces
from .branding import Asset
from .links import link_to, readable_url
from .page_layout import genre_tabs, page_numbers, side_facets
from .page_search import search_for_page
from .page_state import PageState
from .search_logging import note_search
from .served_index import ServedIndex
from .server_settings import ServerSettings
from .wording import LANGUAGES, Wording, preferred_language

_HERE = Path(__file__).parent
_log = logging.getLogger(__name__)


def page_routes(index: ServedIndex, settings: ServerSettings) -> APIRouter:
    router, pages = APIRouter(), _Pages(index, settings)
    router.add_api_route("/", pages.search_page, methods=["GET", "HEAD"])
    router.add_api_route("/search-box", pages.search_box_results)
    if settings.admin_token:
        router.add_api_route("/review", pages.review_page)
        router.add_api_route("/admin", pages.console_page)
    _add_asset(router, "/logo", settings.branding.logo)
    _add_asset(router, "/site.css", settings.branding.stylesheet)
    return router


class _Pages:
    def __init__(self, index: ServedIndex, settings: ServerSettings) -> None:
        self._index = index
        self._templates = _templates(settings)

    def search_page(self, request: Request) -> HTMLResponse:
        state = _state_of(request)
        try:
            if state.without("ui").parameters or state.get("page"):
                return self._draw_results(request, "results.html")
            census = self._index.census(by_facet=True)
            hidden = self._index.tuning.current().hidden.get(GENRE, ())
            genres = {g: n for g, n in census.facets.get(GENRE, {}).items() if g not in hidden}
            tabs = genre_tabs(state, genres)
            return self._draw(request, "welcome.html", total=census.total, tabs=tabs)
        except (GenrefacetError, OSError) as error:
            return self._draw_trouble(request, "trouble.html", error)

    def search_box_results(self, request: Request) -> HTMLResponse:
        try:
            return self._draw_results(request, "box_results.html")
        except (GenrefacetError, OSError) as error:
            return self._draw_trouble(request, "box_trouble.html", error)

    def review_page(self, request: Request) -> HTMLResponse:
        given = request.query_params
        asked = {name: given[name] for name in ("facet", "label", "site", "q") if given.get(name)}
        return self._draw(request, "review.html", asked=asked, in_console=False)

    def console_page(self, request: Request) -> HTMLResponse:
        return self._draw(request, "console.html", in_console=True)

    def _draw_results(self, request: Request, name: str) -> HTMLResponse:
        state = _state_of(request)
        languages = f"{state.get('ui')},{request.headers.get('accept-language', '')}"
        search = search_for_page(self._index, state, languages)
        log = self._index.query_log if request.method == "GET" else None
        return self._draw(request, name, search=search, query_id=note_search(log, search.results))

    def _draw_trouble(self, request: Request, name: str, error: Exception) -> HTMLResponse:
        if isinstance(error, InputError):
            return self._draw(request, name, 400, reason=str(error))
        _log.warning("%s", error)  # the operator's business, not the visitor's
        return self._draw(request, name, 503, reason=None)

    def _draw(self, request: Request, name: str, status: int = 200, **context: Any) -> HTMLResponse:
        state = _state_of(request)
        language = state.get("ui")
        if language not in LANGUAGES:
            language = preferred_language(request.headers.get("accept-language", ""))
        template = self._templates.get_template(name)
        page = template.render(
            context, state=state, say=Wording(language, self._index.tuning.current())
        )
        return HTMLResponse(page, status, {"Vary": "Accept-Language"})


def _add_asset(router: APIRouter, path: str, asset: Asset | None) -> None:
    if asset:
        router.add_api_route(path, lambda: Response(asset.content, media_type=asset.media_type))


def _state_of(request: Request) -> PageState:
    return PageState.read(request.query_params.multi_items())


def _templates(settings: ServerSettings) -> jinja2.Environment:
    templates = templates_beside(__file__)
    shared: dict[str, Any] = {
        "admin": bool(settings.admin_token),
        "branding": settings.branding,
        "thumbnails": settings.thumbnails,
        "replay": settings.link_template is not None,
        "icons": json.loads((_HERE / "data" / "icons.json").read_text("utf-8")),
        "schemes": schemes(),
        "genre_tabs": genre_tabs,
        "link_to": partial(link_to, template=settings.link_template),
        "marked_pieces": marked_pieces,
        "page_numbers": page_numbers,
        "readable_url": readable_url,
        "side_facets": side_facets,
    }
    templates.globals.update(shared)
    templates.filters["number"] = "{:,}".format
    return templates
