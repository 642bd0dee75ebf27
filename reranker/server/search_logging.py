"""With --log-queries: noting each visitor's search, and the route to which clicks are reported."""

import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field, ValidationError

from ...indexer.core.errors import InputError
from ...indexer.core.schemes import GENRE
from ...indexer.stores.protocol import Store
from ..admin.query_log import HITS_KEPT, LONGEST_QUERY, Click, QueryLog, Search
from ..present.results import Results
from . import schemas

_ID = r"^[0-9a-f]{32}$"


class ClickReport(BaseModel):
    query_id: str = Field(pattern=_ID, description="As the search was answered.")
    page: str = Field(pattern=_ID, description="The hit's id.")
    position: int = Field(ge=1, le=100_000, description="Its place on the page, from 1.")


def note_search(log: QueryLog | None, results: Results) -> str | None:
    """The id under which clicks on these results are to be reported, if they were logged."""
    if log is None or not results.query.strip():
        return None
    id, query = os.urandom(16).hex(), results.query.strip()[:LONGEST_QUERY]
    hits = [hit.id for hit in results.in_reading_order()[:HITS_KEPT]]
    log.add(Search(id, int(time.time()), query, results.total, results.relaxed, results.page, hits))
    return id


def logging_routes(store: Store, log: QueryLog) -> APIRouter:
    @asynccontextmanager
    async def writing(_: object) -> AsyncIterator[None]:
        log.start()
        try:
            yield
        finally:
            log.stop()

    router = APIRouter(lifespan=writing)

    @router.post("/api/click", status_code=204, openapi_extra=schemas.json_body(ClickReport))
    async def click(request: Request) -> Response:
        """Report that a visitor opened a hit."""
        try:  # whatever its content type, as a browser's beacon to another site sends plain text
            report = ClickReport.model_validate_json(await request.body())
        except ValidationError as error:
            raise InputError("Send a JSON object of query_id, page and position.") from error
        for card in (await run_in_threadpool(store.cards, [report.page])).values():
            genre = card.labels[GENRE].value if GENRE in card.labels else ""
            log.add(Click(report.query_id, int(time.time()), card.id, genre, report.position))
        return Response(status_code=204)

    return router
