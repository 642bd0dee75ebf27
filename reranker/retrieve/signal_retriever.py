"""A store's candidates, scored again by what counts beside their text."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...indexer.core.document import Card
from ...indexer.stores.protocol import Candidate, SearchRequest, Store
from ...indexer.text.queries import within
from ..query.interpretation import Interpretation
from ..query.options import SearchOptions
from ..query.passage_choice import PageText
from ..rank.signals import NAME_NUMBERS, favour
from .retriever import Batch, Retriever

MOST_FAVOURED = 40  # of each kind


class SignalRetriever(Retriever):
    """Asks once more, for the matches with the best names and for those that hold the cue.

    These searches find a section's page even where thousands of articles match better by text.
    """

    def __init__(
        self, plain: Retriever, store: Store, query: Interpretation, options: SearchOptions
    ) -> None:
        self._plain, pool = plain, plain.matches.candidates
        self._favoured: Mapping[str, Candidate] = {}
        if pool and query.has_words and options.sort == "relevance":
            found = store.search(_requests(query, options))
            self._favoured = favour(query, pool, *(matches.candidates for matches in found))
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


def _requests(query: Interpretation, options: SearchOptions) -> list[SearchRequest]:
    """In the order of the arguments of `favour`."""
    selection = within(query.selection, options.filters)
    request = SearchRequest(selection, size=MOST_FAVOURED, facet=options.group_by)
    by_name = replace(selection, names_only=True, boosts=query.cue_terms)
    requests = [replace(request, selection=by_name, numbers=NAME_NUMBERS)]
    if query.cue_terms and not query.loose:
        whole = replace(selection, required=(*selection.required, *query.cue_terms))
        named_in_whole = replace(whole, names_only=True, boosts=())
        requests += [replace(request, selection=each) for each in (whole, named_in_whole)]
    return requests
