"""Which capture a revisit stands for, and where its content can still be had."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..core.document import Capture, Card, Document
from ..core.labels import winning_labels
from ..core.records import RawPage, Record, Revisit
from ..core.urls import page_id
from ..sources.archives.aliases import fetch_alias, has_fetch_alias
from .captures import Copy

NOT_INDEXED = "a revisit of something that is not in the index"
NOT_AT_HAND = (
    "a revisit of another copy than the indexed one; give the archive that holds it in the same run"
)


def stands_for(revisit: Revisit, card: Card) -> bool:
    """Whether the revisit, which is of this card's page, confirms the copy that is indexed."""
    capture = card.capture
    if not revisit.aliases or (not capture.aliases and not has_fetch_alias(revisit.aliases)):
        return True  # nothing says which copy is meant, so it is the latest
    return not set(revisit.aliases.split()).isdisjoint(_aliases(card))


def confirmed(capture: Capture, revisit: Revisit) -> Capture:
    """A named copy was the page at that time, so no copy from before then replaces it."""
    if revisit.aliases and (revisit.captured or "") > (capture.as_of or ""):
        return replace(capture, revisited=revisit.captured)
    return capture


def is_outdated(revisit: Revisit, card: Card) -> bool:
    """Whether the indexed copy would win, whatever the revisit stands for."""
    as_of = card.capture.as_of
    return bool(
        revisit.captured and as_of and revisit.captured < as_of and not card.capture.truncated
    )


def as_copy_of(document: Document, revisit: Revisit) -> tuple[Copy, Document]:
    """An indexed document at the address and time of a revisit that names it."""
    url, time = revisit.url, revisit.captured
    capture = replace(
        document.card.capture, captured=time, last_seen=time, origin=revisit.origin, revisited=None
    )
    predictions = {**document.card.predictions, **document.card.unrevised}
    card = Card(page_id(url), url, predictions, winning_labels(predictions), capture)
    copy = Copy(card.id, RawPage(url, origin=revisit.origin), capture)
    return copy, Document(card, replace(document.page, url=url), document.extra)


class OpenRevisits:
    """Revisits whose own page does not hold the capture that they name."""

    def __init__(self, revisits: Iterable[Revisit] = ()) -> None:
        self._waiting: dict[int, Revisit] = {}
        self._by_alias: dict[str, list[int]] = {}
        for number, revisit in enumerate(revisits):
            self._waiting[number] = revisit
            for alias in revisit.aliases.split():
                self._by_alias.setdefault(alias, []).append(number)

    def __iter__(self) -> Iterator[Revisit]:
        return iter(self._waiting.values())

    def __len__(self) -> int:
        return len(self._waiting)

    @property
    def aliases(self) -> frozenset[str]:
        return frozenset(self._by_alias)

    def as_pages(self, records: Iterable[Record]) -> Iterator[RawPage]:
        """A page for each revisit whose capture is among the records."""
        for record in records:
            if isinstance(record, RawPage):
                for revisit in self._take(record.aliases.split()):
                    yield replace(
                        record, url=revisit.url, captured=revisit.captured, origin=revisit.origin
                    )
            if not self:
                return

    def among(self, cards: Iterable[Card]) -> Iterator[tuple[Revisit, Card]]:
        """Each revisit whose capture is an indexed page's."""
        for card in cards:
            yield from ((revisit, card) for revisit in self._take(_aliases(card)))
            if not self:
                return

    def _take(self, aliases: Iterable[str]) -> list[Revisit]:
        numbers = {number for alias in aliases for number in self._by_alias.pop(alias, ())}
        return [self._waiting.pop(number) for number in sorted(numbers) if number in self._waiting]


def _aliases(card: Card) -> list[str]:
    """The last one is for pages that were indexed without any, or from a revisit."""
    return [*card.capture.aliases.split(), fetch_alias(card.url, card.capture.captured)]
