"""MHTML, a page and its resources saved as one MIME message."""

import binascii
import re
from collections.abc import Iterator

from ...core.records import Record
from ..capture_times import capture_time
from ..html_files import file_url
from ..payloads import ends_page
from ..source import Source
from ..streams.stream import Stream
from .responses import BLANK_LINE, HEADER_BYTES, CapturedResponse, Response, parse_headers

_BOUNDARY = re.compile(r'boundary\s*=\s*(?:"([^"]{1,200})"|([^\s;"]{1,200}))', re.IGNORECASE)
_FIRST_HEADER = re.compile(rb"\s*[A-Za-z][\w-]*:")
_PADDED_BREAK = re.compile(rb"=[ \t]+(?=\r?\n)")  # RFC 2045, 6.7: the blanks mean nothing
_MOST_BOUNDARIES = 8
_LONGEST_DELIMITER = 1024


def is_mhtml(head: bytes) -> bool:
    if not _FIRST_HEADER.match(head):
        return False
    headers = parse_headers(BLANK_LINE.split(head.lstrip(), 1)[0])
    content_type = headers.get("content-type", "").lower()
    is_one_page = content_type.startswith("text/html") and "content-location" in headers
    return content_type.startswith("multipart/related") or is_one_page


def read_mhtml(stream: Stream, source: Source) -> Iterator[Record]:
    stream.skip_blanks()
    message = _read_headers(stream)
    captured = capture_time(message.get("date"))
    # Only the page itself may borrow an address. A frame without one is a part of that page.
    spare_url = message.get("snapshot-content-location") or message.get("content-location")
    spare_url = spare_url or file_url(source)
    for offset, headers, body, fault in _parts(stream, message, 3 * source.limit):
        url = headers.get("content-location", "")
        if "html" in headers.get("content-type", "").lower():
            url, spare_url = url if ":" in url and not url.startswith("cid:") else spare_url, ""
        capture = CapturedResponse(url, captured, source.at(offset))
        yield capture.failed(fault) if fault else _part(capture, headers, body, source)


def _parts(
    stream: Stream, headers: dict[str, str], most: int
) -> Iterator[tuple[int, dict[str, str], bytes, str | None]]:
    """The offset, headers, body and fault of each part, nested ones included."""
    boundaries: list[bytes] = []
    offset = 0
    while True:
        nested = _BOUNDARY.search(headers.get("content-type", ""))
        if nested and len(boundaries) < _MOST_BOUNDARIES:
            boundaries.append(re.escape((nested[1] or nested[2]).encode()))
        names = b"|".join(sorted(boundaries, key=len, reverse=True)) or b"(?!)"
        delimiter = re.compile(rb"\n--(?:%s)" % names)
        body = stream.read_until(delimiter, most, _LONGEST_DELIMITER)
        is_closed = stream.skip_to(delimiter, _LONGEST_DELIMITER)
        damage = stream.resume()
        is_cut = not is_closed and bool(boundaries) and not ends_page(body)
        fault = damage.reason if damage else "cut short: the part never ends" if is_cut else None
        if fault or not nested:
            yield offset, headers, body, fault
        if not is_closed or not _enter_next_part(stream, delimiter):
            return
        offset = stream.position
        headers = _read_headers(stream)


def _enter_next_part(stream: Stream, delimiter: re.Pattern[bytes]) -> bool:
    while stream.skip_to(delimiter, _LONGEST_DELIMITER):
        found = delimiter.match(stream.peek(_LONGEST_DELIMITER))
        stream.skip(found.end() if found else 1)
        if stream.peek(2) != b"--":  # which would close the message, or a nested one
            stream.skip_line()
            return True
    return False


def _read_headers(stream: Stream) -> dict[str, str]:
    """Leaves the last line feed, with which a delimiter may start."""
    lines = []
    left = HEADER_BYTES
    while (line := stream.read_line(left)).strip():
        lines.append(line)
        left -= len(line)
    stream.unread(line[-1:])
    # A long address is folded anywhere, with no blank meant.
    return parse_headers(re.sub(rb"\r?\n[ \t]+", b"", b"".join(lines)))


def _part(
    capture: CapturedResponse, headers: dict[str, str], body: bytes, source: Source
) -> Record:
    if not capture.url:
        return capture.skipped("a part of the saved page with no address of its own")
    response = Response(200, {"content-type": headers.get("content-type", "")})
    if decided := capture.without_body(response):
        return decided
    if len(body) > 3 * source.limit:
        return capture.oversized(body, response, source.limit)
    coding = headers.get("content-transfer-encoding", "").lower()
    body = body.removeprefix(b"\n").removesuffix(b"\r")
    try:
        if "base64" in coding:
            body = binascii.a2b_base64(body + b"==")
        elif "quoted-printable" in coding:
            body = binascii.a2b_qp(_PADDED_BREAK.sub(b"=", body))
    except ValueError:
        return capture.failed("its base64 body is damaged")
    return capture.with_body(body, response, source.limit)
