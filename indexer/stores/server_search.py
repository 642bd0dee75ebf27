"""Requests as the servers' query language, and their answers as matches."""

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
_COUNTS = {
    **{name: {"terms": {"field": name, "size": _ALL_BUCKETS}} for name in (*OWN_FACETS, "lang")},
    "facets": {"terms": {"field": "facets", "size": _ALL_BUCKETS}},
    "site": {"terms": {"field": "site", "size": COUNTED_SITES, "shard_size": 5000}},
}


def run_requests(connection: Connection, requests: list[Request]) -> list[Matches]:
    bodies = [_body(request) for request in requests]
    responses = connection.search(bodies, server_connection.SHORT_PATIENCE)
    return [
        Matches(
            response["hits"]["total"]["value"],
            [_candidate(hit, request) for hit in _all_hits(connection, request, body, response)],
            _facets(response["aggregations"]) if request.count else {},
        )
        for request, body, response in zip(requests, bodies, responses, strict=True)
    ]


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
    body = {
        "query": translate(plan(request.selection, scored=request.sort == "score")),
        "size": min(request.size, _WINDOW),
        "sort": sort,
        "track_total_hits": True,
        "stored_fields": "_none_",
        "docvalue_fields": ["page_brief", "card_brief"],
    }
    return body | {"aggs": _COUNTS} if request.count else body


def _all_hits(
    connection: Connection, request: Request, body: dict[str, Any], response: dict[str, Any]
) -> list[dict[str, Any]]:
    hits = page = response["hits"]["hits"]
    while len(page) == _WINDOW and len(hits) < request.size:
        rest = {"search_after": page[-1]["sort"], "size": min(request.size - len(hits), _WINDOW)}
        page = connection.search([body | rest | {"aggs": {}}])[0]["hits"]["hits"]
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
        for name in _COUNTS
    }
    sites = counts.pop("site")
    for term, count in counts.pop("facets").items():
        facet, _, value = term.partition("=")
        counts.setdefault(facet, {})[value] = count
    return {facet: commonest_first(values) for facet, values in (counts | {"site": sites}).items()}
