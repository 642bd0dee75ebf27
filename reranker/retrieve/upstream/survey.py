"""The first request: the caller's own search, with our counts and the hits that we will order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ....indexer.core.schemes import GENRE, TOPIC
from ....indexer.stores.foreign.enrichment import GENRE_ON_HOST, KEY
from ....indexer.stores.foreign.filter_dsl import ENRICHED, Clause, passing
from ...rank.ordering import HITS_A_HOST
from ..batches import intent_batch
from ..retriever import Batch
from .client_search import ClientSearch
from .raw_hits import (
    BEST,
    Members,
    RawHit,
    all_of,
    any_of,
    best_in,
    decode,
    hits_in,
    members,
    members_of_members,
    none_of,
    untyped,
)
from .searcher import UpstreamSearcher
from .summaries import SUMMARIES_ALONE, read_summaries

SITE = "site"
MOST_SITES = 20
UNENRICHED = none_of(ENRICHED)

_OURS = "genrefacet-survey"
_ANY_GENRE = "genrefacet-any-genre"
_OF_INTENT = "_intent"
_MOST_VALUES = 1000
_MOST_FLOODS = 100
_A_SHARD = 5000  # so that a value that is common overall is counted on every shard
_MOST_TOP_HITS = 100  # the servers' default for index.max_inner_result_window


@dataclass(slots=True)
class Survey:
    answer: Members  # without our aggregations
    total: int  # the matches that pass the filters, and all that have no labels
    facets: dict[str, Counter[str]]
    window: list[RawHit]
    sampled: bool  # the window holds the best of each group, rather than the best of all
    any_genre: Counter[str] | None = None  # if a genre is chosen, the counts without that choice
    summarised: bool = False  # only summaries were asked for
    of_intent: Sequence[RawHit] = ()  # if so, the best matches of the genre that a blend wants
    on_hosts: Counter[str] = field(default_factory=Counter)  # the commonest of `genre_on_host`

    @property
    def labelled(self) -> int:
        return self.facets[GENRE].total()


def in_play(search: ClientSearch) -> Clause | None:
    """A document without labels may yet pass the filters."""
    return search.passing and any_of([search.passing, UNENRICHED])


def in_batch(search: ClientSearch, batch: Batch) -> Clause | None:
    return all_of(
        search.passing or ENRICHED,
        batch.filters and passing(batch.filters),
        none_of(*map(passing, batch.exclusions)) if batch.exclusions else None,
    )


async def survey(
    searcher: UpstreamSearcher, search: ClientSearch, window: int, *, summarised: bool
) -> Survey:
    """A plain search gets its hits from an aggregation, and asks for none of its own.

    Loading stored documents is most of the cost, and so only those that are shown are loaded for
    the groups. The server also keeps such an answer in its request cache.
    """
    options = search.options
    facets = dict.fromkeys((GENRE, TOPIC, "lang", SITE, options.group_by, *options.filters.labels))
    inner: dict[str, Any] = {facet: _terms(facet) for facet in facets}
    sampled = search.plain and options.view == "groups"
    aggregated = sampled or (search.plain and window <= _MOST_TOP_HITS)
    request = searcher.request(in_play(search), 0 if aggregated else window, whole=sampled)
    if summarised:
        request.pop("_source")
        request |= {} if aggregated else SUMMARIES_ALONE
        inner |= _best_of_intent(search)
    if sampled:
        inner[BEST] = _best_of_each_group(search, searcher.fetching(whole=True))
        inner |= _floods(search)
    elif aggregated:
        fetching = SUMMARIES_ALONE if summarised else searcher.fetching(whole=False)
        inner[BEST] = {"top_hits": {"size": window, **fetching}}
    ours = {"filter": request.get("post_filter", {"match_all": {}}), "aggs": inner}
    name = "aggregations" if "aggregations" in search.body else "aggs"
    own = {
        k: search.body[k] for k in ("suggest", "profile", "track_total_hits") if k in search.body
    }
    aggregations = {**search.body.get(name, {}), _OURS: ours}
    if GENRE in options.filters.labels:
        others = searcher.narrowed(all_of(ENRICHED, passing(options.filters.without(GENRE))))
        aggregations[_ANY_GENRE] = {"filter": others, "aggs": {GENRE: _terms(GENRE)}}
    answer = await searcher.ask(request | own | {name: aggregations})
    (counted, wider), listed = _take_ours(answer), {"hits": answer["hits"]}
    answer["hits"] = members(answer["hits"])
    if not counted:  # no index matched
        return Survey(answer, 0, {facet: Counter() for facet in facets}, [], sampled)
    hits = best_in(counted[BEST]) if aggregated else hits_in(listed)
    found = read_summaries(hits) if summarised else searcher.read(hits, request, whole=sampled)
    if aggregated:
        best = max((one.score or 0.0 for one in found), default=None) if search.size else None
        answer["hits"] = {**answer["hits"], "max_score": best}
    counts = {facet: _counts(counted[facet]) for facet in facets}
    found = _first_pages(found, search) if sampled else found
    any_genre = _counts(wider[GENRE]) if wider else None
    of_intent = read_summaries(best_in(counted[_OF_INTENT])) if _OF_INTENT in counted else ()
    total = decode(counted["doc_count"])
    on_hosts = _counts(counted[GENRE_ON_HOST]) if GENRE_ON_HOST in counted else Counter()
    return Survey(answer, total, counts, found, sampled, any_genre, summarised, of_intent, on_hosts)


def _terms(facet: str) -> dict[str, Any]:
    return {"terms": {"field": f"{KEY}.{facet}", "size": _MOST_VALUES, "shard_size": _A_SHARD}}


def _best_of_each_group(search: ClientSearch, fetching: dict[str, Any]) -> dict[str, Any]:
    """One fetch for all groups: top_hits under a terms aggregation would set up one for each."""
    sampler = {
        "field": f"{KEY}.{search.options.group_by}",
        "max_docs_per_value": min(search.options.page_size, _MOST_TOP_HITS),
        "shard_size": _MOST_TOP_HITS,
    }
    best = {"top_hits": {"size": _MOST_TOP_HITS, **fetching}}
    return {"diversified_sampler": sampler, "aggs": {BEST: best}}


def _floods(search: ClientSearch) -> dict[str, Any]:
    """Where one host has all of a genre, no request need look for other hosts."""
    if search.options.group_by != GENRE:
        return {}
    # A count that is left out or too low only costs that request.
    terms = {"size": _MOST_FLOODS, "min_doc_count": HITS_A_HOST + 2, "shard_min_doc_count": 2}
    return {GENRE_ON_HOST: {"terms": {"field": f"{KEY}.{GENRE_ON_HOST}", **terms}}}


def _best_of_intent(search: ClientSearch) -> dict[str, Any]:
    """Summaries cost less than a request, so these are asked for before they are known to help."""
    if search.options.view != "blend" or not search.query.intent:
        return {}
    batch = intent_batch(search.query.intent)
    best = {"top_hits": {"size": batch.size, **SUMMARIES_ALONE}}
    return {_OF_INTENT: {"filter": in_batch(search, batch), "aggs": {BEST: best}}}


def _first_pages(found: list[RawHit], search: ClientSearch) -> list[RawHit]:
    """Each shard gives its own best of a group, and only the first of those are the best of all."""
    seen: Counter[str] = Counter()
    kept = []
    for one in found:
        seen[group := one.label(search.options.group_by)] += 1
        if seen[group] <= search.options.page_size:
            kept.append(one)
    return kept


def _take_ours(answer: Members) -> list[Members]:
    aggregations = members_of_members(answer["aggregations"]) if "aggregations" in answer else {}
    ours = []
    for wanted in (_OURS, _ANY_GENRE):
        name = next((name for name in aggregations if name.endswith(wanted)), None)
        ours.append(untyped(aggregations.pop(name)) if name else {})
    if aggregations:
        answer["aggregations"] = aggregations
    else:
        answer.pop("aggregations", None)
    return ours


def _counts(terms: Any) -> Counter[str]:
    return Counter({bucket["key"]: bucket["doc_count"] for bucket in decode(terms)["buckets"]})
