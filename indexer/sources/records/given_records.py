"""Pages from the records that a program hands over, as dicts."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import orjson

from ...core.fields import as_text, names_by_role
from ...core.records import RawPage, Record
from ..archives.responses import CapturedResponse, Response
from ..read_options import ReadOptions
from ..source import Source
from ..streams.compression import BombGuard
from .record_files import as_json_value, page_from

_STAND_IN = "<html>"  # for a body of bytes, while the other fields are read


def read_given(records: Iterable[Any], options: ReadOptions) -> Iterator[Record]:
    """A record's offset is its position among the records, from 0."""
    source = Source("records", "", "", options, BombGuard(options.max_page_bytes), named=True)
    for position, record in enumerate(records):
        if not isinstance(record, Mapping):
            kind = type(record).__name__
            yield source.failed(f"it is of type {kind}; give a dict with a url", position)
            continue
        try:
            page = _page(record, source, position)
            if isinstance(page, RawPage):
                orjson.dumps(page.extra)  # it nests less deeply than Python does
            yield page
        except (RecursionError, orjson.JSONEncodeError):
            yield source.failed("it holds itself, or is nested too deeply", position)


def _page(record: Mapping[Any, Any], source: Source, position: int) -> Record:
    """Bytes are read as a server's answer is, so they may be in any encoding, or a PDF."""
    fields = {str(name): value for name, value in record.items()}
    roles = names_by_role(fields, source.options.fields)
    bodies = (*roles.get("html", ()), *roles.get("text", ()))
    name = next((name for name in bodies if fields[name]), None)
    if name is None or not isinstance(body := fields[name], bytes):
        return page_from(as_json_value(fields), source, position)
    declared = as_text(as_json_value(fields.pop("content_type", None)))
    page = page_from(as_json_value(fields | {name: _STAND_IN}), source, position)
    if not isinstance(page, RawPage):
        return page
    if len(body) > source.limit:
        return source.too_large(position, page.url)
    declared = declared or ("text/html" if name in roles.get("html", ()) else "")
    captured = CapturedResponse(page.url, page.captured, page.origin)
    sent = captured.with_body(body, Response(200, {"content-type": declared}), source.limit)
    if not isinstance(sent, RawPage):
        return sent
    return replace(page, html=body, media_type=sent.media_type, content_type=declared)
