"""Requests as the servers' query language, and their answers as matches."""

from collections.abc import Sequence
from typing import Any

import orjson

from . import server_connection
from .fields import COUNTED_SITES, DAY_DIGITS, commonest_first, digits
from .plan import (
    Boolean,
    Clause,
    FeatureBetween,
    OneOf,
    Phrase,
    Published,
    SeenBefore,
    is_scored,
    plan,
)
from .protocol import Candidate, Matches, Request
from .server_connection import Connection
from .server_schema import OWN_FACETS

_WINDOW = 10_000  # the most hits that a server returns at once
_ALL_BUCKETS = 60_000
_COUNTED = (*OWN_FACETS, "lang", "facets")
_SITES_A_SHARD = 5000  # so that a site that is common overall is counted on every shard


class ServerSearcher:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._one_shard = False  # as of the last answer

    def search(self, requests: Sequence[Request]) -> list[Matches]:
        """Counts are a search of their own, which the server runs beside the other and caches."""
        bodies = [_body(request) for request in requests]
        counting = [self._counting(request) for request in requests if request.count]
        responses = self._connection.search(bodies + counting, server_connection.SHORT_PATIENCE)
        self._one_shard = all(each["_shards"]["total"] == 1 for each in responses)
        counts, found = iter(responses[len(bodies) :]), []
        for request, body, response in zip(requests, bodies, responses, strict=False):
            hits = _all_hits(self._connection, request, body, response)
            counted = next(counts) if request.count else response
            facets = _facets(counted["aggregations"]) if request.count else {}
            candidates = [_candidate(hit, request) for hit in hits]
            found.append(Matches(counted["hits"]["total"]["value"], candidates, facets))
        return found

    def _counting(self, request: Request) -> dict[str, Any]:
        sites = COUNTED_SITES if self._one_shard else _SITES_A_SHARD
        counts = {name: {"terms": {"field": name, "size": _ALL_BUCKETS}} for name in _COUNTED}
        counts["site"] = {"terms": {"field": "site", "size": COUNTED_SITES, "shard_size": sites}}
        query = translate(plan(request.selection, scored=False))
        return {"query": query, "size": 0, "track_total_hits": True, "aggs": counts}


def translate(clause: Clause) -> dict[str, Any]:
    match clause:
        case Phrase(field, (token,), weight):
            return {"term": {field: {"value": token, "boost": weight}}}
        case Phrase(field, tokens, weight):
            return {"match_phrase": {field: {"query": " ".join(tokens), "boost": weight}}}
        case OneOf(field, values):
            return {"terms": {field: values}}
        case Published(since, until):
            first = max(digits(since or "", DAY_DIGITS), 1)
            last = digits(until or "9999-12-31", DAY_DIGITS)
            return {"range": {"day": {"gte": first, "lte": last}}}
        case SeenBefore(time):
            return {"range": {"last_seen": {"lt": time}}}
        case FeatureBetween(name, low, high):
            return {"range": {f"features.{name}": {"gte": low, "lte": high}}}
        case Boolean():
            return _boolean(clause)


def _boolean(clause: Boolean) -> dict[str, Any]:
    parts = {
        "must": clause.must,
        "should": clause.should,
        "filter": clause.filters,
        "must_not": clause.must_not,
    }
    query: dict[str, Any] = {key: list(map(translate, each)) for key, each in parts.items() if each}
    if clause.minimum:
        query["minimum_should_match"] = clause.minimum
    elif not (clause.must or clause.filters):
        query["filter"] = [{"match_all": {}}]
    return {"bool": query}


def _body(request: Request) -> dict[str, Any]:
    sort = [{"id": "asc"}]
    if request.sort == "date":
        sort.insert(0, {"day": "desc"})
    elif is_scored(request.selection):
        sort.insert(0, {"_score": "desc"})
    return {
        "query": translate(plan(request.selection, scored=request.sort == "score")),
        "size": min(request.size, _WINDOW),
        "sort": sort,
        "track_total_hits": not request.count,
        "stored_fields": "_none_",
        "docvalue_fields": ["page_brief", "card_brief"],
    }


def _all_hits(
    connection: Connection, request: Request, body: dict[str, Any], response: dict[str, Any]
) -> list[dict[str, Any]]:
    hits = page = response["hits"]["hits"]
    while len(page) == _WINDOW and len(hits) < request.size:
        rest = {"search_after": page[-1]["sort"], "size": min(request.size - len(hits), _WINDOW)}
        page = connection.search([body | rest])[0]["hits"]["hits"]
        hits = hits + page
    return hits


def _candidate(hit: dict[str, Any], request: Request) -> Candidate:
    host, lang, signature, published = orjson.loads(hit["fields"]["page_brief"][0])
    labels, confidence = orjson.loads(hit["fields"]["card_brief"][0])
    return Candidate(
        hit["sort"][-1],
        hit.get("_score") or 0.0,
        labels.get("genre", ""),
        lang if request.facet == "lang" else labels.get(request.facet, ""),
        host,
        signature,
        published,
        confidence,
    )


def _facets(aggregations: dict[str, Any]) -> dict[str, dict[str, int]]:
    counts = {
        name: {bucket["key"]: bucket["doc_count"] for bucket in aggregations[name]["buckets"]}
        for name in (*_COUNTED, "site")
    }
    sites = counts.pop("site")
    for term, count in counts.pop("facets").items():
        facet, _, value = term.partition("=")
        counts.setdefault(facet, {})[value] = count
    return {facet: commonest_first(values) for facet, values in (counts | {"site": sites}).items()}
