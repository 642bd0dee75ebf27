"""Labelled pages: the rows of a label file, joined to the crawl's pages. Only those are parsed."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from ..core.errors import InputError, UnusablePageError, did_you_mean
from ..core.iterating import batches
from ..core.page import Page
from ..core.records import Failed, RawPage, Record
from ..core.urls import host_of, page_id, site_of
from ..page.parsing import parse_page
from ..sources.label_files import LabelRow, read_labels
from ..sources.options import ReadOptions
from ..sources.reading import read_paths
from ..text.analyzer import Analyzer
from .sample import Sample

SITE_COLUMN = "site"
_BATCH = 32

Parsed = Page | Failed | None  # None for a record that holds no page, such as an image
Mapper = Callable[["Parser", Iterable[Sequence[RawPage]]], Iterable[list[Parsed]]]


@dataclass(frozen=True, slots=True)
class Example:
    page: Page
    labels: Mapping[str, str]
    site: str  # empty where the page has none


@dataclass(frozen=True, slots=True)
class Examples:
    items: tuple[Example, ...]  # in the label file's order
    unmatched: tuple[str, ...] = ()  # the labelled URLs for which there was no usable page
    failed: tuple[Failed, ...] = ()

    def of(self, facet: str) -> Sample:
        """The pages that have a label for this facet."""
        items = [item for item in self.items if facet in item.labels]
        if not items:
            raise InputError(f"No label for '{facet}' matches a page. Check the URLs, and PATH.")
        return Sample(
            tuple(item.page for item in items),
            tuple(item.labels[facet] for item in items),
            tuple(item.site for item in items),
        )


@dataclass(frozen=True, slots=True)
class LabelSheet:
    """A label file, which can be checked before any page is read."""

    path: Path
    columns: tuple[str, ...]
    rows: tuple[LabelRow, ...]

    @classmethod
    def read(cls, path: str | Path) -> "LabelSheet":
        labels = read_labels(path)
        return cls(Path(path), labels.facets, labels.rows)

    def has_labels(self, facet: str) -> bool:
        return any(facet in row.labels for row in self.rows)

    def counts(self, facet: str) -> Counter[str]:
        """Rows for each label of a column, which must exist and hold some."""
        if facet not in self.columns:
            raise InputError(
                f"{self.path} has no column '{facet}'. {did_you_mean(facet, self.columns)}"
                f"Its label columns are: {', '.join(self.columns) or 'none'}."
            )
        counts = Counter(row.labels[facet] for row in self.rows if facet in row.labels)
        if not counts:
            raise InputError(f"The column '{facet}' of {self.path} is empty. Fill in its labels.")
        return counts

    def only(self, facets: Sequence[str]) -> "LabelSheet":
        """The rows that label these facets, with one spelling for each label."""
        spellings = {facet: _usual_spellings(self.counts(facet)) for facet in facets}
        rows = []
        for row in self.rows:
            if usual := {f: spellings[f][row.labels[f]] for f in facets if f in row.labels}:
                rows.append(replace(row, labels={**row.labels, **usual}))
        return replace(self, rows=tuple(rows))


def _usual_spellings(counts: Counter[str]) -> dict[str, str]:
    """`Event` and `event` are one label, as they are to `relabel`. The commoner stands for both."""
    usual: dict[str, str] = {}
    return {label: usual.setdefault(label.casefold(), label) for label, _ in counts.most_common()}


@dataclass(frozen=True, slots=True)
class Parser:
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


def read_examples(
    labels: str | Path | LabelSheet,
    paths: Sequence[str],
    *,
    reading: ReadOptions | None = None,
    analyzer: Analyzer | None = None,
    keep_html: bool = False,
    mapper: Mapper = map,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Examples:
    """Of several captures of a page the newest counts, and of several rows for it the last."""
    sheet = labels if isinstance(labels, LabelSheet) else LabelSheet.read(labels)
    join = Join(sheet)
    wanted = join.labelled(read_paths(paths, reading or ReadOptions()))
    parser = Parser(analyzer or Analyzer(), keep_html)
    for position, parsed in enumerate(chain.from_iterable(mapper(parser, batches(wanted, _BATCH)))):
        join.add(position, parsed)
        on_progress(len(join.pages), len(join.rows))
    return join.examples()


class Join:
    def __init__(self, sheet: LabelSheet) -> None:
        self._sheet = sheet
        self.rows: dict[str, LabelRow] = {}
        for row in sheet.rows:
            key = page_id(row.url)
            earlier = self.rows[key].labels if key in self.rows else {}
            self.rows[key] = replace(row, labels={**earlier, **row.labels})
        self._files = self._keys_by_file()
        self.pages: dict[str, tuple[str, Page]] = {}  # each with the time of its capture
        self._sent: list[tuple[str, str]] = []  # key and capture time of each page being parsed
        self._failed: list[Failed] = []
        self._first_url = ""

    def labelled(self, records: Iterable[Record]) -> Iterator[RawPage]:
        for record in records:
            if isinstance(record, Failed):
                self._failed.append(record)
            elif isinstance(record, RawPage):
                self._first_url = self._first_url or record.url
                if key := self._key(record):
                    self._sent.append((key, record.captured or ""))
                    yield record

    def add(self, position: int, parsed: Parsed) -> None:
        key, captured = self._sent[position]
        if isinstance(parsed, Failed):
            self._failed.append(parsed)
        elif parsed and (key not in self.pages or captured >= self.pages[key][0]):
            self.pages[key] = captured, parsed

    def examples(self) -> Examples:
        if not self.pages:
            raise InputError(self._why_nothing_matched())
        items = (
            _example(self.pages[key][1], row) for key, row in self.rows.items() if key in self.pages
        )
        unmatched = (row.url for key, row in self.rows.items() if key not in self.pages)
        return Examples(tuple(items), tuple(unmatched), tuple(self._failed))

    def _keys_by_file(self) -> dict[Path, str]:
        """A saved page may be named by its file, relative to the label file."""
        folder = self._sheet.path.parent
        return {
            (folder / row.url).resolve(): key
            for key, row in self.rows.items()
            if row.url.lower().endswith((".html", ".htm"))
            and "://" not in row.url
            and row.url.isprintable()
        }

    def _key(self, raw: RawPage) -> str | None:
        if (key := page_id(raw.url)) in self.rows:
            return key
        return self._files.get(Path(raw.origin.file).resolve()) if self._files else None

    def _why_nothing_matched(self) -> str:
        path = self._sheet.path
        if not self.rows:
            return f"{path} holds no labels. Give it a row for each labelled page."
        start = f"No label in {path} matches a page"
        if not self._first_url:
            cause = f" ({self._failed[0].reason})" if self._failed else ""
            return f"{start}: the crawl holds no readable page{cause}. Check PATH."
        if self._sent:
            return f"{start} that has any content. Check PATH."
        return (
            f"{start}. Its first URL is '{next(iter(self.rows.values())).url}', and the crawl's is "
            f"'{self._first_url}'. Write the URLs as 'genrefacet classify PATH' prints them."
        )


def _example(page: Page, row: LabelRow) -> Example:
    return Example(page, row.labels, row.labels.get(SITE_COLUMN) or site_of(host_of(page.url)))
