"""MHTML, a page and its resources saved as one MIME message.

`email` reads each part. The parts are cut apart here, because its parser holds a whole message in
memory, pictures included, and tells neither where a part starts nor which one was cut short.
"""

import re
from collections.abc import Iterator
from email import message_from_string
from email.errors import InvalidBase64LengthDefect
from email.message import Message

from ...core.records import Record
from ...text.decoding import decode_text
from ..capture_times import capture_time
from ..html_files import file_url
from ..payloads import ends_page
from ..source import Source
from ..streams.stream import Stream
from .responses import HEADER_BYTES, CapturedResponse, Response

_FIRST_HEADER = re.compile(rb"\s*[A-Za-z][\w-]*:")
_PADDED_BREAK = re.compile(rb"=[ \t]+(?=\r?\n)")  # RFC 2045, 6.7: the blanks mean nothing
_MOST_BOUNDARIES = 8
_LONGEST_DELIMITER = 1024


def is_mhtml(head: bytes) -> bool:
    if not _FIRST_HEADER.match(head):
        return False
    message = _read_headers(Stream([head.lstrip()]))
    kind = message.get_content_type()
    return kind == "multipart/related" or (kind == "text/html" and "content-location" in message)


def read_mhtml(stream: Stream, source: Source) -> Iterator[Record]:
    stream.skip_blanks()
    message = _read_headers(stream)
    captured = capture_time(message["date"])
    # Only the page itself may borrow an address. A frame without one is a part of that page.
    spare_url = message["snapshot-content-location"] or message["content-location"]
    spare_url = spare_url or file_url(source)
    for offset, part, body, fault in _parts(stream, message, 3 * source.limit):
        url = part.get("content-location", "")
        if "html" in part.get_content_type():
            url, spare_url = url if ":" in url and not url.startswith("cid:") else spare_url, ""
        capture = CapturedResponse(url, captured, source.at(offset))
        yield capture.failed(fault) if fault else _record(capture, part, body, source)


def _parts(
    stream: Stream, part: Message, most: int
) -> Iterator[tuple[int, Message, bytes, str | None]]:
    """The offset, headers, body and fault of each part, nested ones included."""
    boundaries: list[bytes] = []
    offset = 0
    while True:
        nested = part.get_boundary("")[:200].encode(errors="replace")
        if nested and len(boundaries) < _MOST_BOUNDARIES:
            boundaries.append(re.escape(nested))
        names = b"|".join(sorted(boundaries, key=len, reverse=True)) or b"(?!)"
        delimiter = re.compile(rb"\n--(?:%s)" % names)
        body = stream.read_until(delimiter, most, _LONGEST_DELIMITER)
        is_closed = stream.skip_to(delimiter, _LONGEST_DELIMITER)
        damage = stream.resume()
        is_cut = not is_closed and bool(boundaries) and not ends_page(body)
        fault = damage.reason if damage else "cut short: the part never ends" if is_cut else None
        if fault or not nested:
            yield offset, part, body, fault
        if not is_closed or not _enter_next_part(stream, delimiter):
            return
        offset = stream.position
        part = _read_headers(stream)


def _enter_next_part(stream: Stream, delimiter: re.Pattern[bytes]) -> bool:
    while stream.skip_to(delimiter, _LONGEST_DELIMITER):
        found = delimiter.match(stream.peek(_LONGEST_DELIMITER))
        stream.skip(found.end() if found else 1)
        if stream.peek(2) != b"--":  # which would close the message, or a nested one
            stream.skip_line()
            return True
    return False


def _read_headers(stream: Stream) -> Message:
    """Leaves the last line feed, with which a delimiter may start."""
    lines = []
    left = HEADER_BYTES
    while (line := stream.read_line(left)).strip():
        lines.append(line.strip() if line[:1].isspace() else b"\n" + line.strip())
        left -= len(line)
    stream.unread(line[-1:])
    # Unfolded without a blank, because a long address is folded anywhere.
    return message_from_string(decode_text(b"".join(lines).lstrip()))


def _record(capture: CapturedResponse, part: Message, body: bytes, source: Source) -> Record:
    if not capture.url:
        return capture.skipped("a part of the saved page with no address of its own")
    response = Response(200, {"content-type": part.get("content-type", "")})
    if decided := capture.without_body(response):
        return decided
    if len(body) > 3 * source.limit:
        return capture.oversized(body, response, source.limit)
    if part.get("content-transfer-encoding", "").lower() == "quoted-printable":
        body = _PADDED_BREAK.sub(b"=", body)
    part.set_payload(body.removeprefix(b"\n").removesuffix(b"\r"))
    decoded = part.get_payload(decode=True)
    if not isinstance(decoded, bytes) or InvalidBase64LengthDefect in map(type, part.defects):
        return capture.failed("its base64 body is damaged")
    return capture.with_body(decoded, response, source.limit)
