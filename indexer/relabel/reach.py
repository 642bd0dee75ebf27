"""Finding the indexed pages that a change or a pattern touches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Generic, TypeVar

from ..core.document import Card
from ..core.query import Filters, Selection
from .changes import Change
from .patterns import Pattern, address_of, parse_pattern
from .protocol import LabelledIndex

BATCH = 500
MOST_HOSTS = 500  # a server limits the clauses of a query

Item = TypeVar("Item")
Progress = Callable[[int], None]


class Counted(Generic[Item]):
    """Passes items on, and tells `progress` how many have gone by."""

    def __init__(self, items: Iterable[Item], progress: Progress | None = None) -> None:
        self._items = items
        self._progress = progress
        self.count = 0

    def __iter__(self) -> Iterator[Item]:
        for item in self._items:
            self.count += 1
            if self._progress:
                self._progress(self.count)
            yield item


def batches(items: Iterable[Item], size: int = BATCH) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def cards_of(index: LabelledIndex, ids: Iterable[str]) -> Iterator[Card]:
    for batch in batches(ids):
        yield from index.cards(batch).values()


def cards_under(index: LabelledIndex, patterns: Sequence[Pattern]) -> Iterator[Card]:
    """The pages that match any of the patterns."""
    if not patterns:
        return
    by_host: dict[str, list[Pattern]] = {"": []}
    for pattern in patterns:
        by_host.setdefault(pattern.host, []).append(pattern)
    anywhere = by_host.pop("")
    sites = () if anywhere or len(by_host) > MOST_HOSTS else tuple(by_host)
    for card in index.scan_cards(Selection(filters=Filters(sites=sites))):
        address = address_of(card.url)
        if any(pattern.matches(address) for pattern in by_host.get(address.host, []) + anywhere):
            yield card


def pages_named(changes: Sequence[Change]) -> dict[str, None]:
    """Their ids, in order."""
    return dict.fromkeys(
        page
        for change in changes
        for pages in (change.pages, *change.assigned.values())
        for page in pages
    )


def cards_touched(index: LabelledIndex, changes: Sequence[Change]) -> Iterator[Card]:
    """Each page that any of the changes names or has a rule for, once."""
    ids = pages_named(changes)
    yield from cards_of(index, ids)
    texts = {edit.subject for change in changes for edit in change.rules}
    for card in cards_under(index, [parse_pattern(text) for text in texts]):
        if card.id not in ids:
            yield card
