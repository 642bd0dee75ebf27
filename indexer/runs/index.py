"""Records to a store, streaming. Workers parse; this process decides and writes, in read order.

Resuming needs no checkpoint: a page whose content and recipe are stored is not parsed again.
"""

import pickle
import tempfile
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import IO

from ..classify.model_file import Model
from ..core.document import Card, Document
from ..core.iterators import Progress, batches
from ..core.records import Failed, Gone, RawPage, Record, Revisit, Skipped
from ..core.selection import Selection
from ..core.tally import Tally
from ..core.urls import page_id
from ..relabel.patterns import UrlFilter
from ..relabel.pending import is_behind
from ..semantic.index_encoder import VectorOptions, record_encoder
from ..semantic.vector_pass import drop_stray_vectors
from ..site.holding_writer import HoldingWriter
from ..site.site_writer import SiteWriter, site_writer
from ..stores import shelved
from ..stores.blocklist import stored_blocklist
from ..stores.protocol import Store, Writer
from ..stores.record_fields import set_record_fields, warn_of_absent
from . import revisits
from .captures import (
    SUPERSEDED,
    Copy,
    Rivals,
    Verdict,
    identify,
    judge,
    merged,
    passed_over,
    seen_at,
)
from .document_builder import DocumentBuilder, Outcome, crashed, in_batches
from .sync import Holdings, Sync, is_gone
from .workers import ordered_map

# Early commits show results soon. Later ones are spaced, since tantivy rewrites an index of up to
# 10,000 pages after every eight.
_FIRST_COMMIT_SECONDS = 1.0
_LONGEST_COMMIT_SECONDS = 30.0
_LOG_SECONDS = 5.0  # between looks for a change by an admin, which only a commit applies
_MOST_UNCOMMITTED = 20_000
_RELEASED_PER_BATCH = 32
_ALL_URLS = UrlFilter()
_BLOCKED = "blocked by delete"


@dataclass(frozen=True, slots=True)
class IndexOptions:
    """The index keeps the models, dictionary, selectors and fields, and later runs use them."""

    models: Sequence[Model] = ()
    dictionary: str | None = None
    workers: int | None = None  # None is all cores
    wait: float = 0  # seconds, for another run to let go of the writer
    content_selectors: Sequence[str] | None = None
    ignore_selectors: Sequence[str] | None = None
    urls: UrlFilter = _ALL_URLS
    sync: Sync | None = None
    defer_sites: bool = False  # for runs of a few pages; call `finish_sites` after the last
    # Gives the records once more, for a revisit whose capture was read but not kept.
    reread: Callable[[], Iterable[Record]] = tuple
    search_fields: tuple[str, ...] | None = None
    filter_fields: tuple[str, ...] | None = None
    readable_text: bool | None = None  # on a server, for its other clients
    vectors: VectorOptions | None = None
    vector_progress: Progress | None = None


def index_records(
    store: Store,
    records: Iterable[Record],
    options: IndexOptions,
    tally: Tally | None = None,
    progress: Progress = lambda _: None,
) -> Tally:
    """Label the records, add them to the store and commit. Return what became of each.

    Give a `tally` to be told of each skipped or failed record as it is met.
    """
    tally = tally or Tally()
    with indexing(store, options) as (writer, builder):
        run = IndexRun(store, writer, builder, tally, options.urls, syncs=bool(options.sync))
        run.read(records, workers=options.workers, progress=progress)
        run.finish(options, lambda _: options.reread(), progress)
    return tally


