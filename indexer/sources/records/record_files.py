"""Pages from files of records: each row of a table, or each object of JSON, is one."""

import datetime
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from ...core.fields import (
    CONTENT_ROLES,
    as_named,
    as_text,
    is_html,
    names_by_role,
    nested_fields,
    value_at,
)
from ...core.records import Failed, RawPage, Record, Skipped
from ...text.decoding import decode_text
from ..archives.responses import CapturedResponse, status_code
from ..capture_times import capture_time
from ..html_files import mirror_url
from ..source import Source
from ..streams.stream import LineStream, Stream
from ..streams.utf8 import as_utf8
from .json_scanner import JsonScanner
from .tables import HEAD_BYTES, Header, Table, find_header

_TRIAL_RECORDS = 50
_LIST_NAMES = (
    "pages",
    "items",
    "data",
    "results",
    "records",
    "documents",
    "docs",
    "hits",
    "rows",
    "web",
)


def page_header(text: LineStream, source: Source) -> Header | None:
    def names_a_page(names: list[str]) -> bool:
        return not lacking_field(names_by_role(names, source.options.fields), names)

    return find_header(text.peek(HEAD_BYTES), names_a_page)


def why_no_header(text: LineStream, source: Source) -> str | None:
    """For a table whose columns are not known, their names and the remedy."""
    header = find_header(text.peek(HEAD_BYTES), lambda names: len(list(filter(None, names))) > 1)
    return header and lacking_field(
        names_by_role(header.names, source.options.fields), header.names
    )


def read_csv(text: LineStream, header: Header, source: Source) -> Iterator[Record]:
    for row in Table(text, header, source.limit).rows():
        if row.fault:
            yield source.failed(row.fault, row.line)
        else:
            yield page_from(row.cells, source, row.line)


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
    for item in JsonScanner(as_utf8(stream), source.limit).items():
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
    elif (inner := _listed(fields)) and _is_answer(fields, inner[0], chosen):
        for one in inner:
            yield from _unwrapped(one, source)
    else:
        yield fields


def _is_answer(fields: dict[str, Any], first: dict[str, Any], chosen: Mapping[str, str]) -> bool:
    """An API's answer may have an id or an address of its own, but it has no content."""
    outer, inner = (names_by_role([*one, *nested_fields(one)], chosen) for one in (fields, first))
    return "url" not in outer or bool(lacking_field(outer, ()) and not lacking_field(inner, ()))


def _listed(fields: dict[str, Any]) -> list[dict[str, Any]]:
    for name in _LIST_NAMES:
        inner = fields.get(name)
        if isinstance(inner, dict):
            return [inner]
        if isinstance(inner, list) and inner and all(isinstance(one, dict) for one in inner):
            return inner
    return []


def lacking_field(roles: Mapping[str, Sequence[str]], names: Iterable[str]) -> str | None:
    """Why fields of these names can make no page, with the remedy."""
    if "url" not in roles:
        missing, remedy = "url", "url=NAME"
    elif not any(role in roles for role in CONTENT_ROLES):
        missing, remedy = "html or text", "text=NAME"
    else:
        return None
    present = ", ".join(name[:30] for name in list(names)[:8]) or "none"
    return f"no {missing} field (there are: {present}); name it with --fields {remedy}"


def as_json_value(value: Any) -> Any:
    """A value from a typed table or a program, as JSON can hold it."""
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if value is None or (isinstance(value, int) and -(2**63) <= value < 2**64):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {as_json_value(str(name)): as_json_value(item) for name, item in value.items()}
    if isinstance(value, list | tuple | set):
        return list(map(as_json_value, value))
    if isinstance(value, bytes):
        return decode_text(value)
    if to_list := getattr(value, "tolist", None):  # NumPy's numbers and arrays
        return as_json_value(to_list())
    return value.isoformat() if isinstance(value, datetime.date) else str(value)


def page_from(fields: dict[str, Any], source: Source, offset: int) -> Record:
    """Takes the fields that it uses out of `fields`. The rest are kept with the page."""
    lifted = {path: value for path, value in nested_fields(fields).items() if path not in fields}
    fields.update(lifted)
    record = _page(fields, source, offset)
    for path in lifted:  # their objects are kept whole
        fields.pop(path, None)
    return record


def _page(fields: dict[str, Any], source: Source, offset: int) -> Record:
    chosen = source.options.fields
    _lift_nested(fields, chosen.values())
    roles = names_by_role(fields, chosen)
    fault = lacking_field(roles, fields)
    url = _take(fields, roles.get("url"), first=True)[1].strip()
    if not url:
        return source.failed(fault or "its url is empty", offset)
    if "/" not in url and not source.named and mirror_url(source):  # a row number, in a download
        return Skipped("", "not HTML (site data)", source.at(offset))
    if source.options.base_url and url.startswith("/") and not url.startswith("//"):
        url = "/".join(source.options.base_url.split("/")[:3]) + url
    status = status_code(_first(fields, roles.get("status")))
    seen = _first(fields, roles.get("captured"))
    captured = capture_time(seen) if seen else None
    origin = source.at(offset)
    if 300 <= status < 400 and fields.get("success") is True and fields.get("redirected_url"):
        url = as_text(fields["redirected_url"])  # Crawl4AI gives the first answer's status
    elif 300 <= status < 600 and status != 304:
        return CapturedResponse(url, captured, origin).with_status(status)
    if fields.get("success") is False and "error_message" in fields:
        return Skipped(url, "the crawler could not fetch it", origin)
    if fault:
        return source.failed(fault, offset, url)
    html, title, text, text_name = _content(fields, roles)
    if any(_is_larger(part, source.limit) for part in (html, title, text)):
        return source.too_large(offset, url)
    if not (html or title or text):
        return Skipped(url, "empty body", origin)
    page = RawPage(url, html or None, title, text, "", captured, fields, origin, source.saved)
    return as_named(page, text_name)


def _content(
    fields: dict[str, Any], roles: Mapping[str, Sequence[str]]
) -> tuple[str, str, str, str]:
    """The HTML, title and text, and the name of the text."""
    html = _take(fields, roles.get("html"))[1]
    title = _take(fields, roles.get("title"))[1].strip()
    if html:  # a text beside it is only a fallback, so it is kept among the other fields too
        return html, title, as_text(_first(fields, roles.get("text"))), ""
    name, text = _take(fields, roles.get("text"))
    if is_html(text, name):
        return text, title, "", ""
    return "", title, text, name


def _take(
    fields: dict[str, Any], names: Sequence[str] | None, first: bool = False
) -> tuple[str, str]:
    """The best name that has a value, and the value."""
    for name in names or ():
        value = fields.get(name)
        text = as_text(value[:1] if first and isinstance(value, list) else value)
        if text and not text.isspace():
            del fields[name]
            return name, text
        if not value:
            fields.pop(name, None)
    return "", ""


def _first(fields: Mapping[str, Any], names: Sequence[str] | None) -> Any:
    return next((fields[name] for name in names or () if fields.get(name)), None)


def _is_larger(text: str, limit: int) -> bool:
    return len(text) * 4 > limit and len(text.encode()) > limit


def _lift_nested(fields: dict[str, Any], paths: Iterable[str]) -> None:
    """Makes a field of each path that reaches into an object, as meta.link does."""
    for path in paths:
        if "." in path and path not in fields and (value := value_at(fields, path)) is not None:
            fields[path] = value
