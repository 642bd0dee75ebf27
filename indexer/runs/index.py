"""Records to a store, streaming. Workers parse; this process decides and writes, in read order.

Resuming needs no checkpoint: a page whose content and recipe are stored is not parsed again.
"""

import pickle
import tempfile
import time
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import IO

from ..classify.model_file import Model
from ..core.document import Card, Document
from ..core.iterators import Progress, batches
from ..core.records import Failed, RawPage, Record, Revisit, Skipped
from ..core.tally import Tally
from ..core.urls import page_id
from ..site.site_writer import SiteWriter, site_writer
from ..stores import shelved
from ..stores.blocklist import stored_blocklist
from ..stores.protocol import Store, Writer
from .captures import SUPERSEDED, Copy, Rivals, Verdict, identify, judge, merged, seen_at
from .document_builder import DocumentBuilder, Outcome, crashed, in_batches
from .workers import ordered_map

# Early commits show results soon; later ones are spaced, since each makes a segment to merge.
_FIRST_COMMIT_SECONDS = 1.0
_LONGEST_COMMIT_SECONDS = 10.0
_MOST_UNCOMMITTED = 20_000
_RELEASED_PER_BATCH = 32


@dataclass(frozen=True, slots=True)
class IndexOptions:
    """The index keeps the models and the dictionary, and later runs use them."""

    models: Sequence[Model] = ()
    dictionary: str | None = None
    workers: int | None = None  # None is all cores
    wait: float = 0  # seconds, for another run to let go of the writer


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
        run = IndexRun(store, writer, builder, tally)
        run.index(records, workers=options.workers, progress=progress)
    return tally


@contextmanager
def indexing(store: Store, options: IndexOptions) -> Iterator[tuple[SiteWriter, DocumentBuilder]]:
    """What surrounds every index run, here or on Spark: the one writer, and the index's models.

    The pass over each site that was touched follows it.
    """
    with site_writer(store, wait=options.wait) as writer:
        shelved.save_models(store, options.models)
        if options.dictionary is not None:
            shelved.save_dictionary(store, options.dictionary)
        builder = DocumentBuilder(
            shelved.stored_analyzer(store), shelved.stored_labeller(store), skips_stand_ins=True
        )
        yield writer, builder


@dataclass(frozen=True, slots=True)
class _Step:
    """A copy that is with the workers."""

    copy: Copy
    stored: Card | None
    contested: bool  # an earlier copy was still with the workers, so `stored` may be out of date


class IndexRun:
    def __init__(
        self, store: Store, writer: Writer, builder: DocumentBuilder, tally: Tally
    ) -> None:
        self._store = store
        self._writer = writer
        self._builder = builder
        self._tally = tally
        self._recipe = shelved.recipe_of(builder.analyzer, builder.labeller)
        self._blocklist = stored_blocklist(store)
        self._planned: deque[list[_Step]] = deque()
        self._unsettled: Counter[str] = Counter()
        self._uncommitted: dict[str, Card] = {}
        self._uncommitted_puts: Counter[str] = Counter()
        self._commit_seconds = _FIRST_COMMIT_SECONDS
        self._committed_at = time.monotonic()

    def index(
        self,
        records: Iterable[Record],
        *,
        workers: int | None,
        progress: Progress = lambda _: None,
    ) -> None:
        """Account for every record in the tally, and commit."""
        # A revisit may be read before the page that it refers to, so revisits wait for the end.
        with tempfile.TemporaryFile() as revisits:
            to_parse = self._raw_pages_to_parse(records, revisits)
            for outcomes in ordered_map(self._builder, to_parse, workers=workers, crashed=crashed):
                self._settle(self._planned.popleft(), outcomes)
                self._commit_if_due()
                progress(self._tally.read)
            for batch in _unpickled(revisits):
                self._note_revisits(batch)
                self._commit_if_due()
                progress(self._tally.read)
        self._commit()

    def _raw_pages_to_parse(
        self, records: Iterable[Record], revisits: IO[bytes]
    ) -> Iterator[list[RawPage]]:
        rivals = Rivals()
        for batch in in_batches(records):
            copies = self._sort_out(batch, revisits)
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

    def _sort_out(self, batch: list[Record], revisits: IO[bytes]) -> list[Copy]:
        if revisited := [record for record in batch if isinstance(record, Revisit)]:
            pickle.dump(revisited, revisits)
        copies = []
        for record in batch:
            if isinstance(record, Skipped | Failed):
                self._tally.leave_out(record)
            elif isinstance(record, RawPage):
                copy = identify(record, self._recipe)
                if self._blocklist.blocks(copy.id, record.url):
                    self._tally.leave_out(Skipped(record.url, "blocked by delete", record.origin))
                else:
                    copies.append(copy)
        return copies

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
        if verdict is Verdict.OLDER:
            self._tally.leave_out(Skipped(copy.raw.url, SUPERSEDED, copy.raw.origin))
        elif verdict is Verdict.UNCHANGED and stored:
            self._keep(stored, replace(stored, capture=merged(copy.capture, stored)))
        elif isinstance(outcome, Document):
            card = replace(outcome.card, capture=merged(copy.capture, stored))
            self._writer.put([replace(outcome, card=card)])
            self._uncommitted[card.id] = card
            self._uncommitted_puts[card.id] += 1
            self._tally.indexed += 1
        elif outcome:
            self._tally.leave_out(outcome)

    def _note_revisits(self, revisits: list[Revisit]) -> None:
        keys = [page_id(revisit.url) for revisit in revisits]
        cards = self._cards(keys)
        for key, revisit in zip(keys, revisits, strict=True):
            if card := self._uncommitted.get(key) or cards.get(key):
                self._keep(card, replace(card, capture=seen_at(card.capture, revisit.captured)))
            else:
                reason = "a revisit of something that is not in the index"
                self._tally.leave_out(Skipped(revisit.url, reason, revisit.origin))

    def _keep(self, stored: Card, seen_again: Card) -> None:
        self._tally.unchanged += 1
        if seen_again != stored:
            self._writer.update([seen_again])
            self._uncommitted[stored.id] = seen_again

    def _cards(self, keys: Sequence[str]) -> dict[str, Card]:
        """The cards as they will stand after the next commit."""
        unknown = [key for key in dict.fromkeys(keys) if key not in self._uncommitted]
        cards = self._store.cards(unknown) if unknown else {}
        return cards | {key: self._uncommitted[key] for key in keys if key in self._uncommitted}

    def _commit_if_due(self) -> None:
        waited = time.monotonic() - self._committed_at
        if waited >= self._commit_seconds or len(self._uncommitted) >= _MOST_UNCOMMITTED:
            self._commit()
            self._commit_seconds = min(2 * self._commit_seconds, _LONGEST_COMMIT_SECONDS)

    def _commit(self) -> None:
        for refused in self._writer.commit():
            key = page_id(refused.url)
            if self._uncommitted_puts[key]:
                self._uncommitted_puts[key] -= 1
                self._tally.indexed -= 1
            elif key in self._uncommitted:
                self._tally.unchanged -= 1
            self._tally.leave_out(refused)
        self._uncommitted.clear()
        self._uncommitted_puts.clear()
        self._committed_at = time.monotonic()


def _unpickled(file: IO[bytes]) -> Iterator[list[Revisit]]:
    end = file.tell()
    file.seek(0)
    while file.tell() < end:
        yield pickle.load(file)
