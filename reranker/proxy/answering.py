"""The answer to a reranked search: the upstream's own, with `hits.hits` reordered and our key.

`hits.hits` is the ranked window, then the rest as the upstream has it. The window does not depend
on the page that is asked for, so pages neither overlap nor leave gaps.
"""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Any

from ...indexer.stores.foreign.stamp import KEY
from ..pipeline import present, rank
from ..rank.ordering import Slot
from ..rank.views import Ranking
from .engine import Ask, Engine
from .found import Found, Members, all_of, among, decode, none_of
from .matches import Gatherer, Label, Window
from .presenting import Presenter
from .settings import ProxySettings
from .upstream_retriever import UpstreamRetriever
from .wishes import Wish

Placed = tuple[Found, Slot | None]  # no slot for a hit that we did not move


async def reranked(
    wish: Wish, ask: Ask, label: Label, settings: ProxySettings, threads: Executor
) -> Members:
    engine = Engine(ask, wish)
    gatherer = Gatherer(engine, wish, settings, label)
    window = await gatherer.gather()
    retriever = UpstreamRetriever(engine, wish, window, settings.window)
    ranking = await retriever.serve(partial(rank, retriever, wish.reading, wish.options), threads)
    listed = partial(_listed, engine, wish, window, _head(ranking, retriever, wish, window))
    bounds = (wish.start, wish.start + wish.size)
    page = await listed(*bounds)
    if grouped := wish.options.view == "groups":
        shown = [(retriever.hit_in(slot), slot) for slot in ranking.shown]
    else:
        shown = page if wish.shown == bounds else await listed(*wish.shown)
    await gatherer.label_shown([found for found, _ in shown])
    await engine.complete([found for found, _ in (*page, *shown)])
    hit_for = Presenter(wish, gatherer.fields)
    hits = [(slot, hit_for(found, slot)) for found, slot in shown if found.whole]
    ranked = {slot.candidate.id: hit for slot, hit in hits if slot}
    results = present(ranking, ranked, wish.reading, wish.options)
    if not grouped:  # a list goes on past the window, and `from` may start it anywhere
        start, end = wish.shown
        number = start // (end - start) + 1 if end > start else 1
        more = window.listed > end
        results = replace(results, hits=[hit for _, hit in hits], page=number, more=more)
    ours = {"counts": "all" if window.all_counted else "window", "window": settings.window}
    own = [_own(found, wish) for found, _ in page if found.whole]
    return window.answer | {
        "timed_out": engine.timed_out,
        "hits": window.answer["hits"] | _total(wish, window) | {"hits": own},
        KEY: ours | results.to_json(),
    }


def _head(
    ranking: Ranking, retriever: UpstreamRetriever, wish: Wish, window: Window
) -> list[Placed]:
    """The whole window in its new order. Copies go to its end, since `hits.total` counts them.

    Groups stand in rounds: the first page of each, then the second of each, and so on. In a plain
    search, hits from beyond the window join it if they reach a list or a group's first page.
    """
    if wish.fixed_order:
        return []
    size, inside = wish.options.page_size, set(window.hits)
    rounds = [(0, slot) for slot in ranking.slots]
    rounds += [(at // size, slot) for one in ranking.groups for at, slot in enumerate(one.slots)]
    placed = {
        found: slot
        for number, slot in sorted(rounds, key=lambda pair: pair[0])
        if (found := retriever.hit_in(slot)) in inside or (wish.plain and number == 0)
    }
    return [*placed.items(), *((one, None) for one in window.hits if one not in placed)]


async def _listed(
    engine: Engine, wish: Wish, window: Window, head: Sequence[Placed], start: int, end: int
) -> list[Placed]:
    """A stretch of the list that `hits.hits` pages through."""
    first, last = max(start, len(head)), min(end, window.listed)
    if wish.fixed_order and last <= len(window.hits):
        return [(one, None) for one in window.hits[start:end]]
    if first >= last:
        return list(head[start:end])
    clause, skipped = window.passing, 0  # the head is the upstream's own first hits, unless plain
    if wish.plain and head:
        clause, skipped = all_of(clause, none_of(among(one for one, _ in head))), len(head)
    rest = await engine.top(clause, last - first, start=first - skipped, whole=True)
    known = {one.key: one.stamp for one in (*window.hits, *window.others)}
    for one in rest:
        one.stamp = one.stamp or known.get(one.key)
    return [*head[start:end], *((one, None) for one in rest)]


def _own(found: Found, wish: Wish) -> Members:
    if wish.options.sort == "date" and not wish.fixed_order:  # the sort values are ours
        return {name: value for name, value in found.hit.items() if name != "sort"}
    return found.hit


def _total(wish: Wish, window: Window) -> dict[str, Any]:
    """The upstream counted the unlabelled documents too, since any of them might pass a filter."""
    given = window.answer["hits"].get("total")
    total = None if given is None or not wish.passing else decode(given)
    if isinstance(total, int):
        return {"total": min(total, window.listed)}
    if total and total["value"] > window.listed:
        relation = "eq" if window.all_judged else "gte"
        return {"total": {"value": window.listed, "relation": relation}}
    return {}
