"""The first request: the caller's own search, with our counts and the hits that we will order."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from ....indexer.core.schemes import GENRE, TOPIC
from ....indexer.stores.foreign.enrichment import KEY
from ....indexer.stores.foreign.filter_dsl import ENRICHED, Clause, passing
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

SITE = "site"
MOST_SITES = 20
UNENRICHED = none_of(ENRICHED)

_OURS = "genrefacet-survey"
_ANY_GENRE = "genrefacet-any-genre"
_MOST_VALUES = 1000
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

    @property
    def labelled(self) -> int:
        return self.facets[GENRE].total()


def in_play(search: ClientSearch) -> Clause | None:
    """A document without labels may yet pass the filters."""
    return search.passing and any_of([search.passing, UNENRICHED])


async def survey(searcher: UpstreamSearcher, search: ClientSearch, window: int) -> Survey:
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
    if sampled:
        inner[BEST] = _best_of_each_group(search, searcher.fetching(whole=True))
    elif aggregated:
        inner[BEST] = {"top_hits": {"size": window, **searcher.fetching(whole=False)}}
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
    found = searcher.read(hits, request, whole=sampled)
    if aggregated:
        best = max((one.score or 0.0 for one in found), default=None) if search.size else None
        answer["hits"] = {**answer["hits"], "max_score": best}
    counts = {facet: _counts(counted[facet]) for facet in facets}
    found = _first_pages(found, search) if sampled else found
    any_genre = _counts(wider[GENRE]) if wider else None
    return Survey(answer, decode(counted["doc_count"]), counts, found, sampled, any_genre)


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
