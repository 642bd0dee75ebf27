"""Admin routes that show how searches fare: what visitors searched for, and judged queries."""

from base64 import b64decode
from collections.abc import Iterator
from typing import Annotated, Any, Literal

import orjson
from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from ...indexer.core.errors import InputError
from ...indexer.stores.protocol import Store
from ...indexer.text.decoding import decode_text
from ..admin import judging
from ..admin.judgments import read_judgments
from ..admin.query_log import Entry, logged_entries, remove_old_entries
from ..admin.query_report import UBI_RECORDS, summarise
from .admin_changes import Text
from .served_index import ServedIndex

Days = Annotated[int | None, Query(ge=1, le=100_000, description="Only the last days.")]


class JudgingRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    queries: Text = Field(description="The text of a file that `judge` takes.")
    qrels: Text | None = Field(None, description="The text of a qrels file, for TREC topics.")
    options: dict[str, Any] = Field({}, description="The options of the searches.")
    against: list[Text] = Field([], description="Settings to compare, such as `tuned=false`.")
    base64: bool = Field(False, description="The files are sent as their bytes, in any encoding.")

    def text(self, file: str) -> str:
        try:
            return decode_text(b64decode(file) if self.base64 else file.encode())
        except ValueError as error:
            raise InputError("A file is not in base64. Encode it, or leave base64 out.") from error


def insight_routes(store: Store, index: ServedIndex) -> APIRouter:
    router = APIRouter()

    def flush() -> None:
        if index.query_log:
            index.query_log.flush()

    def entries(days: int | None) -> Iterator[Entry]:
        flush()
        return logged_entries(store.shelf, days)

    @router.get("/queries")
    def queries(
        days: Days = None, size: Annotated[int, Query(ge=1, le=1000)] = 20
    ) -> dict[str, Any]:
        """As `queries --json`, and whether this server is `logging`."""
        return summarise(entries(days), size) | {"logging": bool(index.query_log)}

    @router.get("/queries/ubi", response_class=Response)
    def export_queries(records: Literal["queries", "events"], days: Days = None) -> Response:
        """The log of searches as User Behavior Insights records, in JSON Lines."""
        listed = UBI_RECORDS[records](entries(days))
        lines = (orjson.dumps(one, option=orjson.OPT_APPEND_NEWLINE) for one in listed)
        return Response(b"".join(lines), media_type="application/x-ndjson")

    @router.delete("/queries", status_code=204)
    def erase_queries() -> None:
        """Erase the log of searches."""
        flush()
        remove_old_entries(store.shelf, 0)

    @router.post("/judge")
    def judge(asked: JudgingRequest) -> dict[str, Any]:
        """As `judge --json`."""
        graded = (asked.text(asked.qrels), "The qrels file") if asked.qrels else ()
        judged = read_judgments(asked.text(asked.queries), "The file of queries", *graded)
        options, others = index.options(asked.options), None
        if asked.against:
            other = judging.other_options(asked.against, options)
            others = judging.judge(index.search, judged.queries, other)
        verdicts = judging.judge(index.search, judged.queries, options)
        return judging.report(store, judged, verdicts, others)

    return router
