"""The answer to a reranked search: the upstream's own, with `hits.hits` reordered and our key.

`hits.hits` is the ranked window, then the rest as the upstream has it. The window does not depend
on the page that is asked for, so pages neither overlap nor leave gaps.
"""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Any

from ...indexer.stores.foreign.enrichment import KEY
from ..pipeline import present, rank
from ..present.upstream_hits import UpstreamHitBuilder
from ..rank.ordering import Slot
from ..rank.views import Ranking
from ..retrieve.upstream.client_search import ClientSearch
from ..retrieve.upstream.raw_hits import Members, RawHit, all_of, among, decode, none_of
from ..retrieve.upstream.searcher import Ask, UpstreamSearcher
from ..retrieve.upstream.summaries import StaleSummaryError
from ..retrieve.upstream.upstream_retriever import UpstreamRetriever
from ..retrieve.upstream.window import LabelPages, Window, WindowReader, WindowSettings
from .proxy_settings import ProxySettings

Placed = tuple[RawHit, Slot | None]  # no slot for a hit that we did not move


async def reranked(
    search: ClientSearch, ask: Ask, label: LabelPages, settings: ProxySettings, threads: Executor
) -> Members:
    try:
        return await _answer(search, ask, label, settings, threads, summaries=True)
    except StaleSummaryError:
        return await _answer(search, ask, label, settings, threads, summaries=False)


async def _answer(
    search: ClientSearch,
    ask: Ask,
    label: LabelPages,
    settings: ProxySettings,
    threads: Executor,
    *,
    summaries: bool,
) -> Members:
    searcher = UpstreamSearcher(ask, search)
    reader = WindowReader(
        searcher,
        search,
        label,
        WindowSettings(settings.window, settings.fields, settings.labeller.facets),
    )
    window = await reader.read(summaries=summaries)
    retriever = UpstreamRetriever(searcher, search, window, settings.window, reader.fields)
    ranking = await retriever.serve(partial(rank, retriever, search.query, search.options), threads)
    listed = partial(_listed, searcher, search, window, _head(ranking, retriever, search, window))
    bounds = (search.start, search.start + search.size)
    page = await listed(*bounds)
    if grouped := search.options.view == "groups":
        shown = [(retriever.hit_in(slot), slot) for slot in ranking.shown]
    else:
        shown = page if search.shown == bounds else await listed(*search.shown)
    await reader.label_shown([found for found, _ in shown])
    await searcher.complete([found for found, _ in (*page, *shown)])
    hit_for = UpstreamHitBuilder(search, reader.fields)
    hits = [(slot, hit_for(found, slot)) for found, slot in shown if found.whole]
    ranked = {slot.candidate.id: hit for slot, hit in hits if slot}
    results = present(ranking, ranked, search.query, search.options)
    if not grouped:  # a list goes on past the window, and `from` may start it anywhere
        start, end = search.shown
        number = start // (end - start) + 1 if end > start else 1
        more = window.listed > end
        results = replace(results, hits=[hit for _, hit in hits], page=number, more=more)
    if window.any_genre is not None:
        results = replace(results, genre_counts=dict(window.any_genre.most_common()))
    ours = {"counts": "all" if window.all_counted else "window", "window": settings.window}
    own = [_own(found, search) for found, _ in page if found.whole]
    return window.answer | {
        "timed_out": searcher.timed_out,
        "hits": window.answer["hits"] | _total(search, window) | {"hits": own},
        KEY: ours | results.to_json(),
    }


def _head(
    ranking: Ranking, retriever: UpstreamRetriever, search: ClientSearch, window: Window
) -> list[Placed]:
    """The whole window in its new order. Copies go to its end, since `hits.total` counts them.

    After the top hits, groups stand in rounds: the first page of each, then the second, and so on.
    In a plain search, hits from beyond the window join it if they reach a list or a first page.
    """
    if search.fixed_order:
        return []
    size, inside = search.options.page_size, set(window.hits)
    rounds = [(0, slot) for slot in (*ranking.top, *ranking.slots)]
    rounds += [(at // size, slot) for one in ranking.groups for at, slot in enumerate(one.slots)]
    placed = {
        found: slot
        for number, slot in sorted(rounds, key=lambda pair: pair[0])
        if (found := retriever.hit_in(slot)) in inside or (search.plain and number == 0)
    }
    return [*placed.items(), *((one, None) for one in window.hits if one not in placed)]


async def _listed(
    searcher: UpstreamSearcher,
    search: ClientSearch,
    window: Window,
    head: Sequence[Placed],
    start: int,
    end: int,
) -> list[Placed]:
    """A stretch of the list that `hits.hits` pages through."""
    first, last = max(start, len(head)), min(end, window.listed)
    if search.fixed_order and last <= len(window.hits):
        return [(one, None) for one in window.hits[start:end]]
    if first >= last:
        return list(head[start:end])
    clause, skipped = window.passing, 0  # the head is the upstream's own first hits, unless plain
    if search.plain and head:
        clause, skipped = all_of(clause, none_of(among(one for one, _ in head))), len(head)
    rest = await searcher.top(clause, last - first, start=first - skipped, whole=True)
    known = {one.key: one.enrichment for one in (*window.hits, *window.others)}
    for one in rest:
        one.enrichment = one.enrichment or known.get(one.key)
    return [*head[start:end], *((one, None) for one in rest)]


def _own(found: RawHit, search: ClientSearch) -> Members:
    if search.options.sort == "date" and not search.fixed_order:  # the sort values are ours
        return {name: value for name, value in found.hit.items() if name != "sort"}
    return found.hit


def _total(search: ClientSearch, window: Window) -> dict[str, Any]:
    """The upstream counted the unlabelled documents too, since any of them might pass a filter."""
    given = window.answer["hits"].get("total")
    total = None if given is None or not search.passing else decode(given)
    if isinstance(total, int):
        return {"total": min(total, window.listed)}
    if total and total["value"] > window.listed:
        relation = "eq" if window.all_judged else "gte"
        return {"total": {"value": window.listed, "relation": relation}}
    return {}
