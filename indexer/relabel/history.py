"""The log as an admin reads it: who changed what, when, and from what."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ..core.tuning import Setting
from ..core.urls import id_for
from ..stores.labelled_index import LabelledIndex
from .changes import Change, Edit
from .ledger import Ledger
from .page_choice import named_pages
from .patterns import PageGroup, parse_scope, url_parts

_VALUES_NAMED = 3
_EDITS_LISTED = 20


@dataclass(frozen=True, slots=True)
class Event:
    number: int
    change: Change
    undone: bool
    pages: tuple[Edit, ...]
    rules: tuple[Edit, ...]

    @property
    def what(self) -> str:
        """One line: the pages or rules, and their labels before and after."""
        change = self.change
        if change.target:
            return f"change {change.target}"
        subjects = [_subjects(self.pages, "pages"), _subjects(self.rules, "rules")]
        subjects += [f"{facet} of {len(pages):,} pages" for facet, pages in change.assigned.items()]
        subjects.append(_tuned(change.tuning))
        subject = ", ".join(filter(None, subjects))
        moves = ", ".join(_moves(self.pages + self.rules))
        told = ": ".join(filter(None, (subject, moves)))
        return f"{told} ({change.note})" if told and change.note else told or change.note

    def to_json(self) -> dict[str, Any]:
        change = self.change
        edits = [*_flat(self.rules[:_EDITS_LISTED], "pattern")]
        edits += _flat(self.pages[:_EDITS_LISTED], "url")
        return {
            "change": self.number,
            "when": change.when,
            "who": change.who,
            "action": change.action,
            "what": self.what,
            "undone": self.undone,
            "pages": len(self.pages) + sum(map(len, change.assigned.values())),
            "edits": edits,
            "note": change.note,
            "target": change.target or None,
            "tuning": [
                one.to_json() | {"removed": one.value is None}
                for one in change.tuning[:_EDITS_LISTED]
            ],
        }


def history(
    index: LabelledIndex, ledger: Ledger, size: int, page: str | None = None
) -> list[Event]:
    """The latest changes, newest first; with `page`, those that bear on that URL or id."""
    numbers = range(ledger.last, 0, -1)
    if page is None:
        events = (event_of(ledger, number) for number in numbers)
    else:
        key = id_for(page)
        group = "".join(card.group for card in index.cards([key]).values())
        events = bearing_on(ledger, numbers, key, _url_of(index, ledger, page), group)
    return list(islice(events, size))


def tuning_history(ledger: Ledger, size: int) -> list[Event]:
    numbers = range(ledger.last, 0, -1)
    tuned = (n for n in numbers if ledger.change(ledger.change(n).target or n).tuning)
    return [event_of(ledger, number) for number in islice(tuned, size)]


def event_of(ledger: Ledger, number: int) -> Event:
    change = ledger.change(number)
    pages = tuple(change.pages.values())
    return Event(number, change, number in ledger.undone, pages, change.rules)


def _url_of(index: LabelledIndex, ledger: Ledger, page: str) -> str:
    key = id_for(page)
    for change in ledger.changes:
        if key in change.pages:
            return change.pages[key].subject
    return named_pages(index, [page])[key]


def bearing_on(
    ledger: Ledger, numbers: Iterable[int], page: str, url: str, group: str
) -> Iterator[Event]:
    address = url_parts(url)

    def covers(rule: Edit) -> bool:
        scope = parse_scope(rule.subject)
        return scope.key == group if isinstance(scope, PageGroup) else scope.matches(address)

    for number in numbers:
        change = ledger.change(number)
        made = ledger.change(change.target) if change.target else change
        pages = (made.pages[page],) if page in made.pages else ()
        rules = tuple(filter(covers, made.rules))
        if pages or rules or any(page in values for values in made.assigned.values()):
            yield Event(number, change, number in ledger.undone, pages, rules)


def _subjects(edits: tuple[Edit, ...], plural: str) -> str:
    if len(edits) == 1:
        return edits[0].subject
    return f"{len(edits):,} {plural}" if edits else ""


def _tuned(settings: tuple[Setting, ...]) -> str:
    if len(settings) == 1:
        [one] = settings
        return f"{'remove ' * (one.value is None)}{one.kind} {one.wording}"
    done = Counter("remove" if one.value is None else "set" for one in settings)
    kinds = "/".join(dict.fromkeys(one.kind for one in settings))
    return ", ".join(f"{verb} {count:,} of {kinds}" for verb, count in done.items())


def _moves(edits: Iterable[Edit]) -> Iterator[str]:
    before: dict[str, dict[str | None, None]] = {}
    after: dict[str, dict[str | None, None]] = {}
    for edit in edits:
        for facet, value in edit.labels.items():
            before.setdefault(facet, {})[edit.before.get(facet)] = None
            after.setdefault(facet, {})[value] = None
    for facet in after:
        yield f"{facet} {_values(before[facet])} → {_values(after[facet])}"


def _values(values: Iterable[str | None]) -> str:
    names = [value or "(none)" for value in values]
    return "|".join(names[:_VALUES_NAMED] + ["…"] * (len(names) > _VALUES_NAMED))


def _flat(edits: Iterable[Edit], subject: str) -> Iterator[dict[str, str | None]]:
    for edit in edits:
        for facet, value in edit.labels.items():
            yield {subject: edit.subject, "facet": facet, "from": edit.before[facet], "to": value}
