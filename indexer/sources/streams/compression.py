"""Streamed gzip, zstd, bzip2 and xz, in bounded memory, going on at the member after any damage."""

import re
import time
from collections import deque
from collections.abc import Iterator
from typing import Any

import zstandard
from zlib_ng import zlib_ng

from ...core.limits import MAX_PAGE_BYTES, MEGABYTE
from ..read_options import past_limit
from .stream import CHUNK_BYTES, Chunk, Damage, MemberStart, Stream

zlib: Any = zlib_ng  # its type stubs lack `copy`, and mistake `error`

_MAGIC = {
    "gzip": re.compile(rb"\x1f\x8b\x08[\x00-\x1f]"),
    "zstd": re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"),
    "bzip2": re.compile(rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)"),
    "xz": re.compile(rb"\xfd7zXZ\x00"),
}
_ZSTD_FRAME = re.compile(rb"\x28\xb5\x2f\xfd")
_ZSTD_DICTIONARY_FRAME = b"\x5d\x2a\x4d\x18"
_INPUT_BYTES = 32 * 1024
_REWIND_BYTES = 256 * 1024
_MOST_BOMBS = 3
_BOMB_RATIO = 100
# How many page limits of a bomb are unpacked, in a few seconds, in the hope of records behind it.
_PATIENCE = {"gzip": 72, "zstd": 288, "bzip2": 36, "xz": 36}
_PATIENCE_SECONDS = 5  # of CPU, for bytes that are quick to unpack and slow to pass over


class BombGuard:
    """Tells a compression bomb from a large file, by what it unpacks without giving a record."""

    def __init__(self, max_page_bytes: int) -> None:
        self.max_page_bytes = max_page_bytes
        self.unit = max(max_page_bytes, MAX_PAGE_BYTES)
        self.bombs = 0
        self.reset()

    def reset(self) -> None:
        self._packed = self._unpacked = 0
        self._deadline: float | None = None

    def allows(self, packed: int, unpacked: int, codec: str) -> bool:
        self._packed += packed
        self._unpacked += unpacked
        if self._unpacked <= max(3 * self.unit, self._packed * _BOMB_RATIO):
            return True
        self._deadline = self._deadline or time.process_time() + _PATIENCE_SECONDS
        has_patience = not self.bombs and self._unpacked <= self.unit * _PATIENCE[codec]
        if has_patience and time.process_time() < self._deadline:
            return True
        self.bombs += 1
        self.reset()
        return False

    @property
    def reason(self) -> str:
        return f"a compression bomb: it unpacks to a record {past_limit(self.max_page_bytes)}"


class _MemberError(Exception):
    """The message is the reason."""


def codec_of(head: bytes) -> str | None:
    return next((codec for codec, magic in _MAGIC.items() if magic.match(head)), None)


def codec_within(data: bytes) -> str | None:
    """The codec of members that start further in, and more than one, as chance would not."""
    return next((codec for codec, magic in _MAGIC.items() if len(magic.findall(data)) > 1), None)


def decompressed(packed: Stream, codec: str, guard: BombGuard) -> Iterator[Chunk]:
    return _Decompression(packed, codec, guard).chunks()


