"""Raw pages to labelled documents: the work that workers and Spark executors do."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from ..classify.labeller import Labeller
from ..core.content_selectors import ContentSelectors
from ..core.document import Capture, Card, Document
from ..core.errors import (
    DamagedDocumentError,
    GenrefacetError,
    UnusablePageError,
)
from ..core.labels import Prediction, winning_labels
from ..core.page import Page
from ..core.records import Failed, RawPage, Record, Revisit, Skipped
from ..core.urls import page_id
from ..page.parser import Purpose, parse_pages
from ..stores.record_fields import RecordFields
from ..text.analyzer import Analyzer
from .workers import ordered_map

Outcome = Document | Skipped | Failed

_BATCH_RECORDS = 64
_BATCH_BYTES = 2 * 1024 * 1024


@dataclass(frozen=True, slots=True)
class DocumentBuilder:
    analyzer: Analyzer = field(default_factory=Analyzer)
    labeller: Labeller = field(default_factory=Labeller)
    purpose: Purpose = "index"  # for any other, the documents are not fit to store
    skips_stand_ins: bool = False  # so that a bot check or a redirect never replaces a page
    fields: RecordFields = field(default_factory=RecordFields)
    selectors: ContentSelectors | None = None

    def __call__(self, raws: Sequence[RawPage]) -> list[Outcome]:
        """One outcome for each raw page. A bad page costs only its own."""
        try:
            return self._build(raws)
        except GenrefacetError:
            raise
        except Exception as error:
            if len(raws) > 1:
                return [outcome for raw in raws for outcome in self([raw])]
            reason = f"could not be processed ({type(error).__name__}: {error})"
            return [Failed(raws[0].url, reason, raws[0].origin)]

    def _build(self, raws: Sequence[RawPage]) -> list[Outcome]:
        if self.selectors:
            raws = [replace(raw, selectors=self.selectors) for raw in raws]
        parsed = parse_pages(raws, self.analyzer, purpose=self.purpose)
        if self.skips_stand_ins:
            parsed = [
                UnusablePageError(page.stand_in)
                if isinstance(page, Page) and page.stand_in
                else page
                for page in parsed
            ]
        pages = [page for page in parsed if isinstance(page, Page)]
        predictions = iter(self.labeller.predict(pages))
        return [
            self.fields.applied(_document(raw, page, next(predictions)), self.analyzer)
            if isinstance(page, Page)
            else _left_out(raw, page)
            for raw, page in zip(raws, parsed, strict=True)
        ]


def classify_records(
    records: Iterable[Record], builder: DocumentBuilder, *, workers: int | None
) -> Iterator[Outcome]:
    """One outcome for each record, in order, with no index."""
    waiting: deque[list[Record]] = deque()

    def raw_pages() -> Iterator[list[RawPage]]:
        for batch in in_batches(records):
            waiting.append(batch)
            yield [record for record in batch if isinstance(record, RawPage)]

    for outcomes in map(iter, ordered_map(builder, raw_pages(), workers=workers, crashed=crashed)):
        for record in waiting.popleft():
            if isinstance(record, Revisit):
                yield Skipped(record.url, "a revisit, which holds no page", record.origin)
            else:
                yield next(outcomes) if isinstance(record, RawPage) else record


def page_mapper(workers: int | None) -> Callable[..., Iterator[list[Any]]]:
    """Like `map`, for batches of raw pages, in worker processes."""
    return partial(ordered_map, workers=workers, crashed=crashed)


def crashed(raw: RawPage) -> Failed:
    return Failed(raw.url, "its worker process died or hung on it", raw.origin)


def size_of(record: Record) -> int:
    return len(record.html or record.text) if isinstance(record, RawPage) else 0


def in_batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    """Batches bounded by count and by bytes."""
    batch: list[Record] = []
    size = 0
    for record in records:
        batch.append(record)
        size += size_of(record)
        if len(batch) == _BATCH_RECORDS or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _left_out(raw: RawPage, error: UnusablePageError) -> Skipped | Failed:
    outcome = Failed if isinstance(error, DamagedDocumentError) else Skipped
    return outcome(raw.url, str(error), raw.origin)


def _document(raw: RawPage, page: Page, predictions: dict[str, Prediction]) -> Document:
    capture = Capture(captured=raw.captured, last_seen=raw.last_seen, origin=raw.origin)
    card = Card(page_id(raw.url), raw.url, predictions, winning_labels(predictions), capture)
    return Document(card, replace(page, html=None), raw.extra)