@contextmanager
def indexing(store: Store, options: IndexOptions) -> Iterator[tuple[SiteWriter, DocumentBuilder]]:
    """What surrounds every index run, here or on Spark: the one writer, and the index's models.

    The pass over each site that was touched follows it.
    """
    with site_writer(
        store,
        wait=options.wait,
        defer=options.defer_sites,
        threads=options.workers,
        vector_progress=options.vector_progress,
    ) as writer:
        if options.vectors:
            drop_stray_vectors(store, writer)
            record_encoder(store, options.vectors)
        if options.readable_text is not None:
            shelved.set_readable_text(store.shelf, options.readable_text)
        shelved.save_models(store, options.models)
        if options.dictionary is not None:
            shelved.save_dictionary(store, options.dictionary)
        analyzer = shelved.stored_analyzer(store)
        searched, filtered = options.search_fields, options.filter_fields
        builder = DocumentBuilder(
            analyzer,
            shelved.stored_labeller(store),
            skips_stand_ins=True,
            fields=set_record_fields(store, writer, analyzer, searched, filtered),
            selectors=shelved.updated_selectors(
                store, options.content_selectors, options.ignore_selectors
            ),
        )
        yield writer, builder
        warn_of_absent(store, [*(searched or ()), *(filtered or ())])


@dataclass(frozen=True, slots=True)
class _Step:
    """A copy that is with the workers."""

    copy: Copy
    stored: Card | None
    contested: bool  # an earlier copy was still with the workers, so `stored` may be out of date


@dataclass(slots=True)
class Remainder:
    """What can be decided only once the whole input is read. On Spark each task has its own."""

    holdings: Holdings | None  # noted only for a sync
    revisits: list[Revisit] = field(default_factory=list)  # of a capture that their page lacks
    gone: list[Gone] = field(default_factory=list)  # of indexed pages

    def add(self, other: "Remainder") -> None:
        self.revisits += other.revisits
        self.gone += other.gone
        if self.holdings and other.holdings:
            self.holdings.add(other.holdings)


