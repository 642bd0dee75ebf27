"""A text file in any encoding as a stream of UTF-8, so that its readers know one alone."""

import codecs
import re
from collections.abc import Iterator

from ...text.binary import wide_encoding
from ...text.decoding import text_encoding
from .stream import CHUNK_BYTES, Chunk, LineStream, Stream

_SAMPLE_BYTES = 64 * 1024
_WORD_OF_UTF8 = re.compile(rb"(?:[\xe2-\xef][\x80-\xbf]{2}){2}")


def as_utf8(stream: Stream) -> LineStream:
    wide = wide_encoding(stream.peek(4096))
    text = Stream(_from_wide(stream, wide) if wide else _from_narrow(stream))
    if text.peek(3) == codecs.BOM_UTF8:
        text.skip(3)
    head = text.peek(4096)
    first_end = re.search(rb"\r*\n|\r(?=[^\r\n])", head)
    if first_end and first_end[0] == b"\r":  # as Excel for the Mac ends lines
        return LineStream(map(_with_line_feeds, text.chunks()))
    return LineStream(text.chunks())


def _with_line_feeds(chunk: Chunk) -> Chunk:
    return chunk.replace(b"\r", b"\n") if isinstance(chunk, bytes) else chunk


def _from_wide(stream: Stream, codec: str) -> Iterator[Chunk]:
    decoder = codecs.getincrementaldecoder(codec)("replace")
    for chunk in stream.chunks():
        yield decoder.decode(chunk).encode() if isinstance(chunk, bytes) else chunk


def _from_narrow(stream: Stream) -> Iterator[Chunk]:
    """The encoding is settled where the first byte outside ASCII stands, however late."""
    for chunk in stream.chunks():
        if isinstance(chunk, bytes) and not chunk.isascii():
            stream.unread(chunk)
            codec = text_encoding(stream.peek(len(chunk) + _SAMPLE_BYTES))
            yield from stream.chunks() if codec.startswith("utf") else _from_legacy(stream, codec)
            return
        yield chunk


def _from_legacy(stream: Stream, codec: str) -> Iterator[Chunk]:
    decoder = codecs.getincrementaldecoder(codec)("replace")
    while line := stream.read_line(CHUNK_BYTES) or stream.resume():
        # Another program may have appended to the file in UTF-8.
        if isinstance(line, bytes) and not _is_utf8(line):
            yield decoder.decode(line).encode()
        else:
            yield line


def _is_utf8(line: bytes) -> bool:
    try:
        line.decode()
    except UnicodeDecodeError:
        return False
    return bool(_WORD_OF_UTF8.search(line))
