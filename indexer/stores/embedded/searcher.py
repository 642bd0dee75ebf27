"""Running one request on one snapshot of the embedded index."""

import os
import struct
from functools import cache, partial
from itertools import chain, repeat
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from tantivy import DocAddress, Order, Query, Searcher

from ..plan import Clause, is_scored, without_fields
from ..protocol import Candidate, Matches, SearchRequest
from .facet_counts import count_facets
from .reader import Snapshot
from .schema import Names, published_of, read_profile
from .tantivy_query import translate

if TYPE_CHECKING:
    from concurrent.futures import Executor

WORTH_A_THREAD = 50_000  # documents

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


def run_request(snapshot: Snapshot, request: SearchRequest, names: Names) -> Matches:
    searcher = snapshot.searcher

    def best() -> tuple[int, list[Candidate]]:
        total, hits = _top(snapshot, request)
        return total, _candidates(snapshot, hits, request, names)

    if not request.count:
        return Matches(*best())
    unscored = snapshot.query(request.selection, scored=False)
    if searcher.num_docs < WORTH_A_THREAD:
        return _counted(best()[1], count_facets(snapshot, unscored, names))
    # tantivy needs one pass over the matches for each, and lets go of the interpreter meanwhile.
    facets = _counting_threads(os.getpid()).submit(count_facets, snapshot, unscored, names)
    return _counted(best()[1], facets.result())


@cache
def _counting_threads(_process: int) -> "Executor":
    """By process, since a fork leaves the threads behind."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(thread_name_prefix="counting")


def best_ids(snapshot: Snapshot, clause: Clause, size: int) -> list[str]:
    searcher = snapshot.searcher
    query = translate(without_fields(clause, snapshot.lacking), snapshot.schema)
    addresses = [address for _, address in searcher.search(query, size, count=False).hits]
    halves = (searcher.fast_field_values(half, addresses) for half in ("id_high", "id_low"))
    return _ids(*halves)


def _ids(high: Any, low: Any) -> list[str]:
    """All in one call, which is several times as quick as formatting each."""
    halves = chain.from_iterable(zip(high, low, strict=True))
    return struct.pack(f">{2 * len(high)}Q", *halves).hex(" ", 16).split()


def _counted(candidates: list[Candidate], facets: dict[str, dict[str, int]]) -> Matches:
    """Every page has one language, so the search for the best need not count too."""
    return Matches(sum(facets["lang"].values()), candidates, facets)


def _top(snapshot: Snapshot, request: SearchRequest) -> tuple[int, list[Hit]]:
    searcher = snapshot.searcher
    size = min(request.size, searcher.num_docs)  # tantivy allocates for the limit at once
    if request.sort == "score" and is_scored(request.selection) and size:
        scored = snapshot.query(request.selection, scored=True)
        return _best(searcher, scored, size, count=not request.count)
    field, order = ("newest", Order.Desc) if request.sort == "date" else ("id_high", Order.Asc)
    unscored = snapshot.query(request.selection, scored=False)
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
    by_id = map(hits.__getitem__, sorted(range(len(hits)), key=ids.__getitem__))
    return found.count or 0, sorted(by_id, key=itemgetter(0), reverse=True)[:size]


def _candidates(
    snapshot: Snapshot, hits: list[Hit], request: SearchRequest, names: Names
) -> list[Candidate]:
    searcher, facet, lacking = snapshot.searcher, request.facet, snapshot.lacking
    addresses = [address for _, address in hits]
    values: Any = partial(searcher.fast_field_values, doc_addresses=addresses)
    columns: Any = {field: values(field) for field in _CANDIDATE_COLUMNS}
    known = {key: read_profile(names.of(searcher, key)) for key in set(columns["profile_key"])}
    profiles = [known[key] for key in columns["profile_key"]]
    hosts = {key: names.of(searcher, key) for key in set(columns["host_key"])}
    asked = [field for field in request.numbers if field not in lacking]
    numbers = [dict(zip(asked, row, strict=True)) for row in zip(*map(values, asked), strict=True)]
    return list(
        map(
            Candidate,
            _ids(columns["id_high"], columns["id_low"]),
            [score for score, _ in hits],
            [profile.get("genre", "") for profile in profiles],
            [profile.get(facet, "") for profile in profiles],
            map(hosts.__getitem__, columns["host_key"]),
            columns["signature"],
            map(published_of, columns["newest"]),
            columns["confidence"],
            [profile["lang"] for profile in profiles],
            repeat(0) if "translations" in lacking else map(int, values("translations")),
            repeat(False) if "is_alias" in lacking else map(bool, values("is_alias")),
            numbers or repeat(None),
        )
    )
