"""How every admin route makes a change: once, and never over another admin's unseen decision."""

import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import HTTPException
from pydantic import BaseModel, ConfigDict, Field

from ...indexer.relabel.changes import Change
from ...indexer.relabel.history import event_of
from ...indexer.relabel.labelled_writer import apply_through
from ...indexer.relabel.ledger import Ledger, read_ledger
from ...indexer.relabel.pending import applied_number
from ...indexer.relabel.transactions import ChangeOutcome, foresee
from ...indexer.site.kept_groups import keep_named_groups
from ...indexer.stores.protocol import Store

_WAIT_SECONDS = 0.5  # for the writer; an index run that holds it applies the change itself

# With a constraint, pydantic also refuses a lone surrogate, which no store takes.
Text = Annotated[str, Field(min_length=1)]


class ChangeRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    who: str = Field("web", min_length=1, max_length=100, description="The name in the history.")
    request_id: str = Field(
        "", max_length=64, description="Any random text. A repeat with the same is not made again."
    )
    dry_run: bool = Field(False, description="Only say what would change.")


class Outcome(BaseModel):
    changed: int = Field(description="Pages whose labels changed.")
    change: int | None = Field(description="Its number in the history; null if it was already so.")
    applied: bool = Field(description="If not, a running index job applies it at its next commit.")


class ChangedPage(BaseModel):
    url: str
    before: dict[str, str]
    after: dict[str, str]


class Preview(Outcome):
    """The answer to a dry run."""

    matched: int = Field(description="Pages that it names or has a rule for.")
    sample: list[ChangedPage] = Field(description="Some of those that would change.")


@dataclass(frozen=True, slots=True)
class Basis:
    """What a decision was about, and how much of the history its maker had before them."""

    seen: int
    subjects: Collection[str]  # ids of pages, or texts of rules
    facets: Collection[str]

    def overtaken_by(self, ledger: Ledger) -> int | None:
        """The number of a change in force that has decided the same matter since."""
        for number in range(ledger.last, self.seen, -1):
            made = ledger.change(number).target or number
            change = ledger.change(made)
            edits = {**change.pages, **{edit.subject: edit for edit in change.rules}}
            decided = {f for one in self.subjects if one in edits for f in edits[one].labels}
            if made not in ledger.undone and not decided.isdisjoint(self.facets):
                return made
        return None


class AdminChanges:
    def __init__(self, store: Store, on_change: Callable[[], None]) -> None:
        self._store = store
        self._on_change = on_change
        self._logging = threading.Lock()

    def make(
        self, asked: ChangeRequest, draft: Callable[[Ledger], Change], basis: Basis | None = None
    ) -> Preview | Outcome:
        store, ledger = self._store, read_ledger(self._store)
        if repeated := self._repeated(asked, ledger):
            return repeated
        change = replace(draft(ledger), request=asked.request_id)
        foreseen = foresee(store, ledger, change)
        if asked.dry_run:
            return _preview(foreseen)
        keep_named_groups(store, change)
        with self._logging:
            ledger = ledger.refreshed(store)
            if earlier := self._earlier(asked, basis, ledger):
                return _answer(earlier)
            if change.is_empty:
                return Outcome(changed=0, change=None, applied=True)
            last = number = store.log.append(change.to_entry())
            if number > ledger.last + 1:  # another process came between the look and the append
                before = Ledger(ledger.refreshed(store).changes[: number - 1])
                earlier = self._earlier(asked, basis, before)
                if earlier and change.can_be_undone:
                    last = store.log.append(Change("undo", asked.who, target=number).to_entry())
        applied = apply_through(store, last, wait=_WAIT_SECONDS)
        self._on_change()
        return _answer(earlier or Outcome(changed=foreseen.changed, change=number, applied=applied))

    def _earlier(
        self, asked: ChangeRequest, basis: Basis | None, ledger: Ledger
    ) -> Outcome | HTTPException | None:
        """The answer, if this request or a rival decision is in the log already."""
        if repeated := self._repeated(asked, ledger):
            return repeated
        rival = basis and basis.overtaken_by(ledger)
        return _conflict(ledger, rival) if rival else None

    def _repeated(self, asked: ChangeRequest, ledger: Ledger) -> Outcome | None:
        for number, change in enumerate(ledger.changes, 1):
            if asked.request_id and change.request == asked.request_id:
                applied = applied_number(self._store) >= number
                return Outcome(changed=0, change=number, applied=applied)
        return None


def _answer(answer: Outcome | HTTPException) -> Outcome:
    if isinstance(answer, HTTPException):
        raise answer
    return answer


def _conflict(ledger: Ledger, number: int) -> HTTPException:
    event = event_of(ledger, number)
    return HTTPException(
        409,
        f"{event.change.who} has decided this meanwhile, in change {number}: {event.what}. "
        "Nothing was changed. To decide otherwise, load it again.",
    )


def _preview(foreseen: ChangeOutcome) -> Preview:
    sample = [
        ChangedPage(
            url=page.url,
            before={facet: label.value for facet, label in page.before.items()},
            after={facet: label.value for facet, label in page.after.items()},
        )
        for page in foreseen.sample
    ]
    return Preview(
        changed=foreseen.changed,
        change=None,
        applied=False,
        matched=foreseen.matched,
        sample=sample,
    )
