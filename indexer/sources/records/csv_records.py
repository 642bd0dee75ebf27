"""CSV and TSV files of pages."""

from collections.abc import Iterator

from ...core.fields import names_by_role
from ...core.records import Record
from ..source import Source
from ..streams.stream import LineStream
from .record_page import lacking, page_from
from .tables import HEAD_BYTES, Header, Table, find_header


def page_header(text: LineStream, source: Source) -> Header | None:
    def names_a_page(names: list[str]) -> bool:
        return not lacking(names_by_role(names, source.options.fields), names)

    return find_header(text.peek(HEAD_BYTES), names_a_page)


def why_no_header(text: LineStream, source: Source) -> str | None:
    """For a table whose columns are not known, their names and the remedy."""
    header = find_header(text.peek(HEAD_BYTES), lambda names: len(list(filter(None, names))) > 1)
    return header and lacking(names_by_role(header.names, source.options.fields), header.names)


def read_csv(text: LineStream, header: Header, source: Source) -> Iterator[Record]:
    for row in Table(text, header, source.limit).rows():
        if row.fault:
            yield source.failed(row.fault, row.line)
        else:
            yield page_from(row.cells, source, row.line)