class IndexRun:
    def __init__(
        self,
        store: Store,
        writer: Writer,
        builder: DocumentBuilder,
        tally: Tally,
        urls: UrlFilter = _ALL_URLS,
        *,
        syncs: bool = False,
    ) -> None:
        self.remainder = Remainder(Holdings() if syncs else None)
        self._urls = urls
        self._store = store
        self._writer = writer
        self._holding = HoldingWriter(writer)
        self._builder = builder
        self._tally = tally
        self._recipe = shelved.recipe_of(builder.analyzer, builder.labeller, builder.selectors)
        self._blocklist = stored_blocklist(store)
        self._planned: deque[list[_Step]] = deque()
        self._unsettled: Counter[str] = Counter()
        self._uncommitted: dict[str, Card] = {}
        self._uncommitted_puts: Counter[str] = Counter()
        self._commit_seconds = _FIRST_COMMIT_SECONDS
        self._committed_at = self._read_log_at = time.monotonic()

    def read(
        self,
        records: Iterable[Record],
        *,
        workers: int | None,
        progress: Progress = lambda _: None,
    ) -> None:
        """Account for every record, in the tally or in the remainder, and commit."""
        # A revisit may be read before the page that it refers to, so it waits, as a 404 does.
        with tempfile.TemporaryFile() as waiting:
            to_parse = self._raw_pages_to_parse(records, waiting)
            for outcomes in ordered_map(self._builder, to_parse, workers=workers, crashed=crashed):
                self._settle(self._planned.popleft(), outcomes)
                self._commit_if_due()
                progress(self._tally.read)
            for batch in _unpickled(waiting):
                self._note_sightings(batch)
                self._commit_if_due()
                progress(self._tally.read)
        self._commit()

    def finish(
        self,
        options: IndexOptions,
        captures: Callable[[frozenset[str]], Iterable[Record]],
        progress: Progress = lambda _: None,
    ) -> None:
        """Settle the remainder. `captures` gives at least the input's pages with some aliases."""
        waiting = revisits.OpenRevisits(self.remainder.revisits)
        if waiting:
            pages = waiting.as_pages(captures(waiting.aliases))
            self.read(pages, workers=options.workers, progress=progress)
        if waiting:
            self._restore_from_index(waiting)
        gone = self._report_gone()
        if options.sync and (holdings := self.remainder.holdings):
            self._tally.removed = options.sync.carry_out(
                self._store, self._writer, holdings, gone, self._urls
            )
        self._tally.gone = 0 if options.sync else len(gone)

    def _restore_from_index(self, waiting: revisits.OpenRevisits) -> None:
        for batch in batches(waiting.among(self._store.scan_cards(Selection()))):
            documents = self._store.documents([card.id for _, card in batch])
            for revisit, card in batch:
                if (document := documents[card.id]).card.capture.digest == card.capture.digest:
                    copy, document = revisits.as_copy_of(document, revisit)
                    self._settle_copy(copy, self._cards([copy.id]).get(copy.id), document)
                else:  # a server may show a write before its commit
                    self._leave_out(revisit, revisits.NOT_AT_HAND)
        self._commit()
        for batch in batches(waiting):
            cards = self._cards([page_id(revisit.url) for revisit in batch])
            for revisit in batch:
                is_indexed = page_id(revisit.url) in cards
                self._leave_out(
                    revisit, revisits.NOT_AT_HAND if is_indexed else revisits.NOT_INDEXED
                )

    def _report_gone(self) -> set[str]:
        """Return the ids of the indexed pages that the server no longer has."""
        gone = set()
        for batch in batches(self.remainder.gone):
            cards = self._cards([page_id(answer.url) for answer in batch])
            for answer in batch:
                card = cards.get(page_id(answer.url))
                if card and is_gone(answer, card, self.remainder.holdings):
                    gone.add(card.id)
                    self._leave_out(answer, f"{answer.reason} for an indexed page")
                else:
                    self._tally.leave_out(answer)
        return gone

    def _raw_pages_to_parse(
        self, records: Iterable[Record], waiting: IO[bytes]
    ) -> Iterator[list[RawPage]]:
        rivals = Rivals()
        for batch in in_batches(records):
            copies = self._sort_out(batch, waiting)
            stored = self._cards([copy.id for copy in copies])
            offered = [one for copy in copies for one in rivals.offer(copy, stored.get(copy.id))]
            ready = [one for one in offered if isinstance(one, Copy)]
            for one in offered:
                if isinstance(one, Skipped):
                    self._tally.leave_out(one)
            released = {copy.id for copy in ready} - {copy.id for copy in copies}
            yield self._plan(ready, stored | self._cards(list(released)))
        for copies in batches(rivals.release_all(), _RELEASED_PER_BATCH):
            yield self._plan(copies, self._cards([copy.id for copy in copies]))

    def _sort_out(self, batch: list[Record], waiting: IO[bytes]) -> list[Copy]:
        copies, sightings = [], []
        for record in batch:
            if record.url and not isinstance(record, Failed) and not self._urls.takes(record.url):
                self._leave_out(record, "left out by --include or --exclude")
                continue
            if self.remainder.holdings:
                self.remainder.holdings.note(record)
            if isinstance(record, Revisit | Gone):
                sightings.append(record)
            elif isinstance(record, Skipped | Failed):
                self._tally.leave_out(record)
            else:
                copy = identify(record, self._recipe)
                if self._blocklist.blocks(copy.id, record.url):
                    self._leave_out(record, _BLOCKED)
                else:
                    copies.append(copy)
        if sightings:
            pickle.dump(sightings, waiting)
        return copies

    def _leave_out(self, record: Record, reason: str) -> None:
        self._tally.leave_out(Skipped(record.url, reason, record.origin))

    def _plan(self, copies: list[Copy], stored: dict[str, Card]) -> list[RawPage]:
        steps = []
        for copy in copies:
            card = stored.get(copy.id)
            contested = copy.id in self._unsettled
            if contested or judge(copy.capture, card) is Verdict.WRITE:
                self._unsettled[copy.id] += 1
                steps.append(_Step(copy, card, contested))
            else:
                self._settle_copy(copy, card, None)
                if copy.id in self._uncommitted:
                    stored[copy.id] = self._uncommitted[copy.id]
        self._planned.append(steps)
        return [step.copy.raw for step in steps]

    def _settle(self, steps: list[_Step], outcomes: list[Outcome]) -> None:
        for step, outcome in zip(steps, outcomes, strict=True):
            key = step.copy.id
            stored = self._cards([key]).get(key) if step.contested else step.stored
            self._settle_copy(step.copy, stored, outcome)
            self._unsettled[key] -= 1
            if not self._unsettled[key]:
                del self._unsettled[key]

    def _settle_copy(self, copy: Copy, stored: Card | None, outcome: Outcome | None) -> None:
        verdict = judge(copy.capture, stored)
        if verdict is Verdict.OLDER and stored:
            self._tally.leave_out(passed_over(copy, stored.capture))
        elif verdict is Verdict.UNCHANGED and stored:
            self._keep(stored, replace(stored, capture=merged(copy.capture, stored)))
        elif isinstance(outcome, Document):
            card = replace(outcome.card, capture=merged(copy.capture, stored))
            self._holding.put(replace(outcome, card=card), is_new=stored is None)
            self._uncommitted[card.id] = card
            self._uncommitted_puts[card.id] += 1
            self._tally.indexed += 1
        elif outcome:
            self._tally.leave_out(outcome)

    def _note_sightings(self, sightings: list[Revisit | Gone]) -> None:
        keys = [page_id(sighting.url) for sighting in sightings]
        cards = self._cards(keys)
        for key, sighting in zip(keys, sightings, strict=True):
            card = self._uncommitted.get(key) or cards.get(key)
            if isinstance(sighting, Revisit):
                self._note_revisit(key, sighting, card)
            elif card:
                self.remainder.gone.append(sighting)
            else:
                self._tally.leave_out(sighting)

    def _note_revisit(self, key: str, revisit: Revisit, card: Card | None) -> None:
        if card and revisits.stands_for(revisit, card):
            capture = seen_at(revisits.confirmed(card.capture, revisit), revisit.captured)
            self._keep(card, replace(card, capture=capture))
        elif card and revisits.is_outdated(revisit, card):
            self._leave_out(revisit, SUPERSEDED)
        elif self._blocklist.blocks(key, revisit.url):
            self._leave_out(revisit, _BLOCKED)
        elif revisit.aliases:
            self.remainder.revisits.append(revisit)
        else:
            self._leave_out(revisit, revisits.NOT_INDEXED)

    def _keep(self, stored: Card, seen_again: Card) -> None:
        self._tally.unchanged += 1
        if seen_again != stored:
            self._holding.update(seen_again)
            self._uncommitted[stored.id] = seen_again

    def _cards(self, keys: Sequence[str]) -> dict[str, Card]:
        """The cards as they will stand after the next commit."""
        unknown = [key for key in dict.fromkeys(keys) if key not in self._uncommitted]
        cards = self._store.cards(unknown) if unknown else {}
        return cards | {key: self._uncommitted[key] for key in keys if key in self._uncommitted}

    def _commit_if_due(self) -> None:
        waited = time.monotonic() - self._committed_at
        if waited >= self._commit_seconds or len(self._uncommitted) >= _MOST_UNCOMMITTED:
            self._commit_all_but_held()
            self._commit_seconds = min(2 * self._commit_seconds, _LONGEST_COMMIT_SECONDS)
        elif time.monotonic() - self._read_log_at >= _LOG_SECONDS:
            self._read_log_at = time.monotonic()
            if is_behind(self._store):
                self._commit_all_but_held()

    def _commit(self) -> None:
        self._holding.release()
        self._commit_all_but_held()

    def _commit_all_but_held(self) -> None:
        for refused in self._holding.commit():
            key = page_id(refused.url)
            if self._uncommitted_puts[key]:
                self._uncommitted_puts[key] -= 1
                self._tally.indexed -= 1
            elif key in self._uncommitted:
                self._tally.unchanged -= 1
            self._tally.leave_out(refused)
        held = self._holding.held()
        self._uncommitted = {key: self._uncommitted[key] for key in held}
        self._uncommitted_puts = Counter(held)
        self._committed_at = self._read_log_at = time.monotonic()


def _unpickled(file: IO[bytes]) -> Iterator[list[Revisit | Gone]]:
    end = file.tell()
    file.seek(0)
    while file.tell() < end:
        yield pickle.load(file)
