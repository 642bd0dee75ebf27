"""A store's candidates, scored again by what counts beside their text."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...indexer.core.document import Card
from ...indexer.stores.protocol import Candidate
from ..query.passage_choice import PageText
from ..rank.signals import favour
from .retriever import Batch, Retriever
from .store_retriever import StoreRetriever


class SignalRetriever(Retriever):
    """Lifts the matches with the best names and those that hold the cue, from any depth."""

    def __init__(self, plain: StoreRetriever) -> None:
        self._plain, pool = plain, plain.matches.candidates
        self._favoured: Mapping[str, Candidate] = {}
        if pool and plain.favourites:
            self._favoured = favour(plain.query, pool, *plain.favourites)
        self.matches = replace(plain.matches, candidates=self._scored(pool))
        pooled = {one.id for one in pool}
        self.beside = [one for id, one in self._favoured.items() if id not in pooled]

    def fetch(self, batches: Sequence[Batch]) -> list[Sequence[Candidate]]:
        return list(map(self._scored, self._plain.fetch(batches)))

    def cards(self, ids: Sequence[str]) -> Mapping[str, Card]:
        return self._plain.cards(ids)

    def texts(self, ids: Sequence[str]) -> Mapping[str, PageText]:
        return self._plain.texts(ids)

    def _scored(self, candidates: Sequence[Candidate]) -> Sequence[Candidate]:
        return [self._favoured.get(one.id, one) for one in candidates]
