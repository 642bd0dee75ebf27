"""Pages from the rows of a Parquet file or a workbook."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from ...core.errors import DamagedDocumentError
from ...core.fields import names_by_role
from ...core.records import Record
from ...core.sandbox import contained
from ..source import Source
from ..streams.stream import Damage, Stream
from ..workbooks import Sheet, Workbook
from .record_files import as_json_value, lacking_field, page_from
from .tables import named_cells

PARQUET_START = b"PAR1\x15"

_BATCH_ROWS = 64
_MOST_TITLE_ROWS = 50
_ADDRESS = re.compile(r"\s*(?:[a-z]+://|www\.|/)", re.IGNORECASE)


def read_parquet(stream: Stream, source: Source) -> Iterator[Record]:
    """A record's offset is its row, from 1."""
    from arro3.io import read_parquet as batches_of

    row = 0
    try:
        with _seekable(stream, source) as path:
            contained(_check_opens, os.fsencode(path))
            batches = batches_of(path, batch_size=_BATCH_ROWS)
            names = batches.schema.names
            chosen = source.options.fields
            is_nested = any("." in name for name in chosen.values())
            if not is_nested and (fault := lacking_field(names_by_role(names, chosen), names)):
                yield source.unusable(f"not a crawl: {fault}")
                return
            for batch in batches:
                for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    row += 1
                    fields = as_json_value(dict(zip(names, cells, strict=True)))
                    yield page_from(fields, source, row)
    except BaseException as error:
        # A panic in the library's Rust is no Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        cause = " ".join(str(error).split())[:160]
        yield source.failed(f"a damaged or unfinished Parquet file: {cause}", row + bool(row))


def _check_opens(path: bytes) -> None:
    """The library panics at a damaged index, and prints that to standard error."""
    from arro3.io import read_parquet as batches_of

    try:
        batches_of(os.fsdecode(path))
    except BaseException:
        raise DamagedDocumentError("its index cannot be read") from None


@contextmanager
def _seekable(stream: Stream, source: Source) -> Iterator[str]:
    """Parquet has its index at the end, so what is piped or packed is first copied to disk."""
    if source.path and not source.depth:
        yield source.path
        return
    with tempfile.TemporaryDirectory() as folder:
        with open(path := f"{folder}/rows.parquet", "wb") as copy:  # noqa: PTH123
            for chunk in stream.chunks():
                if isinstance(chunk, Damage):
                    raise ValueError(chunk.reason)
                copy.write(chunk)
                source.guard.reset()
        yield path


def workbook_pages(workbook: Workbook, source: Source) -> Iterator[Record] | None:
    """None if no sheet has a column of URLs. Rows are numbered on from sheet to sheet."""
    tables = [
        (sheet, at) for sheet in workbook.sheets if (at := _header(sheet, source)) is not None
    ]
    return _rows_as_pages(tables, source) if tables else None


def _rows_as_pages(tables: list[tuple[Sheet, int]], source: Source) -> Iterator[Record]:
    passed = 0
    for sheet, header_at in tables:
        header = sheet.rows[header_at][1]
        names = [name.strip() for name in header]
        if fault := lacking_field(names_by_role(names, source.options.fields), names):
            reason = f"sheet '{sheet.name}': {fault}, or give its folder to index it as a document"
            yield source.failed(reason, passed + sheet.rows[header_at][0])
        for number, cells in () if fault else sheet.rows[header_at + 1 :]:
            if cells != header and any(map(str.strip, cells)):
                yield page_from(named_cells(names, cells), source, passed + number)
        passed += sheet.rows[-1][0]


def _header(sheet: Sheet, source: Source) -> int | None:
    """A column named `id` or `link` holds other things too, so its first cells must agree."""
    chosen = source.options.fields
    for at, (_, cells) in enumerate(sheet.rows[:_MOST_TITLE_ROWS]):
        names = [cell.strip() for cell in cells]
        below = [row for _, row in sheet.rows[at + 1 : at + 11]]
        for name in names_by_role(names, chosen).get("url", ()):
            column = names.index(name) if name in names else None
            if "url" in chosen or (
                column is not None and any(_ADDRESS.match(row[column]) for row in below)
            ):
                return at
    return None
