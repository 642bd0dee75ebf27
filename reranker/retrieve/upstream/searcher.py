"""Variations of one client's search, sent with that caller's credentials."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from ....indexer.stores.foreign.enrichment import KEY
from ....indexer.stores.foreign.filter_dsl import ENRICHED, Clause
from .client_search import FETCH_KEYS, ClientSearch, as_list
from .raw_hits import Members, RawHit, all_of, among, decode, hits_in
from .summaries import StaleSummaryError, complete_summarised, with_summaries_of

Ask = Callable[[Mapping[str, Any]], Awaitable[Members]]

_FIRST_REQUEST_ONLY = ("aggs", "aggregations", "suggest", "profile", "track_total_hits")
_AT_ONCE = 8  # requests of one search


class UpstreamSearcher:
    def __init__(self, ask: Ask, search: ClientSearch) -> None:
        self.timed_out = False  # any of the requests did, so hits may be missing
        self._ask, self._search = ask, search
        self._turns = asyncio.Semaphore(_AT_ONCE)
        self._body = {k: v for k, v in search.body.items() if k not in _FIRST_REQUEST_ONLY}
        self._source = _with_enrichment(search.body)
        # For hits that are not whole yet, the request that found them.
        self._origins: dict[RawHit, dict[str, Any]] = {}

    async def ask(self, body: Mapping[str, Any]) -> Members:
        async with self._turns:
            answer = await self._ask(body)
        self.timed_out |= "timed_out" in answer and decode(answer["timed_out"]) is True
        return answer

    @property
    def can_fetch_whole(self) -> bool:
        """Whether one request can give both a hit's labels and what the caller wants of it."""
        return self._source is not None

    def narrowed(self, clause: Clause | None) -> Clause | None:
        return all_of(self._search.body.get("post_filter"), clause)

    def fetching(self, *, whole: bool) -> dict[str, Any]:
        """The keys that fetch a hit's labels, and if `whole` what the caller wants of it too."""
        if not self._can_be(whole):
            return {"_source": [KEY]}
        own = {key: value for key, value in self._search.body.items() if key in FETCH_KEYS}
        return own if self._source is True else own | {"_source": self._source[0]}

    def request(self, clause: Clause | None, size: int, *, whole: bool) -> dict[str, Any]:
        """A search for the best matches that also pass `clause`, with their labels."""
        body = {k: v for k, v in self._page(clause, 0, size).items() if k not in FETCH_KEYS}
        return body | self.fetching(whole=whole)

    def read(self, hits: Sequence[Members], origin: dict[str, Any], *, whole: bool) -> list[RawHit]:
        whole = self._can_be(whole)
        found = [RawHit.of(hit, whole=whole) for hit in hits]
        if not whole:
            self._origins.update(dict.fromkeys(found, origin))
        elif self._source is not True:
            for one in found:
                self._give_back(one, wanted=self._source[1])
        return found

    async def top(
        self, clause: Clause | None, size: int, *, start: int = 0, whole: bool = False
    ) -> list[RawHit]:
        body = self.request(clause, size, whole=whole) | ({"from": start} if start else {})
        return self.read(hits_in(await self.ask(body)), body, whole=whole)

    async def complete(self, found: Sequence[RawHit]) -> None:
        """Make hits whole, but for any that was deleted meanwhile."""
        lacking = [one for one in dict.fromkeys(found) if not one.whole]
        if not lacking:
            return
        if lacking[0].summary:
            await self._complete_summarised(lacking)
            return
        if self._search.plain:
            requests = [(self._only(among(lacking), len(lacking)), lacking)]
        else:
            requests = self._again(lacking)
        answers = await asyncio.gather(*(self.ask(body) for body, _ in requests))
        for (_, wanted), answer in zip(requests, answers, strict=True):
            fetched = {one.key: one for one in (RawHit.of(h, whole=True) for h in hits_in(answer))}
            for one in wanted:
                if one.key in fetched:
                    one.complete(fetched[one.key])

    async def documents(self, clause: Clause, size: int, source: Any) -> list[RawHit]:
        """Documents of the same indexes, whatever the caller's query."""
        body = {"query": clause, "size": size, "_source": source, "track_total_hits": False}
        if "pit" in self._body:
            body["pit"] = self._body["pit"]
        return [RawHit.of(hit, whole=False) for hit in hits_in(await self.ask(body))]

    async def any_labelled(self, facet: str | None = None) -> RawHit | None:
        clause = {"exists": {"field": f"{KEY}.{facet}_source"}} if facet else ENRICHED
        return next(iter(await self.documents(clause, 1, [KEY])), None)

    async def _complete_summarised(self, found: Sequence[RawHit]) -> None:
        body = self._only(with_summaries_of(found), len(found)) | self.fetching(whole=True)
        complete_summarised(found, self.read(hits_in(await self.ask(body)), body, whole=True))
        if not (self.timed_out or all(one.whole for one in found)):
            raise StaleSummaryError

    def _page(self, clause: Clause | None, start: int, size: int) -> dict[str, Any]:
        body = self._body | {"size": size} | ({"from": start} if start else {})
        if (narrowed := self.narrowed(clause)) is not None:
            body["post_filter"] = narrowed
        return body

    def _only(self, documents: Clause, count: int) -> dict[str, Any]:
        """The query stays, for highlights and named clauses, but runs on these documents alone."""
        query = {"must": self._body.get("query", {"match_all": {}}), "filter": documents}
        # Documents share an id under different routings, and exact copies share a summary.
        return self._page(None, 0, 2 * count) | {"query": {"bool": query}}

    def _again(self, found: Sequence[RawHit]) -> list[tuple[dict[str, Any], list[RawHit]]]:
        """Choosing by id would change what rescore, knn, collapse and their like give."""
        own = {key: value for key, value in self._body.items() if key in FETCH_KEYS}
        requests: dict[int, tuple[dict[str, Any], list[RawHit]]] = {}
        for one in found:
            origin = self._origins[one]
            body = {key: value for key, value in origin.items() if key != "_source"} | own
            requests.setdefault(id(origin), (body, []))[1].append(one)
        return list(requests.values())

    def _can_be(self, whole: bool) -> bool:
        return self.can_fetch_whole and (whole or not self._search.plain)

    def _give_back(self, one: RawHit, *, wanted: bool) -> None:
        one.source.pop(KEY, None)
        if wanted:
            one.hit["_source"] = one.source
        else:
            one.hit.pop("_source", None)


def _with_enrichment(body: Mapping[str, Any]) -> Any:
    """How one request can fetch both the labels and the caller's `_source`.

    True if that holds them anyway; else a wider filter and whether any `_source` was wanted; or
    None if the two cannot be told apart afterwards.
    """
    source = body.get("_source", not body.get("script_fields"))  # the servers' default
    if "stored_fields" in body:
        return None
    if isinstance(source, bool):
        return source or ([KEY], False)
    if not isinstance(source, dict):
        source = {"includes": source}
    includes, excludes = as_list(source.get("includes")), as_list(source.get("excludes"))
    if source.keys() - {"includes", "excludes"} or any(map(_may_match, (*includes, *excludes))):
        return None
    return not includes or ({"includes": [*includes, KEY], "excludes": excludes}, True)


def _may_match(pattern: Any) -> bool:
    """Whether a `_source` pattern can reach our key."""
    start, star, _ = str(pattern).partition("*")
    return (
        start.startswith(KEY) or bool(star and KEY.startswith(start)) or start in ("true", "false")
    )
