"""Arranging results for the page: its tabs, its facets, and which groups share a row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...indexer.core.schemes import GENRE, TOPIC, schemes
from ..present.results import Group, Results
from .page_state import PageState, filter_for

_MOST_VALUES = 40
_NEED_THE_WIDTH = frozenset({"news", "images", "faq"})


@dataclass(frozen=True, slots=True)
class FacetValue:
    value: str
    count: int
    url: str
    chosen: bool


def genre_tabs(
    state: PageState, counts: Mapping[str, int], chosen: Sequence[str] = ()
) -> list[FacetValue]:
    """In the scheme's order, so that a tab is in the same place for every query."""
    return [
        FacetValue(genre, counts.get(genre, 0), state.setting(GENRE, genre).url, genre in chosen)
        for genre in dict.fromkeys([*schemes()[GENRE], *counts])
        if counts.get(genre) or genre in chosen
    ]


def side_facets(state: PageState, results: Results) -> dict[str, list[FacetValue]]:
    """Topic, then users' own facets, site and language. A chosen value's link takes it off."""
    own = sorted(results.facets.keys() - {GENRE, TOPIC, "site", "lang"})
    return {
        facet: [
            _side_value(state, facet, value, count)
            for value, count in list(results.facets[facet].items())[:_MOST_VALUES]
            if value
        ]
        for facet in (TOPIC, *own, "site", "lang")
        if any(results.facets.get(facet, ()))
    }


def _side_value(state: PageState, facet: str, value: str, count: int) -> FacetValue:
    parameter = filter_for(facet, value)
    chosen = parameter in state.parameters
    target = state.toggling(parameter) if chosen else state.narrowed_to(facet, value)
    return FacetValue(value, count, target.url, chosen)


def paired(groups: Sequence[Group]) -> set[str]:
    """The groups that stand beside a neighbour of the same length. The best has its own row."""
    found: set[str] = set()
    for left, right in pairwise(groups[1:]):
        free = {left.value, right.value}.isdisjoint(found | _NEED_THE_WIDTH)
        if free and len(left.hits) == len(right.hits):
            found |= {left.value, right.value}
    return found
