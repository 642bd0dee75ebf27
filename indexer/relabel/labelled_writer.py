"""Writing to an index with its corrections and rules in force.

A change goes to the log first. Whoever holds the index's one writer then brings the pages that it
touches to the labels that the whole log asks for, commits, and only then notes the change's number
on the shelf. Doing that twice does no harm, so a process may die at any point.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import cast

from ..core.document import Card, Document
from ..core.errors import IndexBusyError, StoreError
from ..core.iterators import Counted, Progress, batches
from ..core.records import Failed
from ..stores.damage import unfinished_restore
from ..stores.labelled_index import CardWriter, LabelledIndex, OwnAnalysis
from ..stores.pending_sites import note_pending_sites
from ..stores.protocol import Writer
from ..stores.shelved import stored_labeller
from ..stores.stored_tuning import save_tuning
from .affected_pages import cards_touched, pages_named
from .ledger import read_ledger
from .overrides import Overrides
from .pending import APPLIED, RESTORING, applied_number, damage_alone, has_changes_after
from .reprediction import Reprediction

_POLL_SECONDS = 0.05


class LabelledWriter:
    """Works labels out anew from each card's predictions and the log.

    On a Store it is a Writer. An enriched index takes no `put` and no `delete`.
    """

    def __init__(
        self, index: LabelledIndex, writer: CardWriter, progress: Progress | None = None
    ) -> None:
        self._index = index
        self._writer = writer
        self._progress = progress
        if index.shelf.load(RESTORING):
            raise unfinished_restore(index.name)
        self._ledger = read_ledger(index)
        self._applied = applied_number(index)
        self.refused: list[Failed] = []  # pages on which the pending changes could not be made
        self.repredicted: Reprediction | None = None

    @property
    def overrides(self) -> Overrides:
        """What is in force until the next commit."""
        return self._ledger.overrides

    def put(self, documents: Iterable[Document]) -> None:
        apply = self.overrides.apply
        cast(Writer, self._writer).put(replace(one, card=apply(one.card)) for one in documents)

    def update(self, cards: Iterable[Card]) -> None:
        self._writer.update(map(self.overrides.apply, cards))

    def delete(self, ids: Iterable[str]) -> None:
        cast(Writer, self._writer).delete(ids)

    def commit(self) -> list[Failed]:
        # Reads see committed pages alone, so a new rule finds the latest ones only after this.
        failed = self._writer.commit()
        self._ledger = self._ledger.refreshed(self._index)
        if self.behind:
            self._apply_pending()
        return failed

    @property
    def behind(self) -> bool:
        return self._applied < self._ledger.last

    @property
    def last_seen(self) -> int:
        return self._ledger.last

    def _apply_pending(self) -> None:
        self.refused = []
        changes = self._ledger.touching(self._applied)
        if any(change.tuning for change in changes):
            save_tuning(self._index.shelf, self._ledger.tuning)
        apply, named = self.overrides.apply, pages_named(changes)
        # In an enriched index, a named page may be several documents, of which we see one.
        touched = cards_touched(self._index, changes)
        self._write(card for card in touched if card.id in named or apply(card) is not card)
        if any(change.action == "predict" for change in changes):
            if not isinstance(self._index, OwnAnalysis):  # an enriched index has no such pass
                note_pending_sites(self._index.shelf)
            labeller = stored_labeller(self._index)
            self.repredicted = Reprediction(self._index, labeller, self.overrides)
            self._write(self.repredicted)
        if not self.refused:
            self._applied = self._ledger.last
            self._index.shelf.save(APPLIED, str(self._applied).encode())

    def _write(self, cards: Iterable[Card]) -> None:
        for batch in batches(Counted(cards, self._progress)):
            self.update(batch)
        self.refused += self._writer.commit()


@contextmanager
def labelled_writer(
    index: LabelledIndex, *, wait: float = 0, progress: Progress | None = None
) -> Iterator[LabelledWriter]:
    """The index's one writer, or IndexBusyError after `wait` seconds. Leaving does not commit."""
    with _up_to_date_writer(index, wait, progress) as writer:
        yield writer
    # Whoever logs a change and finds the writer taken leaves the change to its holder. Looking
    # after letting go leaves no moment at which each could count on the other.
    with suppress(IndexBusyError):
        _apply_from(index, writer.last_seen, progress)


@contextmanager
def _up_to_date_writer(
    index: LabelledIndex, wait: float, progress: Progress | None
) -> Iterator[LabelledWriter]:
    with index.writer(wait=wait) as plain:
        writer = LabelledWriter(index, plain, progress)
        if writer.behind:
            writer.commit()
        yield writer


def _apply_from(index: LabelledIndex, seen: int, progress: Progress | None) -> list[Failed]:
    refused: list[Failed] = []
    while has_changes_after(index, seen):
        with _up_to_date_writer(index, 0, progress) as writer:
            seen, refused = writer.last_seen, writer.refused
    return refused


def apply_through(
    index: LabelledIndex, number: int, *, wait: float, progress: Progress | None = None
) -> bool:
    """Bring a logged change into force. False if another process is to do so at its next commit."""
    deadline = time.monotonic() + wait
    while (applied := applied_number(index)) < number:
        try:
            with saved_but_unfinished(number):
                refused = _apply_from(index, applied, progress)
        except IndexBusyError:
            if time.monotonic() >= deadline:
                return applied_number(index) >= number
            time.sleep(_POLL_SECONDS)
        else:
            raise_if_refused(index, number, refused)
    return True


@contextmanager
def saved_but_unfinished(number: int) -> Iterator[None]:
    """A logged change takes effect sooner or later, so a failure must not read as a refusal."""
    try:
        yield
    except IndexBusyError:
        raise
    except StoreError as error:
        raise StoreError(
            f"Change {number} is saved, and the next command that can write will finish it. {error}"
        ) from error


def raise_if_refused(index: LabelledIndex, number: int, refused: list[Failed]) -> None:
    if refused:
        raise StoreError(
            f"Change {number} is saved, but {index.name} refused it for {len(refused):,} of its "
            f"pages, such as {refused[0].url}: {refused[0].reason}. Mend that, and the next "
            "command will finish the change."
        )


def catch_up(index: LabelledIndex, progress: Progress | None = None) -> None:
    """Finish what a killed process left, if there is any and this user can. For readers."""
    with damage_alone():
        _apply_from(index, applied_number(index), progress)
