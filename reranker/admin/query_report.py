"""What the log of searches shows, and the same entries as User Behavior Insights (UBI) records."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from heapq import nsmallest
from typing import Any

from ...indexer.core.timestamps import utc_timestamp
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
    keys = {id: _folded(search.query) for id, search in searches.items()}
    clicked = Counter(keys[click.search] for click in known)
    first_pages = sorted((s for s in searches.values() if s.page == 1), key=lambda s: s.time)
    alike: dict[str, list[Search]] = {}
    for search in first_pages:
        alike.setdefault(keys[search.id], []).append(search)
    counts = Counter({key: len(own) for key, own in alike.items()})
    latest = {key: own[-1] for key, own in alike.items()}
    empty = Counter(keys[search.id] for search in first_pages if not search.total)
    partial = Counter(keys[search.id] for search in first_pages if search.partial)

    def listed(times: Counter[str], among: Iterable[str]) -> list[dict[str, Any]]:
        commonest = nsmallest(size, among, key=lambda key: (-times[key], key))
        return [{"query": _usual_spelling(alike[key]), "count": times[key]} for key in commonest]

    return {
        "searches": len(first_pages),
        "empty_searches": empty.total(),
        "clicks": len(known),
        "popular": listed(counts, counts),
        "empty": listed(empty, (key for key in empty if not latest[key].total)),
        "partial": listed(partial, (key for key in partial if latest[key].partial)),
        "unclicked": listed(counts, (k for k in counts if latest[k].total and not clicked[k])),
        "clicks_by_genre": dict(Counter(click.genre for click in known).most_common()),
        "searches_by_day": dict(Counter(utc_timestamp(search.time)[:10] for search in first_pages)),
    }


def ubi_queries(entries: Iterable[Entry]) -> Iterator[dict[str, Any]]:
    for search in (entry for entry in entries if isinstance(entry, Search)):
        yield {
            "application": _APPLICATION,
            "query_id": search.id,
            "timestamp": utc_timestamp(search.time),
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
            "timestamp": utc_timestamp(click.time),
            "event_attributes": {
                "object": {"object_id": click.page, "object_id_field": "id", "genre": click.genre},
                "position": {"ordinal": click.position},
            },
        }


UBI_RECORDS = {"queries": ubi_queries, "events": ubi_events}


def _folded(query: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", query).lower().split())


def _usual_spelling(searches: Iterable[Search]) -> str:
    """One that was typed, since `a OR b` and `IT` mean something else in lower case."""
    typed = Counter(" ".join(search.query.split()) for search in searches)
    return max(typed, key=lambda text: (typed[text], text == _folded(text)))
