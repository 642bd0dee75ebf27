"""The objects in a stream of JSON, one at a time, whatever stands between them.

JSON Lines, an array, and the arrays that appended exports leave are all read alike. A broken
object costs that object alone.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ...core.limits import MEGABYTE
from ..read_options import past_limit
from ..streams.stream import LineStream
from .json_values import parse_object

_BETWEEN = re.compile(rb"(?:[\s,\[\]\0\x1a\x1e]++|\xef\xbb\xbf)*+")
_BETWEEN_ITEMS = re.compile(rb"[\s,]*+")
_REST_OF_STRING = re.compile(rb'(?:[^"\\\n]++|\\[^\n])*+')
_FIRST_KEY = re.compile(rb'\{\s*("\w{1,30}")')
_LINE_END = re.compile(rb"\n")
_OPENING = re.compile(rb"\{")
_COMMENT = re.compile(rb"#|//|```")
_QUICK_BYTES = 2 * MEGABYTE
_MOST_MISSES = 8
_MOST_DEPTH = 1000


@dataclass(frozen=True, slots=True)
class JsonItem:
    """An object, or what is wrong at this place."""

    offset: int
    fields: dict[str, Any] | None = None
    fault: str = ""


class _BrokenError(ValueError):
    """The end of the object cannot be found."""


class _TooLargeError(Exception):
    """The object has been passed over."""


class JsonScanner:
    def __init__(self, stream: LineStream, page_limit: int, *, one_array: bool = False) -> None:
        """With `one_array`, the stream stands inside an array, and reading ends with that."""
        self._stream = stream
        self._page_limit = page_limit
        self._most = 2 * page_limit + MEGABYTE  # escapes make a record larger than its page
        self._one_array = one_array
        self._in_array = one_array
        self._misses = 0
        self._in_lines = False  # the last object had a line to itself, outside any array
        self._indent: int | None = 0  # of the next object, if it starts its line

    def items(self) -> Iterator[JsonItem]:
        while True:
            start = self._pass_separators()
            if start == b"]":
                return
            if self._indent is not None and _COMMENT.match(self._stream.peek(3)):
                self._stream.skip_line()
                self._indent = 0
            elif start:
                yield self._stray_line() or self._item()
            elif damage := self._stream.resume():
                yield JsonItem(self._stream.record_offset(), fault=damage.reason)
                self._in_array = False
                self._seek_object(b"")
            else:
                if self._in_array:
                    yield JsonItem(
                        self._stream.record_offset(), fault="cut short: the array never ends"
                    )
                return

    def _pass_separators(self) -> bytes:
        """Returns the byte that follows them."""
        pattern = _BETWEEN_ITEMS if self._one_array else _BETWEEN
        size = 32
        while (found := pattern.match(self._stream.peek(size))) and (between := found[0]):
            self._stream.skip(len(between))
            size = min(size * 2, MEGABYTE)
            if b"[" in between or b"]" in between:
                self._in_array = between.rfind(b"[") > between.rfind(b"]")
            _, line_feed, indent = between.rpartition(b"\n")
            if line_feed or self._indent is not None:
                self._indent = len(indent) + (0 if line_feed else self._indent or 0)
        return self._stream.peek(1)

    def _stray_line(self) -> JsonItem | None:
        """In JSON Lines each line that is no object is a record, and is counted as one."""
        if not self._in_lines or self._indent is None or self._stream.peek(1) == b"{":
            return None
        self._in_array = False  # a bracket before it opened a list of other things
        offset = self._stream.record_offset()
        if self._stream.skip_to(_LINE_END):
            self._indent = None
            return JsonItem(offset, fault="not valid JSON: not an object")
        damage = self._stream.resume()
        return JsonItem(offset, fault=damage.reason if damage else "not valid JSON: not an object")

    def _item(self) -> JsonItem:
        offset = self._stream.record_offset()
        head = self._stream.peek(64)
        try:
            if not head.startswith(b"{"):
                raise _BrokenError("not an object")
            fields = self._whole_line() if self._indent is not None else None
            self._in_lines = not self._in_array and (self._in_lines or fields is not None)
            if fields is None and self._in_array:
                fields = self._up_to_sibling(head)
            return JsonItem(offset, self._scanned() if fields is None else fields)
        except _TooLargeError:
            damage = self._stream.resume()  # as when a bomb was dropped: one record, one failure
            return JsonItem(offset, fault=damage.reason if damage else past_limit(self._page_limit))
        except _BrokenError as error:
            self._stream.skip(1)
            self._seek_object(head)
            if not self._stream.peek(1):
                self._in_array = False
            damage = self._stream.resume()
            return JsonItem(offset, fault=damage.reason if damage else f"not valid JSON: {error}")
        except ValueError as error:
            return JsonItem(offset, fault=f"not valid JSON: {error}")

    def _whole_line(self) -> dict[str, Any] | None:
        """The quick way, for an object that has a line to itself."""
        return self._if_whole(self._stream.read_line(_QUICK_BYTES))

    def _up_to_sibling(self, head: bytes) -> dict[str, Any] | None:
        """The quick way in an array, whose objects mostly start with the same key."""
        if not (key := _FIRST_KEY.match(head)) or self._misses > _MOST_MISSES:
            return None
        sibling = re.compile(rb"\},\s{0,24}\{\s{0,24}%s" % key[1])
        fields = self._if_whole(
            self._stream.read_until(sibling, _QUICK_BYTES, 128) + self._stream.read(1)
        )
        self._misses += fields is None
        return fields

    def _if_whole(self, taken: bytes) -> dict[str, Any] | None:
        data = taken.rstrip(b"\r\n\t ,")
        if data.endswith(b"}") and len(taken) < self._most:
            with suppress(ValueError):
                fields = parse_object(data)
                self._stream.unread(taken[len(data) :])
                self._indent = None
                return fields
        self._stream.unread(taken)
        return None

    def _scanned(self) -> dict[str, Any]:
        """The slow way, which finds the object's end by its braces."""
        data = self._object()
        try:
            return parse_object(data)
        except ValueError:
            # A lost quotation mark makes one object of two.
            key = _FIRST_KEY.match(data)
            if key and (sibling := re.search(rb"\}[,\s]{0,8}(\{ ?%s)" % key[1], data)):
                self._stream.unread(data[sibling.start(1) :])
            raise

    def _object(self) -> bytes:
        """One that is too large is followed to its end all the same, but not held."""
        pieces: list[bytes] = []
        size = 0
        try:
            for piece in self._pieces():
                size += len(piece)
                pieces.append(piece)
                if size > self._most:
                    pieces.clear()
        except _BrokenError:
            if size <= self._most:
                self._stream.unread(b"".join(pieces))
                raise
            self._seek_object(b"")
            self._in_array = self._in_array and bool(self._stream.peek(1))
        else:
            self._indent = None
        if size > self._most:
            raise _TooLargeError
        return b"".join(pieces)

    def _pieces(self) -> Iterator[bytes]:
        outside = _outside_strings(None if self._one_array else self._indent)
        size, depth, in_string = 2048, 0, False
        while ahead := self._stream.peek(size):
            at = 0
            if in_string and not any(mark in ahead for mark in (b'"', b"\n", b"\\")):
                at = len(ahead)  # a search is far quicker than a pattern
            while passed := (_REST_OF_STRING if in_string else outside).match(ahead, at):
                at = passed.end()
                mark = ahead[at : at + 1]
                if not mark or (mark == b"\\" and at + 1 == size):  # the window cuts an escape
                    break
                at += 1
                if mark == b'"':
                    in_string = not in_string
                elif in_string or mark == b"\n":
                    raise _BrokenError("a string or an object is never closed")
                elif (depth := depth + (1 if mark == b"{" else -1)) == 0:
                    yield self._stream.read(at)
                    return
                elif depth > _MOST_DEPTH:
                    raise _BrokenError("nested too deeply")
            yield self._stream.read(at)
            size = min(2 * size, MEGABYTE)
        raise _BrokenError("cut short")

    def _seek_object(self, broken: bytes) -> None:
        """Move to where the next object seems to start: on a new line, or with the same key."""
        indent = self._indent
        starts = [] if indent is None else [rb"\n[ \t\[,]{0,%d}\{" % min(max(indent, 1), 24)]
        if key := _FIRST_KEY.match(broken):
            after_sibling = rb"[,\s]{0,8}" if indent is None or self._in_array else b""
            starts.append(rb"[^:\[,\s\\{]%s\{ ?%s ?:" % (after_sibling, key[1]))
        elif indent is None:
            starts.append(rb'\n[ \t]{0,8}\{|,\s{0,8}\{\s{0,8}"')
        if self._stream.skip_to(re.compile(b"|".join(starts))):
            self._stream.skip_to(_OPENING)


@lru_cache(maxsize=32)
def _outside_strings(indent: int | None) -> re.Pattern[bytes]:
    """Passes over plain strings, and stops at any other and at a brace.

    It stops too at a line that opens an object as far in as this one did, and not in a list.
    """
    line_feed = rb"\n"
    if indent is not None:
        line_feed = rb"(?<=[\[,])\r?\n|\n(?![ \t]{%d}\{)" % min(indent, 24)
    return re.compile(rb'(?:[^"{}\r\n]++|"[^"\\\n]*+"|%s|\r)*+' % line_feed)
