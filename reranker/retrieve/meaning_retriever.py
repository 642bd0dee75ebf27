"""The matches by words, joined by the pages whose vectors are nearest to the query's."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...indexer.core.document import Card
from ...indexer.core.selection import Filters, Selection
from ...indexer.stores.protocol import Candidate, Matches, Neighbour, SearchRequest, Store
from ...indexer.text.queries import within
from ..query.interpretation import Interpretation
from ..query.meaning import QueryVector, page_text
from ..query.options import SearchOptions
from ..query.passage_choice import PageText
from ..rank.meaning import FAINT, NEIGHBOURS, near_enough, with_meaning
from ..rank.views import sorted_facets
from .retriever import Batch, Retriever


class MeaningRetriever(Retriever):
    """`query` is as it was searched: its selection matches the pages found by meaning too."""

    def __init__(
        self,
        words: Retriever,
        store: Store,
        query: Interpretation,
        vector: QueryVector,
        options: SearchOptions,
    ) -> None:
        self._words, self._store, self._vector, self._options = words, store, vector, options
        self._fused: Mapping[str, Candidate] = {}
        self.matches, self.beside, self.query = words.matches, words.beside, query
        # Sites say where to look. Other filters only narrow, so that a facet's count holds.
        scope = Filters(sites=options.filters.sites)
        self._join(self._nearest(scope))
        if not self.matches.total and options.filters != scope:
            self._join(self._nearest(options.filters))

    @property
    def complete(self) -> bool:
        return self._words.complete

    def fetch(self, batches: Sequence[Batch]) -> list[Sequence[Candidate]]:
        return list(map(self._scored, self._words.fetch(batches)))

    def cards(self, ids: Sequence[str]) -> Mapping[str, Card]:
        return self._words.cards(ids)

    def texts(self, ids: Sequence[str]) -> Mapping[str, PageText]:
        return {id: page_text(one, self._vector) for id, one in self._store.previews(ids).items()}

    def _nearest(self, filters: Filters) -> list[Neighbour]:
        """Quoted phrases, words after a minus and the query's own filters still hold."""
        passing = within(replace(self.query.selection, terms=(), boosts=(), pinned=()), filters)
        floor = self._vector.encoder.cosine_at(FAINT)
        return self._store.nearest(self._vector.numbers, passing, NEIGHBOURS, floor)

    def _join(self, neighbours: Sequence[Neighbour]) -> None:
        if not neighbours:
            return
        words, query, encoder = self._words, self.query, self._vector.encoder
        selection = within(query.selection, self._options.filters)
        by_words = {one.id: one for one in (*words.matches.candidates, *words.beside)}
        unseen = [one.id for one in neighbours if one.id not in by_words]
        if not words.complete:
            by_words |= {one.id: one for one in self._among(selection, unseen).candidates}
        near = near_enough(neighbours, encoder)
        alone = [id for id in near if id not in by_words]
        added = self._among(replace(selection, minimum=0), alone, count=True)
        self._fused = with_meaning(
            list(by_words.values()), added.candidates, neighbours, encoder, query
        )
        pool = self._scored(words.matches.candidates)
        self.matches = Matches(
            words.matches.total + added.total, pool, _summed(words.matches, added)
        )
        pooled = {one.id for one in pool}
        others = {**by_words, **self._fused}
        self.beside = [one for id, one in others.items() if id not in pooled]
        widened = replace(query.selection, also=tuple(near))
        self.query = replace(query, selection=widened, by_meaning=added.total)

    def _among(self, selection: Selection, ids: Sequence[str], *, count: bool = False) -> Matches:
        if not ids:
            return Matches(0, ())
        these, facet = within(selection, Filters(ids=tuple(ids))), self._options.group_by
        return self._store.search([SearchRequest(these, len(ids), count=count, facet=facet)])[0]

    def _scored(self, candidates: Sequence[Candidate]) -> Sequence[Candidate]:
        return [self._fused.get(one.id, one) for one in candidates]


def _summed(one: Matches, other: Matches) -> Mapping[str, Mapping[str, int]]:
    facets = dict.fromkeys((*one.facets, *other.facets))
    return sorted_facets(
        {name: Counter(one.facets.get(name)) + Counter(other.facets.get(name)) for name in facets}
    )
