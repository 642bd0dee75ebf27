"""Reading a record of a stated length from a WARC or ARC, which may be wrong or not all there."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..core.records import Failed, Record
from .captures import HEADER_BYTES, Capture, Response, parse_response
from .content import ends_page
from .source import Source
from .stream import Stream

_SLACK_BYTES = 4096


@dataclass(frozen=True, slots=True)
class Block:
    data: bytes
    oversized: bool = False  # `data` is only its start
    fault: str | None = None


def records_of(
    stream: Stream,
    source: Source,
    record_start: re.Pattern[bytes],
    read_record: Callable[[Stream, Source, int], Record | None],
) -> Iterator[Record]:
    """Every record of an archive, and one failure for each damaged stretch between them."""
    reported = False
    while stream.skip_blanks() or stream.damage:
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


def block_outcome(block: Block, capture: Capture, content_type: str, source: Source) -> Record:
    """`content_type` is the archive's own word, which counts if the block has no HTTP head."""
    response = parse_response(block.data) or Response(200, {"content-type": content_type})
    if decided := capture.without_body(response):
        return decided
    body = block.data[response.body_start :]
    if block.oversized:
        return capture.oversized(body, response, source.limit)
    return capture.with_body(body, response, source.limit)


def read_block(
    stream: Stream, length: int, next_record: re.Pattern[bytes], source: Source
) -> Block:
    """Read `length` bytes, and leave the stream at the record after them."""
    if length > source.limit + HEADER_BYTES:
        return _pass_over(stream, length, next_record)
    data = stream.read(length)
    if len(data) == length:
        following = stream.peek(_SLACK_BYTES).lstrip(b"\r\n\t \0")
        if not following and stream.damage and stream.damage.taints:
            stream.skip_blanks()
            return Block(data, fault=_gap(stream))
        if not following or next_record.match(following):
            return Block(data)
    return _mend(stream, data, length, next_record)


def _mend(stream: Stream, data: bytes, length: int, next_record: re.Pattern[bytes]) -> Block:
    """Find the true end of a record that does not end where it says."""
    following = stream.peek(_SLACK_BYTES)
    if inside := next_record.search(data + following):
        end = inside.start()
        if end < len(data):
            stream.unread(data[end:])
            if length - end <= 8 or ends_page(data[:end]):
                return Block(data[:end])
            return Block(data[:end], fault=f"cut short: {end:,} of {length:,} bytes are there")
        rest = following[: end - len(data)]
        if len(rest.strip()) <= 8 or (ends_page(rest) and not ends_page(data)):
            return Block(data + stream.read(len(rest)))
    if len(data) < length:
        cut = f"cut short: {len(data):,} of {length:,} bytes are there"
        if stream.damage is None and length - len(data) <= 4 and ends_page(data):
            return Block(data)
        return Block(data, fault=_gap(stream) or cut)
    return (
        Block(data)
        if ends_page(data) or _starts_record(following)
        else _overrun(stream, data, next_record)
    )


def _starts_record(following: bytes) -> bool:
    """The padding is where it should be, so the damage belongs to what comes next."""
    return following.startswith((b"\r\n\r\n", b"\n"))


def _overrun(stream: Stream, data: bytes, next_record: re.Pattern[bytes]) -> Block:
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
