"""ARC, versions 1 and 2: a line that describes a capture, then the capture."""

import re
from collections.abc import Iterator

from ...core.records import Record
from ...text.decoding import decode_text
from ..capture_times import capture_time
from ..source import Source
from ..streams.stream import Stream
from .blocks import block_outcome, read_block, records_of
from .responses import CapturedResponse

# A URL may hold blanks, so the line is recognised by the address and date that follow it.
RECORD_START = re.compile(
    rb"(?P<url>(?:https?|ftp|dns|filedesc|whois|file|metadata):[^\n]{0,3800}?) "
    rb"(?:[0-9a-fA-F.:]{1,45}|-) (?P<date>\d{8,17}) (?P<type>[^\n]{0,200}?) ?"
    rb"(?<= )(?P<length>\d{1,18}) ?\r?\n",
    re.IGNORECASE,
)


def read_arc(stream: Stream, source: Source) -> Iterator[Record]:
    return records_of(stream, source, RECORD_START, _read_record)


def _read_record(stream: Stream, source: Source, offset: int) -> Record | None:
    line = RECORD_START.match(stream.read_line(4096))
    assert line, "the caller has seen this line"
    capture = CapturedResponse(
        decode_text(line["url"]), capture_time(line["date"].decode()), source.at(offset)
    )
    if capture.url.startswith("filedesc:"):  # writers disagree on what its length counts
        stream.skip_to(RECORD_START, 4096)
        return None
    block = read_block(stream, int(line["length"]), RECORD_START, source)
    if block.fault:
        return capture.failed(block.fault)
    return block_outcome(block, capture, decode_text(line["type"]).partition(" ")[0], source, {})
