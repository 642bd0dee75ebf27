"""The admin's routes that add, read and delete pages."""

from typing import Annotated, Any

import orjson
from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ConfigDict, Field

from ...api_types import Deleted, Summary
from ...indexer.core.errors import InputError
from ...indexer.core.fields import checked_fields
from ...indexer.core.iterators import batches
from ...indexer.core.selection import Selection
from ...indexer.core.urls import id_for
from ...indexer.relabel.page_choice import UnknownPageError
from ...indexer.runs.edits import Editor
from ...indexer.runs.index import IndexOptions
from ...indexer.stores.protocol import Store
from . import schemas
from .json_messages import json_object, json_response

MOST_DOCUMENTS = 10_000
_WAIT_SECONDS = 10.0  # for another process to let go of the writer
_EXPORTED_AT_ONCE = 100

Names = Annotated[list[Annotated[str, Field(min_length=1)]], Field(max_length=MOST_DOCUMENTS)]


class Addition(BaseModel):
    documents: list[dict[str, Any]] = Field(
        max_length=MOST_DOCUMENTS, description="Each has a `url`, and `html` or `title` and `text`."
    )
    fields: dict[str, str] | None = Field(
        None, description='Your names for our fields, such as `{"text": "post.body"}`.'
    )


class Removal(BaseModel):
    model_config = ConfigDict(extra="forbid")

    pages: Names = Field([], description="URLs or ids.")
    patterns: Names = Field([], description="Of URLs, such as `example.org/tag/*`.")
    block: bool = Field(False, description="Keep them from being added again.")


def document_routes(store: Store, editor: Editor) -> APIRouter:
    router = APIRouter(prefix="/documents")

    @router.post("", response_model=Summary, openapi_extra=schemas.json_body(Addition))
    async def add_documents(request: Request) -> Response:
        """Label pages and add them. A bad record is named, and the rest are kept."""
        return json_response(await run_in_threadpool(_add, editor, await request.body()))

    @router.delete("")
    def delete_documents(removal: Removal) -> Deleted:
        """Remove pages. One that is not indexed is passed over."""
        done = editor.delete(
            removal.pages, removal.patterns, block=removal.block, wait=_WAIT_SECONDS
        )
        return Deleted(**done)

    @router.get("")
    def get_document(url: Annotated[str, Query(description="Its URL or id.")]) -> Response:
        """One page, as `genrefacet show --json` prints it."""
        for document in store.documents([id_for(url)]).values():
            return json_response(document.to_json())
        raise UnknownPageError(f"'{url[:200]}' is not indexed. Give a page's URL or id.")

    @router.get("/export")
    def export_documents() -> Response:
        """Every page, as JSON Lines."""
        lines = (
            b"".join(orjson.dumps(one.to_json(), option=orjson.OPT_APPEND_NEWLINE) for one in batch)
            for batch in batches(store.scan(Selection()), _EXPORTED_AT_ONCE)
        )
        return StreamingResponse(lines, media_type="application/x-ndjson")

    return router


def _add(editor: Editor, body: bytes) -> dict[str, Any]:
    """Not read by pydantic, which would refuse all the records for a fault in one."""
    given = json_object(body, '{"documents": [...]}')
    documents, fields = given.pop("documents", None), given.pop("fields", None)
    if not isinstance(documents, list):
        raise InputError("'documents' is missing or is no list. Give a list of records.")
    if given:
        raise InputError(f"Unknown key '{next(iter(given))[:60]}'. Use documents and fields.")
    if len(documents) > MOST_DOCUMENTS:
        raise HTTPException(
            413, f"A request may hold {MOST_DOCUMENTS:,} documents. Send them in several."
        )
    return editor.add(documents, checked_fields(fields), IndexOptions(wait=_WAIT_SECONDS))
