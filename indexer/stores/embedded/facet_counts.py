"""Counting the labels, languages and sites of all matches in the embedded index."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from tantivy import FieldType, Query, Searcher

from ..index_fields import COUNTED_SITES, commonest_first
from .reader import Snapshot
from .schema import FURTHER_VALUE, Names, read_profile

_MOST_BUCKETS = 30_000  # tantivy refuses to return over 65,000 in all
_SITES_A_SEGMENT = 2000
_SITES_AT_FIRST = 100  # enough, as a rule, to hold all that tie for the last place

_Bucket = dict[str, Any]


def count_facets(snapshot: Snapshot, query: Query, names: Names) -> dict[str, dict[str, int]]:
    searcher = snapshot.searcher
    found = searcher.aggregate(query, {"profile": _profiles(), "site": _sites(_SITES_AT_FIRST)})
    counts = defaultdict(Counter, genre=Counter(), topic=Counter(), lang=Counter())
    for bucket in _all_profiles(snapshot, query, found["profile"]):
        for facet, value in read_profile(bucket["key"]).items():
            counts[facet.partition(FURTHER_VALUE)[0]][value] += bucket["doc_count"]
    sites = {
        names.of(searcher, bucket["key"]): bucket["doc_count"]
        for bucket in _leading_sites(searcher, query, found["site"]["buckets"])
    }
    sites.pop("", None)
    facets = {facet: commonest_first(values) for facet, values in counts.items()}
    return facets | {"site": commonest_first(sites, COUNTED_SITES)}


def _all_profiles(
    snapshot: Snapshot, query: Query, found: dict[str, Any], first: int = 0, span: int = 2**64
) -> Iterator[_Bucket]:
    """Where some were left out, count each half of the profiles' hashes apart."""
    if not found["sum_other_doc_count"]:
        yield from found["buckets"]
        return
    span //= 2
    for start in (first, first + span):
        half = Query.range_query(
            snapshot.schema, "profile_key", FieldType.Unsigned, start, start + span - 1
        )
        part = snapshot.searcher.aggregate(query.and_must_match(half), {"": _profiles()})
        yield from _all_profiles(snapshot, query, part[""], start, span)


def _leading_sites(searcher: Searcher, query: Query, buckets: list[_Bucket]) -> list[_Bucket]:
    """With all that tie for the last place: tantivy orders those by hash, and we by name."""
    if len(buckets) <= COUNTED_SITES:
        return buckets
    least = buckets[COUNTED_SITES]["doc_count"]  # one more, as pages without a site have a bucket
    if len(buckets) == _SITES_AT_FIRST and buckets[-1]["doc_count"] == least:
        buckets = searcher.aggregate(query, {"": _sites(_SITES_A_SEGMENT)})[""]["buckets"]
    return [bucket for bucket in buckets if bucket["doc_count"] >= least]


def _profiles() -> dict[str, Any]:
    return {"terms": {"field": "profile", "size": _MOST_BUCKETS, "segment_size": _MOST_BUCKETS}}


def _sites(size: int) -> dict[str, Any]:
    return {"terms": {"field": "site_key", "size": size, "segment_size": _SITES_A_SEGMENT}}
