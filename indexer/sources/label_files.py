"""Label files: a URL and its labels on each row, as a spreadsheet or a script saved them."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from ..core.errors import InputError
from ..core.fields import names_by_role, plain_name
from ..core.limits import MAX_PAGE_BYTES
from ..core.schemes import canonical_label, schemes
from ..text.binary import binary_kind
from .records.json_scanner import JsonScanner
from .records.tables import HEAD_BYTES, Row, Table, find_header
from .streams.compression import BombGuard, codec_of, decompressed
from .streams.stream import LineStream, Stream, file_chunks
from .streams.utf8 import as_utf8

# The apostrophe with which an export keeps a spreadsheet from running a cell as a formula.
_GUARDED = re.compile(r"'[' ]*[=+\-@\t\r＝＋－＠]")
_JSON_START = re.compile(rb'(?:\s*+(?:#|//|```)[^\n]*+)*+[\s\[]*+\{\s*"')
_KIND_OF_PAGE = re.compile("(?:页面|网页|页|类型|类|型)$")
_PAGE_COLUMNS = frozenset({"html", "text", "content", "body", "maintext"})


@dataclass(frozen=True, slots=True)
class LabelRow:
    line: int
    url: str
    labels: Mapping[str, str]  # a blank cell has no entry


@dataclass(frozen=True, slots=True)
class LabelFile:
    facets: tuple[str, ...]  # every column but the URL and a page's text; callers choose
    rows: tuple[LabelRow, ...]


def read_labels(path: str | Path) -> LabelFile:
    """Read CSV, TSV or JSON, plain or compressed. A fault is refused by its row."""
    try:
        with Path(path).open("rb") as file:
            return labels_from(Stream(file_chunks(file)), path)
    except FileNotFoundError as error:
        raise InputError(f"{path} does not exist. Check the path.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def _as_text(stream: Stream, path: str | Path) -> LineStream:
    if codec := codec_of(stream.peek(16)):
        stream = Stream(decompressed(stream, codec, BombGuard(MAX_PAGE_BYTES)))
    if kind := binary_kind(stream.peek(4096)):
        kind = "a workbook or a zip archive" if kind == "a zip archive" else kind
        raise InputError(f"{path} is {kind}, not a label file. Save the labels as CSV or TSV.")
    return as_utf8(stream)


def labels_from(stream: Stream, path: str | Path) -> LabelFile:
    text = _as_text(stream, path)
    head = text.peek(HEAD_BYTES)
    if _JSON_START.match(head):
        names, rows = [], _json_rows(text)
    elif header := find_header(head, _names_labels) or find_header(head, _has_url):
        _refuse_repeats(header.names, header.lines, path)
        names, rows = header.names, Table(text, header, MAX_PAGE_BYTES, whole_rows=False).rows()
    else:
        raise InputError(
            f"{path} has no 'url' column. Start it with a row that names the columns, "
            "such as: url,genre"
        )
    facets = dict.fromkeys(_facets(tuple(names)).values())
    labelled = []
    for row in rows:
        facets.update(dict.fromkeys(_facets(tuple(row.cells)).values()))
        try:
            labelled.append(_label_row(row))
        except InputError as error:
            raise InputError(f"{path}, row {row.line}: {error}") from error
    return LabelFile(tuple(facets), tuple(row for row in labelled if row.url))


def _has_url(names: list[str]) -> bool:
    return _url_column(tuple(names)) is not None


def _names_labels(names: list[str]) -> bool:
    """A title above the header may be the word URL alone."""
    return _has_url(names) and len(list(filter(None, names))) > 1


def _refuse_repeats(names: list[str], line: int, path: str | Path) -> None:
    columns = [_column_name(name) for name in names if name]
    for column in ("url", *schemes()):
        if columns.count(column) > 1:
            raise InputError(f"{path}, row {line}: two columns are named '{column}'. Keep one.")


def _json_rows(text: LineStream) -> Iterator[Row]:
    for item in JsonScanner(text, MAX_PAGE_BYTES).items():
        values = (item.fields or {}).items()
        cells = {name: _cell(value) for name, value in values if not isinstance(value, dict)}
        yield Row(item.offset, cells, item.fault)


def _cell(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_cell, value))
    return "" if value is None else str(value)


def _label_row(row: Row) -> LabelRow:
    if row.fault:
        raise InputError(f"{row.fault[0].upper()}{row.fault[1:]}. Mend or remove that row.")
    names = tuple(row.cells)
    url = _value(row.cells.get(_url_column(names) or "", ""))
    given = {facet: _value(row.cells[name]) for name, facet in _facets(names).items()}
    labels = {facet: _label(facet, value) for facet, value in given.items() if value}
    if not url and (labels.keys() & schemes() or (labels and not given.keys() & schemes())):
        raise InputError("It has a label but no url. Add the page's URL, or remove the row.")
    return LabelRow(row.line, url, labels)


def _value(cell: str) -> str:
    value = cell.strip().strip("\u200b\ufeff")
    return value[1:].strip() if _GUARDED.match(value) else value


@lru_cache(maxsize=256)
def _url_column(names: tuple[str, ...]) -> str | None:
    return next(iter(names_by_role(names, {}).get("url", ())), None)


@lru_cache(maxsize=256)
def _facets(names: tuple[str, ...]) -> dict[str, str]:
    """A column's name in the file to its facet."""
    passed_over = ("", _url_column(names))
    return {
        name: _column_name(name)
        for name in names
        if name not in passed_over and plain_name(name) not in _PAGE_COLUMNS
    }


def _column_name(name: str) -> str:
    name = _simple(name)
    return next((facet for facet in schemes() if _other_names(facet).get(name) == ""), name)


@lru_cache(maxsize=1024)
def _label(facet: str, given: str) -> str:
    if facet not in schemes():
        return given
    known = _other_names(facet)
    name = _simple(given)
    key = known.get(name) or known.get(_KIND_OF_PAGE.sub("", name))
    if not key and not name.isascii():
        from ..text.folding import simplify

        name = simplify(name)
        key = known.get(name) or known.get(_KIND_OF_PAGE.sub("", name))
    # A cell may hold line breaks or terminal codes, and the message must stay one plain line.
    return key or canonical_label(facet, "".join(c if c.isprintable() else " " for c in given[:80]))


def _simple(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).lower().split())


@cache
def _other_names(facet: str) -> dict[str, str]:
    """A name to the label that it means, or to nothing if it names the facet itself."""
    listed = json.loads((Path(__file__).parent / "data/label_names.json").read_bytes())[facet]
    own = {key: [key, *names.values()] for key, names in schemes()[facet].items()}
    return {
        _simple(name): key
        for table in (listed, own)
        for key, names in table.items()
        for name in names
    }
