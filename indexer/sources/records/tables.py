"""The rows of a CSV or TSV file, as scripts and spreadsheets write them."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec, module_from_spec
from types import ModuleType

from ...core.fields import plain_name
from ...core.limits import MEGABYTE
from ...text.decoding import decode_text
from ..read_options import past_limit
from ..streams.stream import LineStream

HEAD_BYTES = 64 * 1024
_DELIMITERS = "\t,;|"
_MOST_TITLE_LINES = 50
_MOST_CELLS = 4 * MEGABYTE
_EMPTY_ROWS = re.compile(rb"[\s,;|\0]*\n")
_QUOTED = re.compile(rb'(?:[^"]++|"")*+')
_URL = re.compile(r"\s*[A-Za-z]+://")


def _own_csv() -> ModuleType:
    """The parser of `csv` without its limit of 128 KB a cell. Ours is applied to rows.

    The limit belongs to the module, so a second instance leaves the rest of the process alone.
    """
    spec = find_spec(csv.reader.__module__)
    assert spec and spec.loader
    parser = module_from_spec(spec)
    spec.loader.exec_module(parser)
    parser.field_size_limit(2**31 - 1)
    return parser


_csv = _own_csv()


@dataclass(frozen=True, slots=True)
class Header:
    names: list[str]
    delimiter: str
    lines: int  # of the file, up to and including the header


@dataclass(frozen=True, slots=True)
class Row:
    """A cell for each column's name, or what is wrong at this place."""

    line: int
    cells: dict[str, str]
    fault: str = ""


class _QuoteError(ValueError):
    pass


class _WidthError(ValueError):
    pass


def find_header(head: bytes, is_header: Callable[[list[str]], bool]) -> Header | None:
    """The first line that `is_header` accepts, under any separator. Titles may stand above it."""
    for number, line in enumerate(head.split(b"\n")[:_MOST_TITLE_LINES], 1):
        text = decode_text(line).replace("\r", "")
        splits = {
            delimiter: _names(
                next(_csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])
            )
            for delimiter in _DELIMITERS
        }
        for delimiter in sorted(splits, key=lambda one: -len(splits[one])):
            if is_header(splits[delimiter]):
                return Header(splits[delimiter], delimiter, number)
    return None


def _names(cells: list[str]) -> list[str]:
    return [cell.replace("\ufeff", "").strip().strip('"') for cell in cells]


