"""The web page, drawn on the server."""

import json
import logging
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from ...indexer.core.errors import GenrefacetError, InputError
from ...indexer.core.schemes import GENRE, schemes
from ...indexer.core.templates import templates_beside
from ..present.results import marked_pieces
from ..query.options import PAGE_SIZE, SearchOptions, by_name
from .links import link_to, readable_url
from .page_layout import genre_tabs, paired, side_facets
from .page_state import PageState
from .served_index import ServedIndex
from .server_settings import ServerSettings
from .wording import LANGUAGES, Wording, preferred_language

_HERE = Path(__file__).parent
_log = logging.getLogger(__name__)


def page_routes(index: ServedIndex, settings: ServerSettings) -> APIRouter:
    router = APIRouter()
    templates = _templates(settings)

    def draw(request: Request, name: str, status: int = 200, **context: Any) -> HTMLResponse:
        state = _state_of(request)
        language = state.get("ui")
        if language not in LANGUAGES:
            language = preferred_language(request.headers.get("accept-language", ""))
        page = templates.get_template(name).render(context, state=state, say=Wording(language))
        return HTMLResponse(page, status, {"Vary": "Accept-Language"})

    @router.api_route("/", methods=["GET", "HEAD"])
    def search_page(request: Request) -> HTMLResponse:
        state = _state_of(request)
        try:
            if state.without("ui").parameters or state.get("page"):
                languages = f"{state.get('ui')},{request.headers.get('accept-language', '')}"
                return draw(request, "results.html", **_results(index, state, languages))
            census = index.census(by_facet=True)
            tabs = genre_tabs(state, census.facets.get(GENRE, {}))
            return draw(request, "welcome.html", total=census.total, tabs=tabs)
        except InputError as error:
            return draw(request, "trouble.html", 400, reason=str(error))
        except (GenrefacetError, OSError) as error:
            _log.warning("%s", error)  # the operator's business, not the visitor's
            return draw(request, "trouble.html", 503, reason=None)

    if settings.admin_token:

        @router.get("/review")
        def review_page(request: Request) -> HTMLResponse:
            return draw(request, "review.html", facet=request.query_params.get("facet", GENRE))

    return router


def _state_of(request: Request) -> PageState:
    return PageState.read(request.query_params.multi_items())


def _results(index: ServedIndex, state: PageState, languages: str) -> dict[str, Any]:
    query, options = state.get("q"), _options(index, state, languages)
    results = all_genres = index.search(query, options)
    genres = options.filters.labels.get(GENRE, ())
    if state.get(GENRE):  # the other tabs keep their counts
        wider = _options(index, state.without(GENRE))
        all_genres = index.search(query, replace(wider, view="flat", size=1, collapse=False))
    return {
        "results": results,
        "options": options,
        "total": all_genres.total,
        "tabs": genre_tabs(state, all_genres.facets.get(GENRE, {}), genres),
        "facets": side_facets(state, results),
        "paired": paired([group for group in results.groups if group.hits]),
    }


def _options(index: ServedIndex, state: PageState, languages: str = "") -> SearchOptions:
    given = by_name(pair for pair in state.parameters if pair[0] not in ("q", "ui"))
    options = index.options(given, languages)
    one_group = len(options.filters.labels.get(options.group_by, ())) == 1
    return replace(options, size=options.size or PAGE_SIZE) if one_group else options


def _templates(settings: ServerSettings) -> jinja2.Environment:
    templates = templates_beside(__file__)
    shared: dict[str, Any] = {
        "admin": bool(settings.admin_token),
        "thumbnails": settings.thumbnails,
        "icons": json.loads((_HERE / "data" / "icons.json").read_text("utf-8")),
        "schemes": schemes(),
        "link_to": partial(link_to, template=settings.link_template),
        "marked_pieces": marked_pieces,
        "readable_url": readable_url,
    }
    templates.globals.update(shared)
    templates.filters["number"] = "{:,}".format
    return templates
