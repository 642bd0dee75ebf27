"""A PDF, Office, Markdown or text file, which is one page."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from ..core.errors import UnusablePageError
from ..core.media_types import XLS, XLSX
from ..core.records import RawPage, Record, Skipped
from ..core.sandbox import contained
from .documents import Unread, document_type, unpacks_past
from .file_names import ending
from .html_files import file_url
from .records.typed_tables import workbook_pages
from .source import Source
from .streams.stream import Stream
from .workbooks import read_workbook


def read_document(
    stream: Stream, source: Source, otherwise: Callable[[Stream, Source], Iterator[Record]]
) -> Iterator[Record]:
    """`otherwise` reads a zip archive that only starts like an Office file."""
    body = stream.peek(source.limit + 1)
    kind = document_type(body, ending(source.trail))
    if kind is None:
        yield from otherwise(stream, source)
    elif isinstance(kind, Unread):
        yield Skipped(file_url(source), kind.reason, source.at(0))
    elif isinstance(record := _whole_file(stream, source, kind), RawPage) and source.named:
        yield from (kind in (XLSX, XLS) and _as_table(body, source)) or [record]
    else:
        yield record


def read_plain_file(stream: Stream, source: Source, media_type: str) -> Iterator[Record]:
    yield _whole_file(stream, source, media_type)


def _whole_file(stream: Stream, source: Source, media_type: str) -> Record:
    body, url = stream.read(source.limit + 1), file_url(source)
    if len(body) > source.limit or unpacks_past(body, source.limit):
        return source.too_large(url=url)
    if damage := stream.resume():
        return source.failed(damage.reason, url=url)
    saved = source.saved if source.is_member else None
    return RawPage(url, body, origin=source.at(0), saved=saved, media_type=media_type)


def _as_table(body: bytes, source: Source) -> Iterator[Record] | None:
    with suppress(UnusablePageError):  # reading it as a document gives the reason
        return workbook_pages(contained(read_workbook, body), source)
    return None
