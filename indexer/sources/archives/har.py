"""HAR, the log of requests that a browser's developer tools save."""

import binascii
import re
from collections.abc import Iterator
from typing import Any

from ...core.media_types import HTML
from ...core.records import Record
from ..capture_times import capture_time
from ..payloads import SNIFF_BYTES, payload_type
from ..read_options import past_limit
from ..records.json_scanner import JsonScanner
from ..source import Source
from ..streams.stream import Stream
from ..streams.utf8 import as_utf8
from .responses import ROBOTS_HEADER, CapturedResponse, Response, status_code, why_not_fetched

HAR_START = re.compile(
    rb'\s*\{\s*"log"\s*:\s*\{\s*"(?:version|creator|browser|pages|entries|comment|_)'
)
_ENTRIES = re.compile(rb'(?<!\\)"entries"\s{0,20}:\s{0,20}\[')


def read_har(stream: Stream, source: Source) -> Iterator[Record]:
    text = as_utf8(stream)
    if not text.skip_to(_ENTRIES):
        damage = text.resume()
        yield source.failed(damage.reason if damage else "a HAR file without entries")
        return
    text.skip_to(re.compile(rb"\["))
    text.skip(1)
    for item in JsonScanner(text, source.limit, one_array=True).items():
        if item.fields is None:
            yield source.failed(item.fault, item.offset)
        else:
            yield _entry(item.fields, source, item.offset)
    if damage := text.drain():  # a checksum stands at the very end
        yield source.failed(damage.reason, text.record_offset())


def _entry(entry: dict[str, Any], source: Source, offset: int) -> Record:
    answer = _object(entry, "response")
    content = _object(answer, "content")
    url = str(_object(entry, "request").get("url") or "")
    capture = CapturedResponse(url, capture_time(entry.get("startedDateTime")), source.at(offset))
    content_type = next(_headers(answer, "content-type"), "") or str(content.get("mimeType") or "")
    headers = {
        "content-type": content_type,
        ROBOTS_HEADER: "\n".join(_headers(answer, ROBOTS_HEADER)),
    }
    response = Response(status_code(answer.get("status")), headers)
    if reason := why_not_fetched(str(_object(entry, "request").get("method") or "")):
        return capture.skipped(reason)
    if decided := capture.without_body(response):
        return decided
    text = content.get("text")
    if not text or not isinstance(text, str):
        return capture.skipped("the HAR entry was saved without its body")
    if content.get("encoding") == "base64" and "<" not in text[:SNIFF_BYTES]:
        try:
            return capture.with_body(binascii.a2b_base64(f"{text}=="), response, source.limit)
        except ValueError:
            return capture.failed("its base64 body is damaged")
    body = text.encode()
    if payload_type(body, content_type, url) != HTML:
        return capture.with_body(body, response, source.limit)
    if len(body) > source.limit:
        return capture.failed(past_limit(source.limit))
    return capture.page(text, response)


def _object(parent: dict[str, Any], key: str) -> dict[str, Any]:
    return child if isinstance(child := parent.get(key), dict) else {}


def _headers(answer: dict[str, Any], name: str) -> Iterator[str]:
    headers = answer.get("headers")
    for header in headers if isinstance(headers, list) else ():
        if isinstance(header, dict) and str(header.get("name")).lower() == name:
            yield str(header.get("value") or "")
