"""Labelled pages that are parsed and segmented on Spark's executors, and stay there."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...classify.papers.knn import words_of
from ...classify.training.examples import Examples, joined
from ...classify.training.label_sheet import LabelSheet
from ...classify.training.page_lookup import (
    BatchParser,
    FoundPages,
    WantedPages,
    find_pages,
)
from ...core.iterators import Progress
from ...core.page import Page
from ...core.records import Failed, RawPage, Record
from ...text.analyzer import Analyzer
from ..document_builder import page_mapper
from .crawl import Crawl
from .session import slots
from .tasks import unpack, watched, workers_for_attempt

if TYPE_CHECKING:
    from pyspark import RDD, SparkContext

Words = dict[str, tuple[str, Counter[str]]]  # one part: each page's key, to its URL and words

_PAGES_A_PART = 2500


@dataclass(frozen=True, slots=True)
class HeldPage(Page):
    """What the driver knows of a page: its URL, and the key under which an executor holds it."""

    key: str = ""


def read_examples_on_spark(
    context: "SparkContext", sheet: LabelSheet, crawl: Crawl, progress: Progress = lambda _: None
) -> tuple[Examples, "RDD[Words]"]:
    """As `read_examples`, but each page is a HeldPage, whose words are in the RDD."""
    from pyspark import StorageLevel

    wanted, found = WantedPages(sheet), FoundPages()
    shared = context.broadcast(wanted)
    parts = max(slots(context), -(-len(wanted.rows) // _PAGES_A_PART))
    with watched(context, progress) as done:

        def parse(keyed: Iterable[tuple[str, bytes]]) -> list[tuple[FoundPages, Words]]:
            own, words = _parse_part(shared.value, (unpack(packed) for _, packed in keyed))
            done.add(len(words))
            return [(own, words)]

        gathered = crawl.gathered(context, lambda records: _keyed(shared.value, records), parts)
        parsed = gathered.mapPartitions(parse).persist(StorageLevel.MEMORY_AND_DISK)
        for part in parsed.map(lambda pair: pair[0]).collect():
            found.add(part)
    return joined(wanted, found), parsed.map(lambda pair: pair[1])


def _keyed(wanted: WantedPages, records: Iterable[Record]) -> Iterator[tuple[str, Record]]:
    """The labelled pages, and what a message may need: failures and the first page."""
    is_first = True
    for record in records:
        if isinstance(record, Failed):
            yield "", record
        elif isinstance(record, RawPage):
            if (key := wanted.key_of(record)) or is_first:
                yield key or "", record
            is_first = False


def _parse_part(wanted: WantedPages, records: Iterable[Record]) -> tuple[FoundPages, Words]:
    """What the driver is told, and what stays on the executor."""
    found = find_pages(wanted, records, BatchParser(Analyzer()), page_mapper(workers_for_attempt()))
    words = {key: (page.url, words_of(page)) for key, page in found.pages.items()}
    found.pages = {key: HeldPage(page.url, key=key) for key, page in found.pages.items()}
    return found, words
