"""What relabelling needs of an index: any Store, or an index labelled by enrich."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Protocol, runtime_checkable

from ..core.document import Card, Document
from ..core.records import Failed
from ..core.selection import Filters, Selection
from .protocol import Log, Shelf


class CardWriter(Protocol):
    """The part of a Writer that changes labels alone."""

    def update(self, cards: Iterable[Card]) -> None: ...

    def commit(self) -> list[Failed]: ...


class LabelledIndex(Protocol):
    """See Store for the meaning of each member."""

    @property
    def name(self) -> str: ...

    @property
    def log(self) -> Log: ...

    @property
    def shelf(self) -> Shelf: ...

    def cards(self, ids: Sequence[str]) -> dict[str, Card]: ...

    def documents(self, ids: Sequence[str]) -> dict[str, Document]: ...

    def scan_cards(self, selection: Selection) -> Iterator[Card]: ...

    def scan(self, selection: Selection) -> Iterator[Document]: ...

    def writer(self, *, wait: float = 0) -> AbstractContextManager[CardWriter]: ...


@runtime_checkable
class OwnAnalysis(Protocol):
    """An index with an analyzer of its own, to which our analysed words would mean nothing."""

    def cards_matching(self, query: str, filters: Filters) -> Iterator[Card]: ...
