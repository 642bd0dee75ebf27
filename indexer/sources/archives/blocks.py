"""Reading a record of a stated length from a WARC or ARC, which may be wrong or not all there."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from ...core.records import Failed, RawPage, Record
from ..payloads import ends_page
from ..source import Source
from ..streams.stream import Stream
from .aliases import aliases_of
from .responses import HEADER_BYTES, CapturedResponse, Response, parse_response

_SLACK_BYTES = 4096
_TAINT_BYTES = 1024 * 1024
_FEW_BYTES = 8
_PADDINGS = (b"\r\n\r\n", b"\n")
_WIPED = b"\0" * 256  # more than any padding: a crash has left a hole in the file

Read = TypeVar("Read")


@dataclass(frozen=True, slots=True)
class Block:
    data: bytes
    oversized: bool = False  # `data` is only its start
    fault: str | None = None
    truncated: bool = False  # the crawler kept only the start, and says so


def records_of(
    stream: Stream,
    source: Source,
    record_start: re.Pattern[bytes],
    read_record: Callable[[Stream, Source, int], Read | None],
) -> Iterator[Read | Failed]:
    """Every record of an archive, and one failure for each damaged stretch between them."""
    reported = False
    while _is_wiped(stream) or stream.skip_blanks() or stream.damage:
        offset = stream.record_offset()
        if record_start.match(stream.peek(_SLACK_BYTES)):
            record = read_record(stream, source, offset)
            reported = isinstance(record, Failed)
            if record:
                yield record
            continue
        stream.skip_to(record_start, _SLACK_BYTES)
        reason = _gap(stream) or "damaged: bytes that are not a record"
        if not reported:
            yield source.failed(reason, offset)
        reported = True


def _is_wiped(stream: Stream) -> bool:
    return stream.peek(2 * len(_WIPED)).lstrip(b"\r\n").startswith(_WIPED)


def block_outcome(
    block: Block,
    capture: CapturedResponse,
    content_type: str,
    source: Source,
    headers: Mapping[str, str],
) -> Record:
    """`content_type` is the archive's own word, which counts if the block has no HTTP head.

    `headers` are those of a WARC record.
    """
    response = parse_response(block.data) or Response(200, {"content-type": content_type})
    if decided := capture.without_body(response):
        return decided
    body = block.data[response.body_start :]
    if block.oversized:
        return capture.oversized(body, response, source.limit)
    record = capture.with_body(body, response, source.limit)
    if isinstance(record, RawPage):
        aliases = aliases_of(capture.url, capture.captured, body, headers)
        return replace(record, truncated=block.truncated, aliases=aliases)
    if block.truncated and isinstance(record, Failed) and "cut short" in record.reason:
        return capture.skipped("the crawler kept only the start of a packed body")
    return record


def read_block(
    stream: Stream, length: int, next_record: re.Pattern[bytes], source: Source
) -> Block:
    """Read `length` bytes, and leave the stream at the record after them."""
    if length > source.limit + HEADER_BYTES:
        return _pass_over(stream, length, next_record)
    data = stream.read(length)
    if len(data) == length:
        padding = stream.peek(_SLACK_BYTES)
        following = padding.lstrip(b"\r\n\t \0")
        if next_record.match(following):
            return Block(data)
        if not following and (not stream.damage or stream.damage.is_cut):
            return Block(data)
        if _is_tainted(stream, next_record):
            stream.skip_to(next_record)
            return Block(data, fault=_gap(stream))
    return _mend(stream, data, length, next_record)


def _is_tainted(stream: Stream, next_record: re.Pattern[bytes]) -> bool:
    """Damaged compressed data unpacks to nonsense for a while before it is found out."""
    ahead = stream.peek(_TAINT_BYTES)
    damage = stream.damage
    if not damage or len(ahead) >= min(_TAINT_BYTES, damage.unchecked) or next_record.search(ahead):
        return False
    return not (damage.is_cut and ahead.startswith(_PADDINGS))


def _mend(stream: Stream, data: bytes, length: int, next_record: re.Pattern[bytes]) -> Block:
    """Find the true end of a record that does not end where it says."""
    following = stream.peek(_SLACK_BYTES)
    found = next_record.search(data + following)
    end = found.start() if found else len(data) + len(following)
    if end < length:
        stream.unread(data[end:])
        gap = _gap(stream)
        if not gap and ends_page(data[:end]) and (found or length - end <= _FEW_BYTES):
            return Block(data[:end])
        return Block(data[:end], fault=gap or f"cut short: {end:,} of {length:,} bytes are there")
    rest = following[: end - length]
    if rest.startswith(_PADDINGS) and not ends_page(rest):
        return Block(data)  # the damage belongs to what comes next
    if (ends_page(data + rest) and not ends_page(data)) or len(rest) <= _FEW_BYTES:
        return Block(data + stream.read(len(rest)))
    if ends_page(data) or rest.startswith(_PADDINGS):
        return Block(data)
    stream.skip_to(next_record, _SLACK_BYTES)
    return Block(data, fault=_gap(stream) or "damaged: it does not end where its length says")


def _pass_over(stream: Stream, length: int, next_record: re.Pattern[bytes]) -> Block:
    start = stream.peek(HEADER_BYTES)
    if inside := next_record.search(start):
        stream.skip(inside.start())
        return Block(start, fault=f"damaged: its length of {length:,} bytes is wrong")
    there = stream.skip(length)
    if there < length:
        cut = f"cut short: {there:,} of {length:,} bytes are there"
        return Block(start, fault=_gap(stream) or cut)
    return Block(start, oversized=True)


def _gap(stream: Stream) -> str | None:
    damage = stream.resume()
    return damage.reason if damage else None
