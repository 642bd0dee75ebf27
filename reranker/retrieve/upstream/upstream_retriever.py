"""Candidates from the upstream cluster, as the pipeline asks for them."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping, Sequence
from concurrent.futures import CancelledError, Executor, Future
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from ....indexer.core.fields import Fields
from ....indexer.core.schemes import GENRE
from ....indexer.stores.foreign.enrichment import Summary, genre_on_host
from ....indexer.stores.protocol import Candidate, Matches
from ...query.passage_choice import PageText
from ...rank.ordering import Slot
from ...rank.views import sorted_facets
from ..batches import SPARE
from ..retriever import Batch, Retriever, score_at
from .client_search import ClientSearch
from .raw_hits import Key, RawHit, among, fields_of
from .searcher import UpstreamSearcher
from .survey import MOST_SITES, SITE, in_batch
from .window import Window

_DEEPEST = 10_000  # the servers' default for index.max_result_window
_FEW = 20  # hits
_QUICK_TO_RANK = 200  # candidates, which hold up the event loop for under a millisecond
_LEAST_SCORE = 1e-9

Outcome = TypeVar("Outcome")


class _MustWaitError(Exception):
    """Work on the event loop asked for something that takes a request."""


class UpstreamRetriever(Retriever):
    """A candidate's id is its hit's place among those fetched."""

    windowed = True

    def __init__(
        self,
        searcher: UpstreamSearcher,
        search: ClientSearch,
        window: Window,
        pool_size: int,
        fields: Fields | None,
    ) -> None:
        self._searcher, self._search, self._fields = searcher, search, fields
        self._loop = asyncio.get_running_loop()
        self._fetching: Future[Any] | None = None
        self._may_wait = self._abandoned = False
        self.pool_size, self.presorted = pool_size, search.fixed_order
        self.group_step = search.options.page_size + SPARE
        grouped = search.options.view == "groups"
        # After a window that is not plain, the list goes on by offset, so nothing may join it.
        self._can_fetch = grouped or search.plain
        pool = [*window.hits, *window.others] if grouped else window.hits
        self._scored = all((one.score or 0) > 0 for one in pool)
        self._of_intent, self._on_hosts = window.of_intent, window.on_hosts
        self._hits: list[RawHit] = []
        self._summaries: list[Summary] = []
        self._candidates: dict[Key, Candidate] = {}
        facets = sorted_facets(window.facets)
        facets[SITE] = dict(list(facets[SITE].items())[:MOST_SITES])
        self.matches = Matches(window.total, self._admit(pool), facets)

    async def serve(self, work: Callable[[], Outcome], threads: Executor) -> Outcome:
        """Run work that may call `fetch`, and can be started again.

        Most work needs no request. The rest waits in a thread, while the event loop asks for it.
        """
        if len(self._hits) <= _QUICK_TO_RANK and not self._search.options.neural:
            with suppress(_MustWaitError):
                return work()
        self._may_wait = True
        try:
            return await self._loop.run_in_executor(threads, work)
        finally:
            self._abandoned = True  # if the caller left, the upstream's work ends too
            if self._fetching:
                self._fetching.cancel()

    def fetch(self, batches: Sequence[Batch]) -> list[Sequence[Candidate]]:
        if not self._can_fetch or all(map(self._is_empty, batches)):
            return super().fetch(batches)
        if self._of_intent is not None:
            return [self._admit(self._of_intent) for _ in batches]
        return [self._admit(found) for found in self._wait_for(partial(self._ask, batches))]

    def runners_up(self, ids: Sequence[str]) -> Mapping[str, tuple[str, float]]:
        summaries = ((id, self._summaries[int(id)]) for id in ids)
        return {id: (one.runner_up, one.runner_up_confidence) for id, one in summaries}

    def title(self, id: str) -> str:
        found = self._hits[int(id)]
        fields = fields_of(found, None)
        title = found.member(fields.paths.get("title", "title") if fields else "title")
        return title if isinstance(title, str) else ""

    def texts(self, ids: Sequence[str]) -> Mapping[str, PageText]:
        """Asked for anew, as the window holds only labels, or what the caller wants."""
        wanted = {id: self._hits[int(id)] for id in ids}
        if not wanted:
            return {}
        # One id can stand for several documents, under different routings.
        asking = partial(self._searcher.documents, among(wanted.values()), 2 * len(ids), True)
        found = {one.key: one for one in self._wait_for(asking)}
        return {
            id: found[one.key].page_text(self._fields)
            for id, one in wanted.items()
            if one.key in found
        }

    def hit_in(self, slot: Slot) -> RawHit:
        return self._hits[int(slot.candidate.id)]

    def _wait_for(self, asking: Callable[[], Coroutine[Any, Any, Outcome]]) -> Outcome:
        if not self._may_wait:
            raise _MustWaitError
        if self._abandoned:
            raise CancelledError
        self._fetching = fetching = asyncio.run_coroutine_threadsafe(asking(), self._loop)
        return fetching.result()

    async def _ask(self, batches: Sequence[Batch]) -> list[list[RawHit]]:
        return await asyncio.gather(*map(self._best, batches))

    async def _best(self, batch: Batch) -> list[RawHit]:
        if self._is_empty(batch):
            return []
        # The server loads a document even for its labels, so taking it whole saves a request.
        whole = batch.size <= _FEW and "highlight" not in self._search.body
        clause = in_batch(self._search, batch)
        return await self._searcher.top(clause, min(batch.size, _DEEPEST), whole=whole)

    def _is_empty(self, batch: Batch) -> bool:
        """Whether the counts show that it leaves out every host that has its genre."""
        genres = batch.filters.labels.get(GENRE, ()) if batch.filters else ()
        hosts = {host for left_out in batch.exclusions for host in left_out.sites}
        if len(genres) != 1 or not hosts:
            return False
        left_out = sum(self._on_hosts[genre_on_host(genres[0], host)] for host in hosts)
        return left_out >= self.matches.facets[GENRE].get(genres[0], 0) > 0

    def _admit(self, found: Sequence[RawHit]) -> list[Candidate]:
        """A hit that comes again is the same candidate, with its first score."""
        for one in found:
            summary = one.enrichment.summary if one.enrichment else one.summary
            if summary and one.key not in self._candidates:
                place = len(self._hits)
                self._hits.append(one)
                self._summaries.append(summary)
                self._candidates[one.key] = Candidate(
                    str(place),
                    max(one.score or 0, _LEAST_SCORE) if self._scored else score_at(place),
                    summary.genre,
                    one.label(self._search.options.group_by),
                    summary.host,
                    summary.signature,
                    summary.published,
                    summary.confidence,
                )
        candidates = [self._candidates[one.key] for one in found if one.is_labelled]
        if self._search.options.sort == "date" and not self.presorted:
            candidates.sort(key=lambda one: one.published or "", reverse=True)
        return candidates
