"""Running one request on one snapshot of the embedded index."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from typing import Any

import orjson
from tantivy import DocAddress, FieldType, Order, Query, Searcher

from .embedded_query import translate
from .embedded_schema import SCHEMA, name_prefix, published_of
from .fields import COUNTED_SITES, commonest_first
from .plan import is_scored, plan
from .protocol import Candidate, Matches, Request

WORTH_A_THREAD = 50_000  # documents

_MOST_BUCKETS = 30_000  # tantivy refuses to return over 65,000 in all
_SITES_A_SEGMENT = 2000
_REMEMBERED_NAMES = 100_000
_CANDIDATE_COLUMNS = (
    "id_high",
    "id_low",
    "host_key",
    "profile_key",
    "signature",
    "newest",
    "confidence",
)

Hit = tuple[float, DocAddress]


class Names:
    """The texts behind the hashes in the columns. A hash never changes its meaning."""

    def __init__(self) -> None:
        self._known: dict[int, str] = {}

    def of(self, searcher: Searcher, key: int) -> str:
        name = self._known.get(key)
        if name is None:
            prefix = name_prefix(key)
            name = searcher.terms_with_prefix("names", prefix)[0][0].removeprefix(prefix)
            if len(self._known) >= _REMEMBERED_NAMES:
                self._known.clear()
            self._known[key] = name
        return name


def run_request(searcher: Searcher, request: Request, names: Names) -> Matches:
    unscored = translate(plan(request.selection, scored=False))

    def best() -> tuple[int, list[Candidate]]:
        total, hits = _top(searcher, unscored, request)
        return total, _candidates(searcher, hits, request.facet, names)

    if not request.count:
        return Matches(*best())
    if searcher.num_docs < WORTH_A_THREAD:
        return _counted(best()[1], _count_facets(searcher, unscored, names))
    from concurrent.futures import ThreadPoolExecutor

    # tantivy needs one pass over the matches for each, and lets go of the interpreter meanwhile.
    with ThreadPoolExecutor(1) as helper:
        facets = helper.submit(_count_facets, searcher, unscored, names)
        return _counted(best()[1], facets.result())


def _counted(candidates: list[Candidate], facets: dict[str, dict[str, int]]) -> Matches:
    """Every page has one language, so the search for the best need not count too."""
    return Matches(sum(facets["lang"].values()), candidates, facets)


def _top(searcher: Searcher, unscored: Query, request: Request) -> tuple[int, list[Hit]]:
    size = min(request.size, searcher.num_docs)  # tantivy allocates for the limit at once
    if request.sort == "score" and is_scored(request.selection) and size:
        return _best(searcher, translate(plan(request.selection)), size, count=not request.count)
    field, order = ("newest", Order.Desc) if request.sort == "date" else ("id_high", Order.Asc)
    found: Any = searcher.search(unscored, max(size, 1), order_by_field=field, order=order)
    return found.count, [(0.0, address) for _, address in found.hits[:size]]


def _best(searcher: Searcher, query: Query, size: int, *, count: bool) -> tuple[int, list[Hit]]:
    """tantivy breaks ties by position, so fetch until all that tie for the last place are in."""
    limit = size + 32
    while True:
        found: Any = searcher.search(query, limit, count)
        hits = found.hits
        if len(hits) < limit or hits[-1][0] < hits[size - 1][0]:
            break
        limit = min(limit * 16, searcher.num_docs + 1)
    ids: Any = searcher.fast_field_values("id_high", [address for _, address in hits])
    ranked = sorted(zip(hits, ids, strict=True), key=lambda pair: (-pair[0][0], pair[1]))
    return found.count or 0, [hit for hit, _ in ranked[:size]]


def _candidates(searcher: Searcher, hits: list[Hit], facet: str, names: Names) -> list[Candidate]:
    addresses = [address for _, address in hits]
    values = partial(searcher.fast_field_values, doc_addresses=addresses)
    columns: Any = {field: values(field) for field in _CANDIDATE_COLUMNS}
    known = {key: _profile(names.of(searcher, key)) for key in set(columns["profile_key"])}
    profiles = [known[key] for key in columns["profile_key"]]
    return list(
        map(
            Candidate,
            map("{:016x}{:016x}".format, columns["id_high"], columns["id_low"]),
            [score for score, _ in hits],
            [profile.get("genre", "") for profile in profiles],
            [profile.get(facet, "") for profile in profiles],
            [names.of(searcher, key) for key in columns["host_key"]],
            columns["signature"],
            map(published_of, columns["newest"]),
            columns["confidence"],
        )
    )


@lru_cache(maxsize=4096)
def _profile(written: str) -> Mapping[str, str]:
    return orjson.loads(written)


def _count_facets(searcher: Searcher, query: Query, names: Names) -> dict[str, dict[str, int]]:
    found = searcher.aggregate(
        query,
        {
            "profile": _terms("profile", _MOST_BUCKETS),
            "site": _terms("site_key", _SITES_A_SEGMENT, size=2 * COUNTED_SITES),
        },
    )
    counts = defaultdict(Counter, genre=Counter(), topic=Counter(), lang=Counter())
    for bucket in _all_profiles(searcher, query, found["profile"]):
        for facet, value in _profile(bucket["key"]).items():
            counts[facet][value] += bucket["doc_count"]
    sites = {
        names.of(searcher, each["key"]): each["doc_count"] for each in found["site"]["buckets"]
    }
    sites.pop("", None)
    facets = {facet: commonest_first(values) for facet, values in counts.items()}
    return facets | {"site": commonest_first(sites, COUNTED_SITES)}


def _all_profiles(
    searcher: Searcher, query: Query, found: dict[str, Any], first: int = 0, span: int = 2**64
) -> Iterator[dict[str, Any]]:
    """The buckets. Where some were left out, count each half of the profiles' hashes apart."""
    if not found["sum_other_doc_count"]:
        yield from found["buckets"]
        return
    span //= 2
    for start in (first, first + span):
        half = Query.range_query(SCHEMA, "profile_key", FieldType.Unsigned, start, start + span - 1)
        part = searcher.aggregate(
            query.and_must_match(half), {"": _terms("profile", _MOST_BUCKETS)}
        )
        yield from _all_profiles(searcher, query, part[""], start, span)


def _terms(field: str, segment_size: int, size: int | None = None) -> dict[str, Any]:
    return {"terms": {"field": field, "size": size or segment_size, "segment_size": segment_size}}
