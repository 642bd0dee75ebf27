"""Joining a WARC record that was written in segments, often across files (WARC 1.1, 7)."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from ...core.records import Failed, Record
from .blocks import Block
from .responses import HEADER_BYTES

INCOMPLETE = "cut short: a segment of the record is missing; give all its files in one run"
_HELD_PAGES = 4


@dataclass(frozen=True, slots=True)
class Segment(Failed):
    """A part of a record, which is a failure unless the other parts come too."""

    record_id: str
    number: int  # from 1
    is_last: bool
    block: Block = field(repr=False)
    limit: int  # of a page
    outcome: Callable[[Block], Record | None] | None  # of the whole; the first segment has it


def joined(records: Iterable[Record]) -> Iterator[Record]:
    """The records with each one's segments as one. Those that stay incomplete come last."""
    held: dict[str, dict[int, Segment]] = {}
    size = 0
    for record in records:
        if not isinstance(record, Segment):
            yield record
            continue
        parts = held.setdefault(record.record_id, {})
        if record.number not in parts:
            parts[record.number] = _within_limit(record, parts.values())
            size += len(parts[record.number].block.data)
        if len(parts) == max(parts) and parts[len(parts)].is_last and 0 not in parts:
            size -= _size(held.pop(record.record_id).values())
            yield from filter(None, [_whole(parts)])
        while size > _HELD_PAGES * (record.limit + HEADER_BYTES):
            oldest = held.pop(next(iter(held)))
            size -= _size(oldest.values())
            yield from oldest.values()
    for parts in held.values():
        yield from parts.values()


def _size(segments: Iterable[Segment]) -> int:
    return sum(len(segment.block.data) for segment in segments)


def _within_limit(segment: Segment, others: Iterable[Segment]) -> Segment:
    if _size([segment, *others]) <= segment.limit + HEADER_BYTES:
        return segment
    start = segment.block.data[:HEADER_BYTES] if segment.number == 1 else b""
    return replace(segment, block=Block(start, oversized=True))


def _whole(parts: dict[int, Segment]) -> Record | None:
    first = parts[1]
    assert first.outcome
    blocks = [parts[number].block for number in sorted(parts)]
    return first.outcome(
        Block(
            b"".join(block.data for block in blocks),
            oversized=any(block.oversized for block in blocks),
            truncated=any(block.truncated for block in blocks),
        )
    )
