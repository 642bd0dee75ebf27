"""Finding a label file's pages among a crawl's records. Only those are parsed."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from ...core.errors import UnusablePageError
from ...core.iterators import Progress, batches
from ...core.page import Page
from ...core.records import Failed, RawPage, Record
from ...core.urls import page_id
from ...page.parser import parse_page
from ...sources.label_files import LabelRow
from ...text.analyzer import Analyzer
from .label_sheet import LabelSheet

_BATCH = 32

Parsed = Page | Failed | None  # None for a record that holds no page, such as an image
Mapper = Callable[["BatchParser", Iterable[Sequence[RawPage]]], Iterable[list[Parsed]]]


class WantedPages:
    """A label file's rows by page id. Of several rows for a page, the last label counts."""

    def __init__(self, sheet: LabelSheet) -> None:
        self.path = sheet.path
        self.rows: dict[str, LabelRow] = {}
        for row in sheet.rows:
            key = page_id(row.url)
            earlier = self.rows[key].labels if key in self.rows else {}
            self.rows[key] = replace(row, labels={**earlier, **row.labels})
        # A saved page may be named by its file, relative to the label file.
        self._files = {
            (sheet.path.parent / row.url).resolve(): key
            for key, row in self.rows.items()
            if _names_a_file(row.url)
        }
        # Where a record's relative path starts, also for an executor that works in another folder.
        self._folder = Path.cwd() if self._files else Path()

    def key_of(self, raw: RawPage) -> str | None:
        if (key := page_id(raw.url)) in self.rows:
            return key
        return self._files.get((self._folder / raw.origin.file).resolve()) if self._files else None


def _names_a_file(url: str) -> bool:
    return url.lower().endswith((".html", ".htm")) and "://" not in url and url.isprintable()


@dataclass(frozen=True, slots=True)
class BatchParser:
    """Parses a batch. It pickles, so that a pool of processes can run it."""

    analyzer: Analyzer
    keep_html: bool = False

    def __call__(self, batch: Sequence[RawPage]) -> list[Parsed]:
        return [self._parse(raw) for raw in batch]

    def _parse(self, raw: RawPage) -> Parsed:
        try:
            page = parse_page(raw, self.analyzer)
        except UnusablePageError:
            return None
        except Exception as error:  # one bad page never stops a run
            return Failed(raw.url, f"cannot be parsed: {error!r}", raw.origin)
        return page if self.keep_html else replace(page, html=None)


@dataclass(slots=True)
class FoundPages:
    """What a crawl, or a part of one, holds of the wanted pages."""

    pages: dict[str, Page] = field(default_factory=dict)
    failed: list[Failed] = field(default_factory=list)
    matched: bool = False  # some record was wanted, though it may have held no page
    first_url: str = ""  # of any page, to show how the crawl spells its URLs

    def add(self, other: "FoundPages") -> None:
        """Take in another part, which must have had every capture of its pages."""
        self.pages.update(other.pages)
        self.failed += other.failed
        self.matched = self.matched or other.matched
        self.first_url = self.first_url or other.first_url


def find_pages(
    wanted: WantedPages,
    records: Iterable[Record],
    parser: BatchParser,
    mapper: Mapper = map,
    progress: Progress = lambda _: None,
) -> FoundPages:
    """Of several captures of a page the newest counts, and of equally new ones the last."""
    found = FoundPages()
    parsing: deque[tuple[str, str]] = deque()  # the key and capture time of each page under way
    newest: dict[str, str] = {}

    def labelled() -> Iterator[RawPage]:
        for record in records:
            if isinstance(record, Failed):
                found.failed.append(record)
            elif isinstance(record, RawPage):
                found.first_url = found.first_url or record.url
                if key := wanted.key_of(record):
                    found.matched = True
                    parsing.append((key, record.captured or ""))
                    yield record

    for parsed in chain.from_iterable(mapper(parser, batches(labelled(), _BATCH))):
        key, captured = parsing.popleft()
        if isinstance(parsed, Failed):
            found.failed.append(parsed)
        elif parsed and captured >= newest.get(key, ""):
            found.pages[key], newest[key] = parsed, captured
        progress(len(found.pages))
    return found
