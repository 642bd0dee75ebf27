"""WARC 0.17 to 1.1, and WET, its text-only form."""

import base64
import hashlib
import re
from collections.abc import Iterator

from ...core.records import RawPage, Record, Revisit
from ...text.decoding import decode_text
from ..capture_times import capture_time
from ..payloads import media_type
from ..source import Source
from ..streams.stream import Stream
from .blocks import Block, block_outcome, read_block, records_of
from .responses import (
    BLANK_LINE,
    HEADER_BYTES,
    CapturedResponse,
    parse_headers,
    parse_response,
    status_reason,
)

RECORD_START = re.compile(rb"WARC/[01]\.\d\d?[ \t]*\r{0,2}\n(?=[A-Za-z][\w-]{1,40}:)")
_BOOKKEEPING = frozenset({"warcinfo", "request", "metadata"})
_LENGTH = re.compile(r"[0-9]{1,18}")


def read_warc(stream: Stream, source: Source) -> Iterator[Record]:
    return records_of(stream, source, RECORD_START, _read_record)


def _read_record(stream: Stream, source: Source, offset: int) -> Record | None:
    headers = _read_headers(stream)
    url = headers.get("warc-target-uri", "")
    url = url[1:-1].strip() if url.startswith("<") and url.endswith(">") else url
    capture = CapturedResponse(url, capture_time(headers.get("warc-date", "")), source.at(offset))
    if not _LENGTH.fullmatch(length := headers.get("content-length", "")):
        stream.skip_to(RECORD_START)
        damage = stream.resume()
        return capture.failed(damage.reason if damage else "its header is damaged or cut short")
    block = read_block(stream, int(length), RECORD_START, source)
    if block.fault:
        return capture.failed(block.fault)
    return _outcome(headers, block, capture, source)


def _outcome(
    headers: dict[str, str], block: Block, capture: CapturedResponse, source: Source
) -> Record | None:
    kind = headers.get("warc-type", "").lower()
    content_type = headers.get("content-type", "")
    if kind in _BOOKKEEPING:
        return None
    if kind == "revisit":
        return _revisit(block, capture)
    if kind == "conversion" and media_type(content_type) in ("text/plain", ""):
        return _text_page(block, capture, source)
    if not kind:
        return capture.failed("damaged: its header has no WARC-Type")
    if kind not in ("response", "resource", "conversion"):
        return capture.skipped(f"a WARC record of the type '{kind[:40]}'")
    record = block_outcome(block, capture, content_type, source)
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


def _revisit(block: Block, capture: CapturedResponse) -> Record:
    response = parse_response(block.data)
    if response and response.status not in (200, 203, 304):
        return capture.skipped(status_reason(response.status))
    return Revisit(capture.url, capture.captured, capture.origin)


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
        capture.url, title=title, text=text, captured=capture.captured, origin=capture.origin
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
