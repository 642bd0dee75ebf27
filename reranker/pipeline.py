"""The one path from a query to its results: understand, retrieve, rank, present.

`search`, `rerank` and the proxy differ in their retriever and in where a hit's text comes from.
All three order by `rank` and answer with `present`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from ..indexer.core.schemes import GENRE
from ..indexer.semantic.index_encoder import IndexEncoder
from ..indexer.stores.protocol import Candidate, SearchRequest, Store
from ..indexer.text.analyzer import Analyzer
from ..indexer.text.queries import within
from .present.hits import reranked_hits, stored_hits
from .present.results import Group, Hit, Results
from .query.interpretation import Interpretation, read_query
from .query.meaning import query_vector
from .query.options import SearchOptions
from .rank.ordering import Slot
from .rank.policy import policy_for
from .rank.signals import Signals, signals_of, title_signals
from .rank.top import top_slots
from .rank.views import Ranking
from .retrieve.batches import GroupFiller, fill_list
from .retrieve.given_hits import read_hits
from .retrieve.given_labels import label_hits
from .retrieve.given_retriever import GivenRetriever
from .retrieve.meaning_retriever import MeaningRetriever
from .retrieve.neural_retriever import NeuralRetriever
from .retrieve.related_words import by_related_words
from .retrieve.retriever import Retriever
from .retrieve.signal_retriever import SignalRetriever
from .retrieve.store_retriever import StoreRetriever

if TYPE_CHECKING:
    from ..indexer.classify.labeller import Labeller

_DEFAULTS = SearchOptions()
_LONGEST_TITLE = 300


def search(
    store: Store,
    analyzer: Analyzer,
    text: str,
    options: SearchOptions = _DEFAULTS,
    encoder: IndexEncoder | None = None,
) -> Results:
    """`encoder` is the one that the index records, if it has vectors."""
    retriever = StoreRetriever(store, analyzer, read_query(text, analyzer, options), options)
    query, vector = retriever.query, None
    found: Retriever = SignalRetriever(retriever)
    if encoder and options.semantic and query.has_words:
        vector = query_vector(encoder, query, matched=retriever.matches.total > 0)
    if vector:
        found = MeaningRetriever(found, store, query, vector, options)
        query = found.query
        if options.sort == "date" and query.by_meaning:  # only the store can merge them by date
            found = retriever.searching(query)
    elif query.relaxed and options.semantic and options.sort == "relevance":
        found = by_related_words(found, retriever)
    ranking = rank(found, query, options)
    if query.relaxed and (first := ranking.first_but(query.selection.pinned)):
        query = replace(query, missing=retriever.missing_from(first.candidate))
    hits = stored_hits(ranking.shown, store, query, options, analyzer, vector)
    results = present(ranking, hits, query, options)
    if GENRE not in options.filters.labels:
        return results
    any_genre = within(query.selection, options.filters.without(GENRE))
    [counted] = store.search([SearchRequest(any_genre, size=0, count=True)])
    return replace(results, genre_counts=counted.facets.get(GENRE, {}))


def rerank(
    text: str,
    hits: Any,
    options: SearchOptions = _DEFAULTS,
    *,
    analyzer: Analyzer | None = None,
    labeller: "Labeller | None" = None,
    fields: Mapping[str, str] | None = None,
) -> Results:
    """`hits` is a list of objects or a whole response. With no size, all of them come back."""
    analyzer = analyzer or plain_analyzer()
    query = read_query(text, analyzer, options)
    given = read_hits(hits, fields)
    labels = label_hits(given, options, analyzer, labeller)
    retriever = GivenRetriever(given, labels, options)
    options = replace(options, size=options.size or max(retriever.matches.total, 1))
    ranking = rank(retriever, query, options)
    shown = reranked_hits(ranking.shown, given, labels, query, options)
    results = present(ranking, shown, query, options)
    if GENRE not in options.filters.labels:
        return results
    counted = retriever.passing(options.filters.without(GENRE))
    return replace(results, genre_counts=counted.facets[GENRE])


def rank(retriever: Retriever, query: Interpretation, options: SearchOptions) -> Ranking:
    """The admins' tuning has the last word on scores."""
    neural, by_relevance = None, options.sort == "relevance" and not retriever.presorted
    if options.neural and by_relevance and query.has_words:
        retriever = NeuralRetriever(retriever, query, options, partial(_signals, retriever, query))
        neural = retriever.outcome
    if options.tuning:
        from .retrieve.tuned_retriever import TunedRetriever

        retriever = TunedRetriever(retriever, query, options)
    ranking = replace(_ordered(retriever, query, options), neural=neural)
    if pinned := query.selection.pinned:
        return ranking.led_by(pinned, [*retriever.matches.candidates, *retriever.beside])
    return ranking


def _ordered(retriever: Retriever, query: Interpretation, options: SearchOptions) -> Ranking:
    policy = policy_for(query, options)
    if retriever.presorted:
        policy = replace(policy, sort="given")
    matches, page = retriever.matches, slice(*options.page_bounds)
    if not query.loose and any(one.translations for one in matches.candidates):
        policy = replace(policy, languages=(*policy.languages, _language_of(query)))
    if options.view == "groups":
        groups = GroupFiller(retriever, options, policy).groups()
        slots = [slot for group in groups for slot in group.slots]
        top = top_slots(slots, query, policy, partial(_signals, retriever, query))
        return Ranking(matches, page, groups=groups, top=top)
    return Ranking(matches, page, slots=fill_list(retriever, options, policy))


def present(
    ranking: Ranking, hits: Mapping[str, Hit], query: Interpretation, options: SearchOptions
) -> Results:
    """`hits` are those of `ranking.shown`, by candidate id. A slot without one is left out."""

    def on_page(slots: Sequence[Slot]) -> list[Hit]:
        return [hit for slot in slots[ranking.page] if (hit := hits.get(slot.candidate.id))]

    groups = [
        Group(group.value, group.count, on_page(group.slots), group.more)
        for group in ranking.groups
        if len(group.slots) > ranking.page.start
    ]
    more = len(ranking.slots) > ranking.page.stop or any(group.more for group in groups)
    longest = max(map(len, (ranking.slots, *(group.slots for group in ranking.groups))))
    return Results(
        query=query.text,
        total=ranking.matches.total,
        by_meaning=query.by_meaning,
        neural=ranking.neural,
        intent=query.intent,
        cue=" ".join(query.cues) or None,
        facets=ranking.matches.facets,
        genre_counts=ranking.matches.facets.get(GENRE, {}),
        view=options.view,
        top=[hit for slot in ranking.shown_top if (hit := hits.get(slot.candidate.id))],
        groups=groups,
        hits=on_page(ranking.slots),
        group_by=options.group_by,
        page=options.page,
        size=options.page_size,
        pages=max(-(-longest // options.page_size), options.page + 1 if more else 1),
        more=more,
        relaxed=query.relaxed and ranking.matches.total > 0,
        missing=query.missing,
        corrected=query.corrected,
        searched=query.selection,
        tuning=options.tuning,
    )


def _signals(retriever: Retriever, query: Interpretation, candidate: Candidate) -> Signals:
    if title := retriever.title(candidate.id):
        return title_signals(plain_analyzer().joined(title[:_LONGEST_TITLE]), query)
    return signals_of(candidate)


def _language_of(query: Interpretation) -> str:
    from ..indexer.page.features.language import detect_language  # slow to load, and seldom needed

    return detect_language(query.words)


@cache
def plain_analyzer() -> Analyzer:
    """One without a user's dictionary."""
    return Analyzer()
