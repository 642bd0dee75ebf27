"""The JSON API: search, suggest, rerank and health."""

from dataclasses import asdict

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from ...indexer.core.errors import InputError
from . import schemas
from .json_messages import asked_in, json_object, json_response
from .links import link_to
from .search_logging import note_search
from .served_index import ServedIndex

# A caller may add `query` to Elasticsearch's response and send that as it is.
_RESPONSE_KEYS = frozenset({
    "took", "timed_out", "terminated_early", "num_reduce_phases", "_shards", "_clusters",
    "_scroll_id", "pit_id", "aggregations", "suggest", "profile",
})  # fmt: skip


def api_routes(index: ServedIndex, link_template: str | None = None) -> APIRouter:
    router = APIRouter()

    @router.get(
        "/api/search",
        response_model=schemas.SearchAnswer,
        openapi_extra=schemas.query_parameters(schemas.SearchParameters),
    )
    def search(request: Request) -> Response:
        """Search the index."""
        query, given = asked_in(request, "q=WORDS, or q= for every page")
        options = index.options(given, request.headers.get("accept-language", ""))
        results = index.search(query, options)
        query_id = note_search(index.query_log, results)
        response = json_response(results.to_json() | ({"query_id": query_id} if query_id else {}))
        response.headers["Vary"] = "Accept-Language"
        return response

    @router.get(
        "/api/suggest",
        response_model=schemas.SuggestAnswer,
        openapi_extra=schemas.query_parameters(schemas.SuggestParameters),
    )
    def suggest(request: Request) -> Response:
        """Complete a query that is being typed, and offer pages."""
        query, given = asked_in(request, "q=, with what has been typed")
        offered = list(map(asdict, index.suggest(query, index.options(given))))
        for one in offered if link_template else ():
            one["link"] = one["url"] and link_to(one["url"], link_template)
        return json_response({"suggestions": offered})

    @router.post(
        "/api/rerank",
        response_model=schemas.RerankAnswer,
        openapi_extra=schemas.json_body(schemas.RerankRequest),
    )
    async def rerank(request: Request) -> Response:
        """Group or blend any engine's hits, labelling those that have no genre."""
        return await run_in_threadpool(_rerank, index, await request.body())

    @router.head("/health", include_in_schema=False)
    @router.get("/health", response_model=schemas.Health)
    def health() -> Response:
        """Whether the index can be searched, and is not known to be damaged."""
        return json_response({"status": "ok", "pages": index.sound_pages()})

    return router


def _rerank(index: ServedIndex, body: bytes) -> Response:
    sent = json_object(body, '{"query": ..., "hits": [...]}')
    given = {name: value for name, value in sent.items() if name not in _RESPONSE_KEYS}
    query, hits, fields = (given.pop(name, None) for name in ("query", "hits", "fields"))
    if not isinstance(query, str):
        raise InputError("'query' is missing or is no string. Give the query that found the hits.")
    if isinstance(hits, dict) and isinstance(hits.get("hits"), list):
        hits = {"hits": hits}
    elif not isinstance(hits, list | dict):
        raise InputError("'hits' is missing or is no list. Give a list of hits, best first.")
    return json_response(index.rerank(query, hits, index.options(given), fields).to_json())
