"""Labelled pages that are parsed and segmented on Spark's executors, and stay there."""

import copy
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from ..classify.examples import Examples, Join, LabelSheet, Parser
from ..classify.papers.knn import words_of
from ..core.page import Page
from ..core.records import Failed, Origin, RawPage, Record
from ..enricher import crashed, in_batches
from ..text.analyzer import Analyzer
from ..workers import ordered_map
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


@dataclass(frozen=True, slots=True)
class _Found:
    """What a part tells the driver."""

    pages: dict[str, tuple[str, Page]]
    failed: list[Failed]
    sent: list[tuple[str, str]]
    first_url: str


def read_examples_on_spark(
    context: "SparkContext",
    sheet: LabelSheet,
    crawl: Crawl,
    progress: Callable[[int], None] = lambda _: None,
) -> tuple[Examples, "RDD[Words]"]:
    """As `read_examples`, but each page is a HeldPage, whose words are in the RDD."""
    from pyspark import StorageLevel

    join = _SpreadJoin(sheet, crawl.folder)
    shared = context.broadcast(join)
    parts = max(slots(context), -(-len(join.rows) // _PAGES_A_PART))
    with watched(context, progress) as done:

        def parse(keyed: Iterable[tuple[str, bytes]]) -> list[tuple[_Found, Words]]:
            found, words = shared.value.parse(unpack(packed) for _, packed in keyed)
            done.add(len(words))
            return [(found, words)]

        gathered = crawl.gathered(context, lambda records: shared.value.keyed(records), parts)
        parsed = gathered.mapPartitions(parse).persist(StorageLevel.MEMORY_AND_DISK)
        for found in parsed.keys().collect():
            join.absorb(found)
    return join.examples(), parsed.values()


class _SpreadJoin(Join):
    """The join in three steps: `keyed` where files are read, `parse` on a part, then `absorb`."""

    def __init__(self, sheet: LabelSheet, folder: str) -> None:
        super().__init__(sheet)
        self._folder = folder

    def keyed(self, records: Iterable[Record]) -> Iterator[tuple[str, Record]]:
        """The labelled pages, and what a message may need: failures and the first page."""
        is_first = True
        for record in records:
            if isinstance(record, Failed):
                yield "", record
            elif isinstance(record, RawPage):
                if (key := self._key(record)) or is_first:
                    yield key or "", record
                is_first = False

    def parse(self, records: Iterable[Record]) -> tuple[_Found, Words]:
        own = copy.copy(self)  # a worker keeps its broadcasts from task to task
        own.pages, own._sent, own._failed, own._first_url = {}, [], [], ""
        batches = in_batches(own.labelled(records))
        parsed = ordered_map(
            Parser(Analyzer()),
            batches,  # pyright: ignore[reportArgumentType] - they hold raw pages alone
            workers=workers_for_attempt(),
            crashed=crashed,
        )
        for position, page in enumerate(chain.from_iterable(parsed)):
            own.add(position, page)
        words = {key: (page.url, words_of(page)) for key, (_, page) in own.pages.items()}
        held: dict[str, tuple[str, Page]] = {
            key: (time, HeldPage(page.url, key=key)) for key, (time, page) in own.pages.items()
        }
        return _Found(held, own._failed, own._sent[:1], own._first_url), words

    def absorb(self, found: _Found) -> None:
        self.pages.update(found.pages)
        self._failed += found.failed
        self._sent += found.sent
        self._first_url = self._first_url or found.first_url

    def _key(self, raw: RawPage) -> str | None:
        if self._files:  # a relative path starts in the driver's working directory
            raw = replace(raw, origin=Origin(str(Path(self._folder, raw.origin.file))))
        return super()._key(raw)