class Table:
    def __init__(
        self, stream: LineStream, header: Header, page_limit: int, *, whole_rows: bool = True
    ) -> None:
        self._stream = stream
        self._names = header.names
        self._delimiter = header.delimiter
        self._page_limit = page_limit
        self._most = 2 * page_limit + MEGABYTE  # quotes are doubled, and other cells take room
        self._taken = bytearray()  # the row being read
        self._url_column: int | None = None
        self._all_full = whole_rows  # until a row shows that the writer leaves out empty cells
        for _ in range(header.lines):
            stream.skip_line()

    def rows(self) -> Iterator[Row]:
        """All but empty rows and repeats of the header."""
        lost = False  # after a broken row, lines may be the inside of one of its cells
        while self._stream.peek(1) or self._stream.damage:
            line = self._stream.line
            try:
                cells = self._cells()
            except ValueError as error:
                damage = self._stream.resume()
                if damage or not lost or not isinstance(error, _QuoteError | _WidthError):
                    yield Row(line, {}, damage.reason if damage else str(error))
                lost = lost or isinstance(error, _QuoteError) or damage is not None
                continue
            if not any(map(str.strip, cells)):
                self._skip_empty_rows()
            elif not self._is_header(cells):
                lost = lost and not self._is_sound(cells)
                if not lost:
                    self._learn_from(cells)
                    yield Row(line, named_cells(self._names, cells))

    def _cells(self) -> list[str]:
        self._taken.clear()
        reader = _csv.reader(
            self._lines(), delimiter=self._delimiter, skipinitialspace=True, strict=True
        )
        try:
            cells = next(reader, [])
        except _csv.Error:
            cells = self._first_line_alone()
        if not self._taken.endswith(b"\n"):
            if self._stream.damage:
                raise ValueError(self._stream.damage.reason)
            if self._all_full and len(cells) < self._width and any(map(str.strip, cells)):
                raise ValueError("cut short: the last row lacks cells")
        if any(map(str.strip, cells[len(self._names) :])):
            raise _WidthError(
                f"the row has {len(cells)} cells, and the header {len(self._names)}; "
                "put quotes round a cell that holds the separator"
            )
        return cells

    @property
    def _width(self) -> int:
        return len(self._names)

    def _lines(self) -> Iterator[str]:
        size = separators = 0
        while line := self._next_lines(self._most + 1 - size):
            self._taken += line
            size += len(line)
            if size > self._most:
                self._pass_over_row()
                raise ValueError(past_limit(self._page_limit))
            separators += line.count(self._delimiter.encode())
            if separators > _MOST_CELLS:
                self._pass_over_row()
                raise ValueError(f"the row has more than {_MOST_CELLS:,} separators")
            yield _text(line)

    def _next_lines(self, most: int) -> bytes:
        """Inside a quoted cell, the lines that cannot end it come at once."""
        inside = self._quoted_text(most) if self._taken else b""
        return inside + self._stream.read_line(most - len(inside))

    def _pass_over_row(self) -> None:
        """A row ends with a line on which its quotes have come out even."""
        quotes = self._taken.count(b'"')
        piece = bytes(self._taken[-1:])
        self._taken.clear()
        while piece and (quotes % 2 or not piece.endswith(b"\n")):
            piece = self._quoted_text() if quotes % 2 else b""
            piece += self._stream.read_line(HEAD_BYTES)
            quotes += piece.count(b'"')

    def _quoted_text(self, most: int = HEAD_BYTES) -> bytes:
        """From inside a quoted cell, as much as surely belongs to it."""
        ahead = self._stream.peek(min(most, HEAD_BYTES))
        quoted = _QUOTED.match(ahead) if b'"' in ahead else None
        return self._stream.read(quoted.end() if quoted else len(ahead))

    def _skip_empty_rows(self) -> None:
        while empty := _EMPTY_ROWS.match(self._stream.peek(4096)):
            self._stream.skip(empty.end())

    def _first_line_alone(self) -> list[str]:
        """For files written without quoting, where a quotation mark is only text."""
        end = self._taken.find(b"\n") + 1 or len(self._taken)
        self._stream.unread(bytes(self._taken[end:]))
        del self._taken[end:]
        first = bytes(self._taken)
        text = _text(first).rstrip("\r\n")
        cells = text.split(self._delimiter)
        following = self._stream.peek(HEAD_BYTES).partition(b"\n")[0].strip()
        is_row_next = not following or following.count(self._delimiter.encode()) + 1 >= self._width
        is_closed = text.count('"') % 2 == 0
        if len(cells) == self._width and (is_closed or (first.endswith(b"\n") and is_row_next)):
            return [_unquoted(cell) for cell in cells]
        raise _QuoteError("a quoted cell is cut short or never closed")

    def _is_header(self, cells: list[str]) -> bool:
        """Appended exports repeat it, and not always in the same order."""
        if len(cells[0]) > 200 or plain_name(cells[0]) not in map(plain_name, self._names):
            return False
        if set(map(plain_name, cells)) - {""} != set(map(plain_name, self._names)) - {""}:
            return False
        spelt = {plain_name(name): name for name in self._names}
        self._names = [spelt.get(plain_name(cell), "") for cell in cells]
        self._url_column = None
        return True

    def _learn_from(self, cells: list[str]) -> None:
        self._all_full = self._all_full and len(cells) >= self._width
        if self._url_column is None:
            self._url_column = next((at for at, cell in enumerate(cells) if _URL.match(cell)), None)

    def _is_sound(self, cells: list[str]) -> bool:
        at = self._url_column
        return len(cells) >= self._width and (at is None or bool(_URL.match(cells[at])))


def named_cells(names: list[str], cells: list[str]) -> dict[str, str]:
    named = dict.fromkeys(filter(None, names), "")
    for column, (name, cell) in enumerate(zip(names, cells, strict=False), 1):
        if name and not named[name]:
            named[name] = cell
        elif name and cell and cell != named[name]:
            named[f"{name} (column {column})"] = cell
    return named


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]++|"")*+"', cell) else cell


def _text(line: bytes) -> str:
    try:
        return line.replace(b"\0", b"").decode().lstrip("\ufeff").removesuffix("\x1a")
    except UnicodeDecodeError:  # another program has appended to the file
        return decode_text(line)
