"""Recognising an input by its content, and handing it to its reader."""

from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from ..core.records import Record
from . import arc, warc
from .compression import codec_of, decompressed
from .html_files import read_html
from .json_records import read_json
from .source import Source
from .stream import Stream


def read_stream(stream: Stream, source: Source, file: IO[bytes] | None = None) -> Iterator[Record]:
    head = stream.peek(4096)
    if codec := codec_of(head):
        unpacked = Stream(decompressed(stream, codec, source.guard))
        return read_stream(unpacked, replace(source, depth=source.depth + 1))
    if warc.RECORD_START.match(head):
        return warc.read_warc(stream, source)
    if arc.RECORD_START.match(head):
        return arc.read_arc(stream, source)
    if head.startswith(b"{"):
        return read_json(stream, source)
    return read_html(stream, source)
