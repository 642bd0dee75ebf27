"""An index's changes in order, and the corrections and rules that follow from them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from ..core.tuning import Setting, Tuning
from ..stores.damage import DamagedEntryError, ShortLogError
from ..stores.labelled_index import LabelledIndex
from .changes import Change, Labels, read_change
from .overrides import Correction, Overrides, Rule
from .patterns import parse_scope
from .pending import applied_number


@dataclass(frozen=True)
class Ledger:
    """The state is that of the changes not undone, so any of them can be taken out alone."""

    changes: tuple[Change, ...] = ()  # change number n stands at n - 1

    @property
    def last(self) -> int:
        return len(self.changes)

    def change(self, number: int) -> Change:
        return self.changes[number - 1]

    def followed_by(self, *changes: Change) -> "Ledger":
        return Ledger(self.changes + changes) if changes else self

    def refreshed(self, index: LabelledIndex) -> "Ledger":
        return self.followed_by(*changes_after(index, self.last))

    @cached_property
    def undone(self) -> frozenset[int]:
        numbers: set[int] = set()
        for change in self.changes:
            if change.action == "undo":
                numbers.add(change.target)
            elif change.action == "redo":
                numbers.discard(change.target)
        return frozenset(numbers)

    def standing(self) -> Iterator[tuple[int, Change]]:
        """The changes that are in force, oldest first."""
        for number, change in enumerate(self.changes, 1):
            if change.can_be_undone and number not in self.undone:
                yield number, change

    def touching(self, after: int) -> list[Change]:
        """The changes whose pages may have other labels since change number `after`."""
        return [self.change(c.target) if c.target else c for c in self.changes[after:]]

    @cached_property
    def overrides(self) -> Overrides:
        changes = [change for _, change in self.standing()]
        return Overrides(_corrections(changes), self._rules(changes), _assignments(changes))

    @cached_property
    def tuning(self) -> Tuning:
        settings: dict[tuple[str, str, str], Setting] = {}
        for _, change in self.standing():
            for setting in change.tuning:
                settings.pop(setting.key, None)
                if setting.value is not None:
                    settings[setting.key] = setting
        ever = dict.fromkeys(one.key for change in self.changes for one in change.tuning)
        ids = {key: number for number, key in enumerate(ever, 1)}
        return Tuning({ids[key]: setting for key, setting in settings.items()})

    def _rules(self, changes: Iterable[Change]) -> tuple[Rule, ...]:
        """Oldest first."""
        labels: dict[str, dict[str, str]] = {}
        for change in changes:
            for edit in change.rules:
                labels[edit.subject] = _edited(labels.pop(edit.subject, {}), edit.labels)
        # Undone changes count too, so that a rule's id never passes to another.
        ever = dict.fromkeys(edit.subject for change in self.changes for edit in change.rules)
        ids = {pattern: number for number, pattern in enumerate(ever, 1)}
        return tuple(Rule(ids[text], parse_scope(text), own) for text, own in labels.items() if own)


def read_ledger(index: LabelledIndex) -> Ledger:
    """Raises if the log lacks changes that the pages have: the next would never be applied."""
    applied = applied_number(index)
    ledger = Ledger().refreshed(index)
    # A restore takes the note away before it shortens the log.
    if ledger.last < applied and applied == applied_number(index):
        raise ShortLogError(index.log.name, ledger.last, applied)
    return ledger


def changes_after(index: LabelledIndex, last: int) -> Iterator[Change]:
    for number, entry in index.log.after(last):
        try:
            if "version" not in entry:
                raise DamagedEntryError(index.log.name, number)
            yield read_change(entry, index.name)
        except (KeyError, TypeError, AttributeError):
            raise DamagedEntryError(index.log.name, number) from None


def _corrections(changes: Iterable[Change]) -> dict[str, Correction]:
    corrections: dict[str, Correction] = {}
    for change in changes:
        for page, edit in change.pages.items():
            earlier = corrections.pop(page, None)
            if labels := _edited(dict(earlier.labels) if earlier else {}, edit.labels):
                corrections[page] = Correction(edit.subject, labels)
    return corrections


def _assignments(changes: Iterable[Change]) -> dict[str, dict[str, str]]:
    assigned: dict[str, dict[str, str]] = {}
    for change in changes:
        for facet, values in change.assigned.items():
            assigned.setdefault(facet, {}).update(values)
    return assigned


def _edited(labels: dict[str, str], edits: Labels) -> dict[str, str]:
    return {facet: value for facet, value in {**labels, **edits}.items() if value is not None}
