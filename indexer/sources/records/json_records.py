"""JSON Lines and JSON arrays of pages."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from ...core.fields import names_by_role
from ...core.records import Failed, Record
from ..source import Source
from ..streams.stream import Stream
from ..streams.utf8 import as_utf8
from .json_scanner import Scanner
from .record_page import page_from

_TRIAL_RECORDS = 50
_LIST_NAMES = ("pages", "items", "data", "results", "records", "documents", "docs", "hits", "rows")


def read_json(stream: Stream, source: Source) -> Iterator[Record]:
    records = _records(stream, source)
    failures: list[Failed] = []
    # A folder holds settings and logs too. Those are one file passed over, not many failures.
    for record in islice(records, 0 if source.named else _TRIAL_RECORDS):
        if not isinstance(record, Failed) or not _is_foreign(record, source):
            yield from failures
            yield record
            break
        failures.append(record)
    else:
        if failures:
            yield source.unusable(f"not a crawl: {failures[0].reason}")
            return
    yield from records


def _is_foreign(failure: Failed, source: Source) -> bool:
    if failure.reason.startswith("not valid JSON"):
        return not any(ending in source.trail.lower() for ending in (".jsonl", ".ndjson", ".jl"))
    return "--fields" in failure.reason


def _records(stream: Stream, source: Source) -> Iterator[Record]:
    last = 0
    for item in Scanner(as_utf8(stream), source.limit).items():
        if item.fields is None:
            last = max(item.offset, last + 1)
            yield source.failed(item.fault, last)
            continue
        for fields in _unwrapped(item.fields, source):
            last = max(item.offset, last + 1)
            yield page_from(fields, source, last)


def _unwrapped(fields: dict[str, Any], source: Source) -> Iterator[dict[str, Any]]:
    """The records inside an API's answer or a dump of a search index, or else the object itself."""
    chosen = source.options.fields
    if "." in chosen.get("url", ""):  # the user has spelt out the way to the fields
        yield fields
    elif isinstance(hit := fields.get("_source"), dict):
        yield {"_id": fields["_id"], **hit} if "_id" in fields else hit
    elif (inner := _listed(fields)) and "url" not in names_by_role(fields, chosen):
        for one in inner:
            yield from _unwrapped(one, source)
    else:
        yield fields


def _listed(fields: dict[str, Any]) -> list[dict[str, Any]]:
    for name in _LIST_NAMES:
        inner = fields.get(name)
        if isinstance(inner, dict):
            return [inner]
        if isinstance(inner, list) and inner and all(isinstance(one, dict) for one in inner):
            return inner
    return []
