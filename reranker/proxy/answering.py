"""One search, from what the caller asked to the answer with our part in it."""

import asyncio
from collections.abc import Sequence
from typing import Any

from ...indexer.stores.foreign.stamp import KEY
from ..present.results import Results
from ..rank.views import commonest_first
from .arranging import Arrangement, Placed
from .engine import Ask, Engine
from .found import Found, Members, decode
from .matches import Gatherer, Label, Matches
from .presenting import Presenter
from .settings import ProxySettings
from .survey import MOST_SITES, SITE
from .wishes import Wish


async def reranked(wish: Wish, ask: Ask, label: Label, settings: ProxySettings) -> Members:
    engine = Engine(ask, wish)
    gatherer = Gatherer(engine, wish, settings, label)
    matches = await gatherer.gather()
    arrangement = Arrangement(engine, wish, matches)
    bounds = (wish.start, wish.start + wish.size)
    grouped = wish.options.view == "groups"
    if grouped:
        page, groups = await asyncio.gather(arrangement.listed(*bounds), arrangement.groups())
        shown = [placed for group in groups for placed in group.page]
    else:
        page, groups = await arrangement.listed(*bounds), []
        shown = page if wish.shown == bounds else await arrangement.listed(*wish.shown)
    await gatherer.label_shown([found for found, _ in shown])
    await engine.complete([found for found, _ in (*page, *shown)])
    present = Presenter(wish, gatherer.fields)

    def hits(placed: Sequence[Placed]) -> list[dict[str, Any]]:
        return [present(found, slot) for found, slot in placed if found.whole]

    ours = _results(wish, matches, settings)
    if grouped:
        ours["more"] = any(group.more for group in groups)
        ours["groups"] = [
            {
                wish.options.group_by: each.value or None,
                "count": each.count,
                "hits": hits(each.page),
            }
            for each in groups
        ]
    else:
        ours |= {"more": matches.listed > wish.shown[1], "hits": hits(shown)}
    own = [_own(found, wish) for found, _ in page if found.whole]
    listed = matches.answer["hits"] | _total(wish, matches) | {"hits": own}
    return matches.answer | {"timed_out": engine.timed_out, "hits": listed, KEY: ours}


def _results(wish: Wish, matches: Matches, settings: ProxySettings) -> dict[str, Any]:
    facets = commonest_first(matches.facets)
    facets[SITE] = dict(list(facets[SITE].items())[:MOST_SITES])
    start, end = wish.shown
    page = start // (end - start) + 1 if end > start else 1
    results = Results(
        wish.text, matches.total, wish.reading.intent, facets, wish.options.view, page=page
    )
    counts = "all" if matches.all_counted else "window"
    return {"counts": counts, "window": settings.window} | results.to_json()


def _own(found: Found, wish: Wish) -> Members:
    if wish.options.sort == "date" and not wish.fixed_order:  # the sort values are ours
        return {name: value for name, value in found.hit.items() if name != "sort"}
    return found.hit


def _total(wish: Wish, matches: Matches) -> dict[str, Any]:
    """The upstream counted the unlabelled documents too, since any of them might pass a filter."""
    given = matches.answer["hits"].get("total")
    total = None if given is None or not wish.passing else decode(given)
    if isinstance(total, int):
        return {"total": min(total, matches.listed)}
    if total and total["value"] > matches.listed:
        relation = "eq" if matches.all_judged else "gte"
        return {"total": {"value": matches.listed, "relation": relation}}
    return {}
