"""Candidates from an index of ours."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Self

from ...indexer.core.document import Card
from ...indexer.core.errors import InputError, did_you_mean
from ...indexer.core.schemes import GENRE, TOPIC
from ...indexer.core.selection import Filters, Range, Selection
from ...indexer.stores.plan import Boolean, OneOf, plan
from ...indexer.stores.protocol import Candidate, Matches, SearchRequest, Store, page_count
from ...indexer.text.analyzer import Analyzer
from ...indexer.text.queries import relaxations, within
from ..query.interpretation import Interpretation, as_typed
from ..query.meaning import page_text
from ..query.options import SearchOptions
from ..query.passage_choice import PageText
from ..query.spelling.doubt import is_doubtful
from ..rank.signals import NAME_NUMBERS
from .retriever import POOL, Batch, Retriever

MOST_FAVOURED = 40  # of each kind


class StoreRetriever(Retriever):
    """`query` is as it was searched, respelt, or with fewer words if nothing else finds a page."""

    def __init__(
        self, store: Store, analyzer: Analyzer, query: Interpretation, options: SearchOptions
    ) -> None:
        self._store, self._analyzer, self._options = store, analyzer, options
        self._search(query)
        if options.correct and (respelt := self._respelt()):
            self._search(query := respelt)
        may_be_none = self.matches.total <= len(query.selection.pinned)
        if may_be_none and (fewer := _relaxed(store, query.selection, options)):
            self._search(replace(query, selection=fewer, relaxed=True))
        _check_facets(store, self.matches, options)
        _check_features(store, self.matches, options)

    def fetch(self, batches: Sequence[Batch]) -> list[Sequence[Candidate]]:
        return [found.candidates for found in self._store.search(list(map(self._for, batches)))]

    def cards(self, ids: Sequence[str]) -> Mapping[str, Card]:
        return self._store.cards(ids)

    def texts(self, ids: Sequence[str]) -> Mapping[str, PageText]:
        return {id: page_text(one, None) for id, one in self._store.previews(ids).items()}

    def searching(self, query: Interpretation) -> Self:
        """Start again, with a query that is taken as it is."""
        self._search(query)
        return self

    def missing_from(self, match: Candidate) -> tuple[str, ...]:
        """The words that it lacks, spelt as in the query."""
        query, page = self.query, OneOf("id", (match.id,))
        terms = [term for term in query.selection.terms if term.weight == 1]
        alone = (Selection(terms=(term,), everywhere=query.selection.everywhere) for term in terms)
        held = self._store.find([Boolean(filters=(page, plan(one))) for one in alone], 1)
        lacking = [term for term, ids in zip(terms, held, strict=True) if not ids]
        return as_typed(lacking, query.corrected or query.text, self._analyzer)

    def _search(self, query: Interpretation) -> None:
        by_score = query.has_words and self._options.sort == "relevance"
        self.query = query
        self._request = SearchRequest(
            within(query.selection, self._options.filters),
            size=POOL,
            sort="score" if by_score else "date",
            count=True,
            facet=self._options.group_by,
        )
        beside = _for_favourites(query, self._request) if by_score else []
        self.matches, *found = self._store.search([self._request, *beside])
        self.favourites = [matches.candidates for matches in found]

    def _respelt(self) -> Interpretation | None:
        """By the query alone, so that choosing a filter never changes what is searched for."""
        selection, total = self.query.selection, self.matches.total
        if not is_doubtful(selection, total):
            return None
        if total and (selection.pinned or self.query.synonyms):  # an admin has typed it so too
            return None
        if self._options.filters != Filters():
            total = page_count(self._store, selection)
            if not is_doubtful(selection, total):
                return None
        from ..query.spelling.corrector import Corrector

        corrector = Corrector(self._store, self._analyzer, self.query, self._options)
        return corrector.corrected(matched=total > 0)

    def _for(self, batch: Batch) -> SearchRequest:
        selection = self._request.selection
        if batch.filters:
            selection = within(selection, batch.filters)
        selection = replace(selection, exclusions=(*selection.exclusions, *batch.exclusions))
        return replace(self._request, selection=selection, size=batch.size, count=False)


def _for_favourites(query: Interpretation, pool: SearchRequest) -> list[SearchRequest]:
    """The matches with the best names and those that hold the cue, as `favour` takes them.

    These searches find a section's page even where thousands of articles match better by text.
    """
    selection, request = pool.selection, replace(pool, size=MOST_FAVOURED, count=False)
    by_name = replace(selection, names_only=True, boosts=query.cue_terms)
    requests = [replace(request, selection=by_name, numbers=NAME_NUMBERS)]
    if query.cue_terms and not query.loose:
        whole = replace(selection, required=(*selection.required, *query.cue_terms))
        named_in_whole = replace(whole, names_only=True, boosts=())
        requests += [replace(request, selection=each) for each in (whole, named_in_whole)]
    return requests


def _relaxed(store: Store, selection: Selection, options: SearchOptions) -> Selection | None:
    """The most of the words that any page has. Filters and pins never change what is searched."""
    unpinned = replace(selection, pinned=())
    steps = relaxations(unpinned)
    if not steps:
        return None
    if options.filters != Filters() or selection.pinned:
        steps.insert(0, unpinned)
    found = store.search([SearchRequest(step, size=0) for step in steps])
    best = next((step for step, matches in zip(steps, found, strict=True) if matches.total), None)
    return None if best is None or best is unpinned else replace(best, pinned=selection.pinned)


def _check_facets(store: Store, matches: Matches, options: SearchOptions) -> None:
    """A misspelt facet would otherwise look like a search that found nothing."""
    named = {options.group_by, *options.filters.labels} - {GENRE, TOPIC}
    if not (unseen := [facet for facet in sorted(named) if not matches.facets.get(facet)]):
        return
    [everything] = store.search([SearchRequest(Selection(), size=0, count=True)])
    known = [f for f, counts in everything.facets.items() if counts and f not in ("site", "lang")]
    for facet in unseen:
        if everything.total and facet not in known:
            raise InputError(
                f"{store.name} has no facet '{facet}'. {did_you_mean(facet, known)}"
                f"Use one of: {', '.join(known)}. To filter by a feature, write >= or <=."
            )


def _check_features(store: Store, matches: Matches, options: SearchOptions) -> None:
    if matches.total or not options.filters.ranges:
        return
    names = [bounds.feature for bounds in options.filters.ranges]
    having = [Selection(filters=Filters(ranges=(Range(name),))) for name in names]
    everything, *found = store.search(
        [SearchRequest(one, size=0) for one in (Selection(), *having)]
    )
    for name, holders in zip(names, found, strict=True):
        if everything.total and not holders.total:
            raise InputError(
                f"No page of {store.name} has the feature '{name}'. "
                "'genrefacet show PAGE --json' lists the features."
            )
