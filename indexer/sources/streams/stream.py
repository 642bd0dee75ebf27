"""A forward-only reader of bytes that can look ahead, and that stops at damage until resumed."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO

CHUNK_BYTES = 128 * 1024
_NOT_BLANK = re.compile(rb"[^ \t\r\n\0]")


@dataclass(frozen=True, slots=True)
class Damage:
    """A gap in the data."""

    reason: str
    is_cut: bool = False  # the data ended early; nothing in it was seen to be wrong
    unchecked: int = 0  # how many bytes before the gap no checksum has vouched for


@dataclass(frozen=True, slots=True)
class MemberStart:
    """The data that follows comes from the gzip member or zstd frame at this byte of the file."""

    offset: int


Chunk = bytes | Damage | MemberStart


def file_chunks(file: IO[bytes]) -> Iterator[Chunk]:
    # read1 hands over what a slow pipe has so far.
    read = getattr(file, "read1", file.read)
    try:
        yield from iter(lambda: read(CHUNK_BYTES), b"")
    except OSError as error:
        yield Damage(f"cannot be read further: {error.strerror or error}")


class Stream:
    """Damage looks like the end of the data, so no record can be made of both sides of a gap."""

    def __init__(self, chunks: Iterable[Chunk]) -> None:
        self.damage: Damage | None = None
        self._chunks = iter(chunks)
        self._buffer = b""
        self._at = 0
        self._fetched = 0
        self._members = deque([(0, 0)])  # (position in the data, offset in the file)
        self._last_offset = -1

    @property
    def position(self) -> int:
        return self._fetched - len(self._buffer) + self._at

    def record_offset(self) -> int:
        """The offset of a record that starts here: as a CDX index gives it, and always rising."""
        self.peek(1)
        position = self.position
        self._forget_members_before(position)
        start, offset = self._members[0]
        self._last_offset = max(offset + position - start, self._last_offset + 1)
        return self._last_offset

    def resume(self) -> Damage | None:
        """Step over the damage at which reading has stopped, if any, and return it."""
        if self.peek(1):
            return None
        damage, self.damage = self.damage, None
        return damage

    def peek(self, size: int) -> bytes:
        missing = size - len(self._buffer) + self._at
        if missing > 0:
            pieces = [self._buffer[self._at :]]
            while missing > 0 and (chunk := self._fetch()):
                pieces.append(chunk)
                missing -= len(chunk)
            self._hold(b"".join(filter(None, pieces)))
        return self._buffer[self._at : self._at + size]

    def read(self, size: int) -> bytes:
        data = self.peek(size)
        self._at += len(data)
        return data

    def read_some(self, most: int = CHUNK_BYTES) -> bytes:
        """What is at hand. Empty only at the end or at damage."""
        self.peek(1)
        return self.read(min(most, len(self._buffer) - self._at))

    def unread(self, data: bytes) -> None:
        """Put back the bytes last read."""
        if len(data) <= self._at:
            self._at -= len(data)
        else:
            self._hold(data + self._buffer[self._at :], put_back=data)

    def read_line(self, most: int) -> bytes:
        """Up to and including a line feed, or `most` bytes if none comes before."""
        pieces = []
        while most > 0 and self.peek(1):
            end = self._buffer.find(b"\n", self._at, self._at + most)
            pieces.append(self.read_some(most if end < 0 else end + 1 - self._at))
            most = most - len(pieces[-1]) if end < 0 else 0
        return b"".join(pieces)

    def skip(self, size: int) -> int:
        """Pass over up to `size` bytes, and say how many there were."""
        left = size
        while left > 0 and (data := self.read_some(left)):
            left -= len(data)
        return size - left

    def skip_line(self) -> None:
        while (piece := self.read_line(CHUNK_BYTES)) and not piece.endswith(b"\n"):
            pass

    def skip_blanks(self) -> bool:
        """Pass over white space and NUL, and say whether anything follows."""
        while self.peek(1):
            if found := _NOT_BLANK.search(self._buffer, self._at):
                self._at = found.start()
                return True
            self._at = len(self._buffer)
        return False

    def skip_to(self, pattern: re.Pattern[bytes], longest: int = 64) -> bool:
        """Move to the next match, which is at most `longest` bytes, or else to the end."""
        while not (found := pattern.search(self._buffer, self._at)):
            self._at = max(self._at, len(self._buffer) - longest)
            held = len(self._buffer) - self._at
            if len(self.peek(held + 1)) == held:
                self._at = len(self._buffer)
                return False
        self._at = found.start()
        return True

    def read_until(self, pattern: re.Pattern[bytes], most: int, longest: int = 64) -> bytes:
        """All before the next match or the end, but little more than `most` bytes of it."""
        pieces = []
        while not (found := pattern.search(self._buffer, self._at)) and most >= 0:
            pieces.append(self.read(max(len(self._buffer) - self._at - longest, 0)))
            most -= len(pieces[-1])
            held = len(self._buffer) - self._at
            if len(self.peek(held + 1)) == held:
                return b"".join([*pieces, self.read(held)])
        return b"".join([*pieces, self.read(found.start() - self._at if found else 0)])

    def part(self, size: int) -> Iterator[Chunk]:
        """The next `size` bytes, and the damage if they are not all there."""
        while size > 0 and (data := self.read_some(min(size, CHUNK_BYTES))):
            size -= len(data)
            yield data
        if size > 0:
            yield self.resume() or Damage(f"cut short: its last {size:,} bytes are missing")

    def drain(self) -> Damage | None:
        """Pass over all that is left, and return the first damage in it."""
        gaps = [chunk for chunk in self.chunks() if isinstance(chunk, Damage)]
        return gaps[0] if gaps else None

    def chunks(self) -> Iterator[bytes | Damage]:
        """All that is left, gaps included."""
        while chunk := self.read_some() or self.resume():
            yield chunk

    def _hold(self, unread: bytes, put_back: bytes = b"") -> None:
        self._buffer, self._at = unread, 0

    def _fetch(self) -> bytes:
        while self.damage is None and (chunk := next(self._chunks, None)) is not None:
            if isinstance(chunk, Damage):
                self.damage = chunk
            elif isinstance(chunk, MemberStart):
                self._note_member(chunk.offset)
            elif chunk:
                self._fetched += len(chunk)
                return chunk
        return b""

    def _note_member(self, offset: int) -> None:
        self._forget_members_before(self.position)
        if self._members[-1][0] == self._fetched:
            self._members.pop()
        self._members.append((self._fetched, offset))

    def _forget_members_before(self, position: int) -> None:
        while len(self._members) > 1 and self._members[1][0] <= position:
            self._members.popleft()


class LineStream(Stream):
    """A stream of text, whose records stand on numbered lines."""

    def __init__(self, chunks: Iterable[Chunk]) -> None:
        super().__init__(chunks)
        self._line = 1
        self._counted_to = 0

    @property
    def line(self) -> int:
        self._line += self._buffer.count(b"\n", self._counted_to, self._at)
        self._line -= self._buffer.count(b"\n", self._at, self._counted_to)
        self._counted_to = self._at
        return self._line

    def record_offset(self) -> int:
        """The line on which a record starts. Those that share a line count on from it."""
        self._last_offset = max(self.line, self._last_offset + 1)
        return self._last_offset

    def _hold(self, unread: bytes, put_back: bytes = b"") -> None:
        self._line = self.line - put_back.count(b"\n")
        self._counted_to = 0
        super()._hold(unread)
