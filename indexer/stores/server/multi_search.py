"""Running requests on a server, all in one round trip, and reading the answers as matches."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import orjson

from ...core.errors import StoreError
from ...elastic import connection
from ...elastic.connection import Connection
from ...elastic.paging import sorted_hits
from ..index_fields import COUNTED_SITES, commonest_first
from ..plan import Clause, is_scored, without_fields
from ..protocol import Candidate, Matches, SearchRequest
from .mapping import OWN_FACETS
from .query_dsl import query_for, translate

_WINDOW = 10_000  # the most hits that a server returns at once
_SPARE = 16  # hits, to see whether any beyond the last place tie with it
_ALL_BUCKETS = 60_000
_COUNTED = (*OWN_FACETS, "lang", "facets")
_SITES_A_SHARD = 5000  # so that a site that is common overall is counted on every shard

_Json = dict[str, Any]


class ServerSearcher:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._one_shard = False  # as of the last answer

    def search(self, requests: Sequence[SearchRequest], lacking: frozenset[str]) -> list[Matches]:
        """Counts are a search of their own, which the server runs beside the other and caches."""
        bodies = [
            (_by_score if _score_will_do(one) else _in_order)(one, lacking) for one in requests
        ]
        counting = [self._counting(request, lacking) for request in requests if request.count]
        responses = self._connection.search(bodies + counting, connection.SHORT_PATIENCE)
        self._one_shard = all(each["_shards"]["total"] == 1 for each in responses)
        counts, found = iter(responses[len(bodies) :]), []
        for request, response in zip(requests, responses, strict=False):
            settle = self._break_ties if _score_will_do(request) else self._read_on
            candidates = settle(request, lacking, response["hits"]["hits"])
            counted = next(counts) if request.count else response
            facets = _facets(counted["aggregations"]) if request.count else {}
            found.append(Matches(counted["hits"]["total"]["value"], candidates, facets))
        return found

    def find(
        self, clauses: Sequence[Clause], size: int, lacking: frozenset[str]
    ) -> list[list[str]]:
        ids_alone = {"stored_fields": "_none_", "docvalue_fields": ["id"]}
        bodies = [
            {"query": translate(without_fields(clause, lacking)), "size": size}
            | {"track_total_hits": False, **ids_alone}
            for clause in clauses
        ]
        try:
            responses = self._connection.search(bodies, connection.SHORT_PATIENCE)
        except StoreError as error:
            if "allow_expensive_queries" not in str(error):
                raise
            if len(clauses) == 1:  # a cluster that forbids prefix and fuzzy queries still searches
                return [[]]
            return [self.find([clause], size, lacking)[0] for clause in clauses]
        return [[hit["fields"]["id"][0] for hit in one["hits"]["hits"]] for one in responses]

    def _counting(self, request: SearchRequest, lacking: frozenset[str]) -> _Json:
        sites = COUNTED_SITES if self._one_shard else _SITES_A_SHARD
        counts = {name: {"terms": {"field": name, "size": _ALL_BUCKETS}} for name in _COUNTED}
        counts["site"] = {"terms": {"field": "site", "size": COUNTED_SITES, "shard_size": sites}}
        query = query_for(request.selection, scored=False, lacking=lacking)
        return {"query": query, "size": 0, "track_total_hits": True, "aggs": counts}

    def _break_ties(
        self, request: SearchRequest, lacking: frozenset[str], hits: list[_Json]
    ) -> list[Candidate]:
        """By id. The server has to do it only if more tie for the last place than were fetched."""
        size = request.size
        if len(hits) == size + _SPARE and hits[-1]["_score"] == hits[size - 1]["_score"]:
            in_order = sorted_hits(self._connection, _in_order(request, lacking))
            return self._read_on(request, lacking, list(islice(in_order, size)))
        candidates = [_candidate(hit, hit["fields"]["id"][0], request) for hit in hits]
        return sorted(candidates, key=lambda one: (-one.score, one.id))[:size]

    def _read_on(
        self, request: SearchRequest, lacking: frozenset[str], hits: list[_Json]
    ) -> list[Candidate]:
        """From the first window of hits in order, as far as the request goes."""
        if len(hits) == _WINDOW and (missing := request.size - _WINDOW):
            rest = {"search_after": hits[-1]["sort"], "size": min(missing, _WINDOW)}
            further = sorted_hits(self._connection, _in_order(request, lacking) | rest)
            hits = [*hits, *islice(further, missing)]
        return [_candidate(hit, hit["sort"][-1], request) for hit in hits]


def _score_will_do(request: SearchRequest) -> bool:
    """A second sort key makes a search a third slower, and few ties reach far."""
    by_score = request.sort == "score" and is_scored(request.selection)
    return by_score and 0 < request.size <= _WINDOW - _SPARE


def _by_score(request: SearchRequest, lacking: frozenset[str]) -> _Json:
    return _body(request, lacking, "id") | {"size": request.size + _SPARE}


def _in_order(request: SearchRequest, lacking: frozenset[str]) -> _Json:
    sort = [{"id": "asc"}]
    if request.sort == "date":
        sort.insert(0, {"day": "desc"})
    elif is_scored(request.selection):
        sort.insert(0, {"_score": "desc"})
    return _body(request, lacking) | {"size": min(request.size, _WINDOW), "sort": sort}


def _body(request: SearchRequest, lacking: frozenset[str], *more_fields: str) -> _Json:
    numbers = [field for field in request.numbers if field not in lacking]
    return {
        "query": query_for(request.selection, scored=request.sort == "score", lacking=lacking),
        "track_total_hits": not request.count,
        "stored_fields": "_none_",
        "docvalue_fields": ["page_brief", "card_brief", *numbers, *more_fields],
    }


def _candidate(hit: _Json, id: str, request: SearchRequest) -> Candidate:
    fields = hit["fields"]
    brief = [*orjson.loads(fields["page_brief"][0]), 0, 0]  # format 1 ends at the day
    host, lang, signature, published, translations, is_alias = brief[:6]
    labels, confidence = orjson.loads(fields["card_brief"][0])
    return Candidate(
        id,
        hit.get("_score") or 0.0,
        labels.get("genre", ""),
        lang if request.facet == "lang" else labels.get(request.facet, ""),
        host,
        signature,
        published,
        confidence,
        lang,
        translations,
        bool(is_alias),
        {field: fields[field][0] for field in request.numbers if field in fields} or None,
    )


def _facets(aggregations: _Json) -> dict[str, dict[str, int]]:
    counts = {
        name: {bucket["key"]: bucket["doc_count"] for bucket in aggregations[name]["buckets"]}
        for name in (*_COUNTED, "site")
    }
    sites = counts.pop("site")
    for term, count in counts.pop("facets").items():
        facet, _, value = term.partition("=")
        counts.setdefault(facet, {})[value] = count
    return {facet: commonest_first(values) for facet, values in (counts | {"site": sites}).items()}
