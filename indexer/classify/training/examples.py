"""Labelled pages: the rows of a label file, joined to the crawl's pages."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...core.errors import InputError
from ...core.page import Page
from ...core.records import Failed
from ...core.urls import host_of, site_of
from ...sources.inputs import read_paths
from ...sources.label_files import LabelRow
from ...sources.read_options import ReadOptions
from ...text.analyzer import Analyzer
from .label_sheet import SITE_COLUMN, LabelSheet
from .page_lookup import BatchParser, FoundPages, Mapper, WantedPages, find_pages


@dataclass(frozen=True, slots=True)
class Sample:
    """Pages with one facet's labels: what is trained on and scored."""

    pages: tuple[Page, ...]
    labels: tuple[str, ...]
    sites: tuple[str, ...]  # empty for a page that has none

    def __len__(self) -> int:
        return len(self.pages)

    def take(self, indexes: Iterable[int]) -> "Sample":
        chosen = list(indexes)
        return Sample(
            tuple(self.pages[index] for index in chosen),
            tuple(self.labels[index] for index in chosen),
            tuple(self.sites[index] for index in chosen),
        )

    def with_labels(self, kept: Iterable[str]) -> "Sample":
        kept = set(kept)
        return self.take(index for index, label in enumerate(self.labels) if label in kept)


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
    wanted = WantedPages(labels if isinstance(labels, LabelSheet) else LabelSheet.read(labels))
    found = find_pages(
        wanted,
        read_paths(paths, reading or ReadOptions()),
        BatchParser(analyzer or Analyzer(), keep_html),
        mapper,
        lambda done: on_progress(done, len(wanted.rows)),
    )
    return joined(wanted, found)


def joined(wanted: WantedPages, found: FoundPages) -> Examples:
    if not found.pages:
        raise InputError(_why_nothing_matched(wanted, found))
    rows, pages = wanted.rows, found.pages
    items = (_example(pages[key], row) for key, row in rows.items() if key in pages)
    unmatched = (row.url for key, row in rows.items() if key not in pages)
    return Examples(tuple(items), tuple(unmatched), tuple(found.failed))


def _example(page: Page, row: LabelRow) -> Example:
    return Example(page, row.labels, row.labels.get(SITE_COLUMN) or site_of(host_of(page.url)))


def _why_nothing_matched(wanted: WantedPages, found: FoundPages) -> str:
    if not wanted.rows:
        return f"{wanted.path} holds no labels. Give it a row for each labelled page."
    start = f"No label in {wanted.path} matches a page"
    if not found.first_url:
        cause = f" ({found.failed[0].reason})" if found.failed else ""
        return f"{start}: the crawl holds no readable page{cause}. Check PATH."
    if found.matched:
        return f"{start} that has any content. Check PATH."
    return (
        f"{start}. Its first URL is '{next(iter(wanted.rows.values())).url}', and the crawl's is "
        f"'{found.first_url}'. Write the URLs as 'genrefacet classify PATH' prints them."
    )
