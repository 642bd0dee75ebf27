"""What the log of searches shows, and the same entries as User Behavior Insights (UBI) records."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from heapq import nsmallest
from typing import Any

from .query_log import Click, Entry, Search

_APPLICATION = "genrefacet"


def summarise(entries: Iterable[Entry], size: int = 20) -> dict[str, Any]:
    """A query is listed as finding nothing, or only part of its words, if it did so last time."""
    searches: dict[str, Search] = {}
    clicks: dict[tuple[str, str], Click] = {}  # a page that is opened twice counts once
    for entry in entries:
        if isinstance(entry, Search):
            searches[entry.id] = entry
        else:
            clicks[entry.search, entry.page] = entry
    known = [click for click in clicks.values() if click.search in searches]
    clicked = Counter(_folded(searches[click.search].query) for click in known)
    first_pages = sorted((s for s in searches.values() if s.page == 1), key=lambda s: s.time)
    counts = Counter(_folded(search.query) for search in first_pages)
    latest = {_folded(search.query): search for search in first_pages}
    empty = Counter(_folded(search.query) for search in first_pages if not search.total)
    partial = Counter(_folded(search.query) for search in first_pages if search.partial)

    def listed(times: Counter[str], keys: Iterable[str]) -> list[dict[str, Any]]:
        commonest = nsmallest(size, keys, key=lambda key: (-times[key], key))
        return [{"query": key, "count": times[key]} for key in commonest]

    return {
        "searches": len(first_pages),
        "empty_searches": empty.total(),
        "clicks": len(known),
        "popular": listed(counts, counts),
        "empty": listed(empty, (key for key in empty if not latest[key].total)),
        "partial": listed(partial, (key for key in partial if latest[key].partial)),
        "unclicked": listed(counts, (k for k in counts if latest[k].total and not clicked[k])),
        "clicks_by_genre": dict(Counter(click.genre for click in known).most_common()),
        "searches_by_day": dict(Counter(_timestamp(search)[:10] for search in first_pages)),
    }


def ubi_queries(entries: Iterable[Entry]) -> Iterator[dict[str, Any]]:
    for search in (entry for entry in entries if isinstance(entry, Search)):
        yield {
            "application": _APPLICATION,
            "query_id": search.id,
            "timestamp": _timestamp(search),
            "user_query": search.query,
            "query_response_hit_ids": search.hits,
            "query_attributes": {"total": search.total, "page": search.page},
        }


def ubi_events(entries: Iterable[Entry]) -> Iterator[dict[str, Any]]:
    for click in (entry for entry in entries if isinstance(entry, Click)):
        yield {
            "application": _APPLICATION,
            "action_name": "click",
            "query_id": click.search,
            "timestamp": _timestamp(click),
            "event_attributes": {
                "object": {"object_id": click.page, "object_id_field": "id", "genre": click.genre},
                "position": {"ordinal": click.position},
            },
        }


UBI_RECORDS = {"queries": ubi_queries, "events": ubi_events}


def _folded(query: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", query).lower().split())


def _timestamp(entry: Entry) -> str:
    return datetime.fromtimestamp(entry.time, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