class _Decompression:
    def __init__(self, packed: Stream, codec: str, guard: BombGuard) -> None:
        self._packed = packed
        self._codec = codec
        self._guard = guard
        self._window = min(8 * guard.unit, 2**31)
        self._zstd: zstandard.ZstdDecompressor | None = None
        self._recent: deque[bytes] = deque()  # the end of this member's input, to search again
        self._recent_bytes = self._member_bytes = 0

    def chunks(self) -> Iterator[Chunk]:
        next_member = _ZSTD_FRAME if self._codec == "zstd" else _MAGIC[self._codec]
        bombs_before = self._guard.bombs
        while self._guard.bombs < bombs_before + _MOST_BOMBS:
            if not self._packed.skip_blanks():
                if not (outer_damage := self._packed.resume()):
                    return
                yield outer_damage
                continue
            try:
                yield from self._member()
            except _MemberError as error:
                # A member that was cut has swallowed the start of those after it.
                self._packed.unread(b"".join(self._recent))
                self._packed.skip(1)
                self._packed.skip_to(next_member)
                is_cut = str(error).startswith("cut short")
                yield self._packed.resume() or Damage(str(error), is_cut, self._member_bytes)
        yield Damage(f"the rest is not read, after {_MOST_BOMBS} compression bombs")

    def _member(self) -> Iterator[Chunk]:
        self._recent.clear()
        self._recent_bytes = self._member_bytes = 0
        position = self._packed.position
        yield MemberStart(position)
        if not _MAGIC[self._codec].match(self._packed.peek(10)):
            raise _MemberError(f"damaged: bytes that are not {self._codec} data")
        unpack = {"gzip": self._gzip, "zstd": self._zstd_frame}.get(self._codec, self._bzip2_or_xz)
        for data in unpack():
            if not self._guard.allows(self._packed.position - position, len(data), self._codec):
                raise _MemberError(self._guard.reason)
            position = self._packed.position
            self._member_bytes += len(data)
            yield data

    def _take(self, size: int | None = None) -> bytes:
        """Exactly `size` bytes of input, or without a size what is at hand."""
        data = self._packed.read_some(_INPUT_BYTES) if size is None else self._packed.read(size)
        self._recent.append(data)
        self._recent_bytes += len(data)
        while self._recent_bytes > _REWIND_BYTES and len(self._recent) > 1:
            self._recent_bytes -= len(self._recent.popleft())
        if len(data) < (1 if size is None else size):
            raise _MemberError(f"cut short: the {self._codec} data ends early")
        return data

    def _corrupt(self, error: Exception) -> _MemberError:
        cause = str(error).rpartition(": ")[2].lower()
        if "memory" in cause:
            return _MemberError(
                f"its {self._codec} window is larger than the limit of "
                f"{self._window // MEGABYTE} MB, which is 8 times --max-page-mb"
            )
        return _MemberError(f"damaged {self._codec} data ({cause})")

    def _gzip(self) -> Iterator[bytes]:
        inflater = zlib.decompressobj(wbits=31)
        first = True
        while not inflater.eof:
            data = inflater.unconsumed_tail or self._take()
            before = None if first else inflater.copy()
            first = False
            try:
                yield inflater.decompress(data, 8 * CHUNK_BYTES)
            except zlib.error as error:
                yield from _salvage(before or zlib.decompressobj(wbits=31), data)
                raise self._corrupt(error) from error
        self._packed.unread(inflater.unused_data)

    def _bzip2_or_xz(self) -> Iterator[bytes]:
        import bz2
        import lzma

        unpacker = (
            lzma.LZMADecompressor(memlimit=self._window)
            if self._codec == "xz"
            else bz2.BZ2Decompressor()
        )
        while not unpacker.eof:
            # Small steps, because a call that meets damage loses its output.
            data = self._take() if unpacker.needs_input else b""
            try:
                yield unpacker.decompress(data, _INPUT_BYTES)
            except (OSError, lzma.LZMAError) as error:
                raise self._corrupt(error) from error
        self._packed.unread(unpacker.unused_data)

    def _zstd_frame(self) -> Iterator[bytes]:
        try:
            if _ZSTD_FRAME.match(self._packed.peek(4)):
                yield from self._zstd_blocks()
            else:
                self._skippable_frame()
        except zstandard.ZstdError as error:
            raise self._corrupt(error) from error

    def _zstd_blocks(self) -> Iterator[bytes]:
        """A block at a time (RFC 8878, 3.1.1), which alone bounds the output of one call."""
        self._zstd = self._zstd or zstandard.ZstdDecompressor(max_window_size=self._window)
        unpacker = self._zstd.decompressobj()
        header = self._take(5)
        has_checksum = header[4] & 4
        unpacker.decompress(header + self._take(zstandard.frame_header_size(header) - 5))
        last = False
        while not last:
            header = self._take(3)
            bits = int.from_bytes(header, "little")
            last, repeats_one_byte = bits & 1, bits >> 1 & 3 == 1
            yield unpacker.decompress(header + self._take(1 if repeats_one_byte else bits >> 3))
        if has_checksum:
            unpacker.decompress(self._take(4))

    def _skippable_frame(self) -> None:
        header = self._take(8)
        size = int.from_bytes(header[4:], "little")
        if not header.startswith(_ZSTD_DICTIONARY_FRAME) or size > self._guard.unit:
            if self._packed.skip(size) < size:
                self._recent.clear()
                raise _MemberError("cut short: the zstd data ends early")
            return
        dictionary = self._take(size)
        if _ZSTD_FRAME.match(dictionary):
            reader = zstandard.ZstdDecompressor().stream_reader(dictionary)
            dictionary = reader.read(self._guard.unit)
        self._zstd = zstandard.ZstdDecompressor(
            zstandard.ZstdCompressionDict(dictionary), max_window_size=self._window
        )


def _salvage(inflater: Any, data: bytes) -> Iterator[bytes]:
    """What inflates before the damage in `data`, which the call that met it threw away."""
    try:
        for start in range(0, len(data), 16):
            yield inflater.decompress(data[start : start + 16])
    except zlib.error:
        return
