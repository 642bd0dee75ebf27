"""WARC 0.17 to 1.1, and WET, its text-only form."""

import base64
import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...core.records import Failed, RawPage, Record, Revisit, Skipped
from ...text.decoding import decode_text
from ..capture_times import capture_time
from ..payloads import media_type
from ..source import Source
from ..streams.stream import Stream
from .aliases import aliases_named, unbracketed
from .blocks import Block, block_outcome, read_block, records_of
from .exchanges import Message, page_fetches
from .responses import (
    BLANK_LINE,
    HEADER_BYTES,
    CapturedResponse,
    parse_headers,
    parse_response,
)
from .segments import INCOMPLETE, Segment

RECORD_START = re.compile(rb"WARC/[01]\.\d\d?[ \t]*\r{0,2}\n(?=[A-Za-z][\w-]{1,40}:)")
_BOOKKEEPING = frozenset({"warcinfo", "metadata"})
_REQUEST_LINE = re.compile(rb"\s{0,8}([A-Za-z]{3,20}) \S+ HTTP/")
_LENGTH = re.compile(r"[0-9]{1,18}")


def read_warc(stream: Stream, source: Source) -> Iterator[Record]:
    """A record that was written in parts comes as Segments, for `segments.joined`."""
    return page_fetches(records_of(stream, source, RECORD_START, _read_record))


def _read_record(stream: Stream, source: Source, offset: int) -> Message | Failed | None:
    headers = _read_headers(stream)
    url = unbracketed(headers.get("warc-target-uri", ""))
    capture = CapturedResponse(url, capture_time(headers.get("warc-date", "")), source.at(offset))
    if not _LENGTH.fullmatch(length := headers.get("content-length", "")):
        stream.skip_to(RECORD_START)
        damage = stream.resume()
        return capture.failed(damage.reason if damage else "its header is damaged or cut short")
    block = read_block(stream, int(length), RECORD_START, source)
    if block.fault:
        return capture.failed(block.fault)
    if "warc-truncated" in headers:
        block = replace(block, truncated=True)
    own = unbracketed(headers.get("warc-record-id", ""))
    concurrent = unbracketed(headers.get("warc-concurrent-to", ""))
    message = Message(None, "", url, capture.captured, own, concurrent)
    if headers.get("warc-type", "").lower() == "request":
        line = _REQUEST_LINE.match(block.data)
        message.method = line[1].decode() if line else "GET"
    elif _LENGTH.fullmatch(headers.get("warc-segment-number", "")):
        message.outcome = _segment(headers, block, capture, source)
    else:
        message.outcome = _outcome(headers, capture, source, block)
    if isinstance(message.outcome, Failed) and not isinstance(message.outcome, Segment):
        return message.outcome
    return message if message.method or message.outcome else None


def _segment(
    headers: dict[str, str], block: Block, capture: CapturedResponse, source: Source
) -> Segment:
    number = int(headers["warc-segment-number"])
    record_id = headers.get("warc-record-id" if number == 1 else "warc-segment-origin-id", "")
    whole = {name: value for name, value in headers.items() if name != "warc-block-digest"}
    return Segment(
        capture.url,
        INCOMPLETE,
        capture.origin,
        record_id=unbracketed(record_id),
        number=number,
        is_last="warc-segment-total-length" in headers,
        block=block,
        limit=source.limit,
        outcome=partial(_outcome, whole, capture, source) if number == 1 else None,
    )


def _outcome(
    headers: dict[str, str], capture: CapturedResponse, source: Source, block: Block
) -> Record | None:
    kind = headers.get("warc-type", "").lower()
    content_type = headers.get("content-type", "")
    if kind in _BOOKKEEPING:
        return None
    if kind == "revisit":
        return _revisit(headers, block, capture)
    if kind == "conversion" and media_type(content_type) in ("text/plain", ""):
        return _text_page(block, capture, source)
    if not kind:
        return capture.failed("damaged: its header has no WARC-Type")
    if kind not in ("response", "resource", "conversion"):
        return capture.skipped(f"a WARC record of the type '{kind[:40]}'")
    record = block_outcome(block, capture, content_type, source, headers)
    if isinstance(record, RawPage) and _fails_digest(block, headers.get("warc-block-digest", "")):
        return capture.failed("damaged: its bytes do not match its WARC-Block-Digest")
    return record


def _read_headers(stream: Stream) -> dict[str, str]:
    stream.skip_line()
    head = stream.peek(2048)
    if not (blank := BLANK_LINE.search(head)):
        head = stream.peek(HEADER_BYTES)
        blank = BLANK_LINE.search(head)
    end = blank.end() if blank else len(head)
    interrupted = RECORD_START.search(head, 0, end)
    headers = parse_headers(stream.read(interrupted.start() if interrupted else end))
    if interrupted or not blank:
        headers.pop("content-length", None)
    return headers


def _revisit(headers: dict[str, str], block: Block, capture: CapturedResponse) -> Record:
    response = parse_response(block.data)
    if response and response.status not in (200, 203, 304):
        return capture.with_status(response.status)
    # A picture's revisit is skipped as the picture is, and nothing need be looked for.
    if response and isinstance(skipped := capture.without_body(response), Skipped):
        return skipped
    return Revisit(
        capture.url, capture.captured, capture.origin, aliases_named(capture.url, headers)
    )


def _text_page(block: Block, capture: CapturedResponse, source: Source) -> Record:
    if block.oversized or len(block.data) > source.limit:
        return source.too_large(capture.origin.offset, capture.url)
    if not capture.url:
        return capture.failed("the record has no URL")
    if not (text := decode_text(block.data).strip()):
        return capture.skipped("empty body")
    # Common Crawl writes the page's title as the first line.
    first, _, rest = text.partition("\n")
    title = first.strip() if rest and len(first) <= 200 else ""
    return RawPage(
        capture.url,
        title=title,
        text=text,
        captured=capture.captured,
        origin=capture.origin,
        truncated=block.truncated,
    )


def _fails_digest(block: Block, digest: str) -> bool:
    """Hashing every page would double the cost of reading, so only bytes foreign to text are."""
    algorithm, _, stated = digest.partition(":")
    algorithm = algorithm.lower().replace("-", "")
    if algorithm not in ("sha1", "sha256") or not (b"\0" in block.data or b"\xff" in block.data):
        return False
    true = hashlib.new(algorithm, block.data).digest()
    spellings = [true.hex(), base64.b32encode(true).decode().rstrip("=").lower()]
    stated = stated.rstrip("=").lower()
    return any(len(stated) == len(spelling) and stated != spelling for spelling in spellings)
