"""Arranging results for the page: its tabs, its facets, its groups and its page numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ...indexer.core.schemes import GENRE, TOPIC, schemes
from ..present.results import Group, Hit, Results
from .page_counts import MEDIA_TYPE
from .page_state import PageState, filter_for

_MOST_VALUES = 40
_NEED_THE_WIDTH = frozenset({"news", "images", "faq"})
_OF_THE_FILE = (MEDIA_TYPE, "site", "lang")
_NEAR_PAGES = 2  # on either side of the current one


@dataclass(frozen=True, slots=True)
class FacetValue:
    value: str
    count: int
    url: str
    chosen: bool


@dataclass(frozen=True, slots=True)
class Arrangement:
    """Each hit stands once, and on the first page each group is accounted for."""

    top: Sequence[Hit]
    groups: Sequence[Group]
    absorbed: Sequence[Group]  # all their pages stand in `top`, or as copies under other hits
    paired: set[str]  # the groups that share a row
    led_by_intent: bool  # the first hit is of the genre that the query asks for

    @property
    def is_empty(self) -> bool:
        return not (self.top or self.groups)


def arrange(results: Results) -> Arrangement:
    groups = [group for group in results.groups if group.hits]
    above = [hit.id for hit in results.top]
    opening = [hit.id for hit in groups[0].hits[: len(above)]] if groups else []
    top = () if len(groups) == 1 or above == opening else results.top
    if top:
        rest = (replace(one, hits=[h for h in one.hits if h.id not in above]) for one in groups)
        groups = [group for group in rest if group.hits or group.more]
    drawn = {group.value for group in groups}
    first_of_groups = results.view == "groups" and results.page == 1
    counts = results.facets.get(results.group_by, {}) if first_of_groups else {}
    absorbed = [Group(value, count, ()) for value, count in counts.items() if value not in drawn]
    first = next(iter(top or (groups[0].hits if groups else results.hits)), None)
    led = first is not None and first.genre == results.intent and results.page == 1
    return Arrangement(top, groups, absorbed, _paired(groups), led)


def _paired(groups: Sequence[Group]) -> set[str]:
    """The groups that stand beside a neighbour of the same length. The best has its own row."""
    found: set[str] = set()
    for left, right in pairwise(groups[1:]):
        free = {left.value, right.value}.isdisjoint(found | _NEED_THE_WIDTH)
        if free and left.hits and len(left.hits) == len(right.hits):
            found |= {left.value, right.value}
    return found


def genre_tabs(
    state: PageState, counts: Mapping[str, int], chosen: Sequence[str] = ()
) -> list[FacetValue]:
    """In the scheme's order, so that a tab is in the same place for every query."""
    return [
        FacetValue(genre, counts.get(genre, 0), state.setting(GENRE, genre).url, genre in chosen)
        for genre in dict.fromkeys([*schemes()[GENRE], *counts])
        if counts.get(genre) or genre in chosen
    ]


def side_facets(
    state: PageState, counts: Mapping[str, Mapping[str, int]]
) -> dict[str, list[FacetValue]]:
    """Topic, users' own facets, file type, site and language. A link adds or removes its value."""
    own = sorted(counts.keys() - {GENRE, TOPIC, *_OF_THE_FILE})
    facets = {}
    for facet in (TOPIC, *own, *_OF_THE_FILE):
        values = _side_values(state, facet, counts.get(facet, {}))
        no_choice = facet in _OF_THE_FILE and len(values) == 1 and not values[0].chosen
        if values and not no_choice:
            facets[facet] = values
    return facets


def _side_values(state: PageState, facet: str, counts: Mapping[str, int]) -> list[FacetValue]:
    values = []
    for value, count in counts.items():
        parameter = filter_for(facet, value)
        chosen = parameter in state.parameters
        if value and (chosen or len(values) < _MOST_VALUES):
            values.append(FacetValue(value, count, state.toggling(parameter).url, chosen))
    return values


def page_numbers(results: Results) -> list[int | None]:
    """The first page and those near the current one. None stands for a gap."""
    first = max(1, results.page - _NEAR_PAGES)
    last = min(results.pages, first + 2 * _NEAR_PAGES)
    first = max(1, last - 2 * _NEAR_PAGES)
    before = [1, None] if first > 3 else range(1, first)
    return [*before, *range(first, last + 1), *([None] if last < results.pages else [])]
