"""The order of the hits: the window as the view has it, then the rest as the upstream has it.

The window does not depend on the page that is asked for, so pages neither overlap nor leave gaps.
"""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...indexer.core.schemes import GENRE
from ...indexer.core.urls import host_of
from ...indexer.stores.foreign.filter_dsl import STAMPED, Clause
from ...indexer.stores.foreign.stamp import KEY
from ...indexer.stores.protocol import Candidate
from ..rank.duplicates import Slots
from ..rank.ordering import Slot
from ..rank.views import Grouping, Listing, group_counts
from ..reranking import strengths
from ..retrieve.store_candidates import SPARE
from .engine import Engine
from .found import Found, all_of, among, none_of
from .matches import Matches
from .wishes import Wish

Placed = tuple[Found, Slot | None]  # no slot for a hit that we did not move

_DEEPEST = 10_000  # the servers' default for index.max_result_window


@dataclass(frozen=True, slots=True)
class PlacedGroup:
    value: str
    count: int
    page: Sequence[Placed]
    more: bool


class Arrangement:
    def __init__(self, engine: Engine, wish: Wish, matches: Matches) -> None:
        self._engine, self._wish, self._matches = engine, wish, matches
        options = wish.options
        self._policy = wish.reading.policy(options)
        if wish.fixed_order:  # which keeps the candidates' order, as a sort by date does
            self._policy = replace(self._policy, by_date=True)
        self._found: list[Found] = []
        self._grouping = Grouping(options, self._policy)
        if options.view == "groups":
            self._candidates = self._admit([*matches.window, *matches.others])
            self._grouping.add(self._candidates)
            self._counts = group_counts(matches.facets[options.group_by], matches.total)
            self._order = self._group_order()
            slots = self._in_rounds()
        else:
            listing = Listing(options, self._policy, sound=0)
            listing.add(self._admit(matches.window))
            slots = listing.placed
        self._head = [] if wish.fixed_order else self._with_copies(slots)

    async def listed(self, start: int, end: int) -> list[Placed]:
        """A stretch of the list that `hits.hits` pages through."""
        head, matches = self._head, self._matches
        if self._wish.fixed_order and min(end, matches.listed) <= len(matches.window):
            return [(one, None) for one in matches.window[start:end]]
        first = max(start, len(head))
        if first >= min(end, matches.listed):
            return head[start:end]
        clause = matches.passing
        if self._wish.plain and head:
            clause, skipped = all_of(clause, none_of(among(matches.window))), len(head)
        else:  # the window is then the upstream's own first hits
            skipped = 0
        size = min(end, matches.listed) - first
        rest = await self._engine.top(clause, size, start=first - skipped, whole=True)
        known = {one.key: one.stamp for one in (*matches.window, *matches.others)}
        for one in rest:
            one.stamp = one.stamp or known.get(one.key)
        return [*head[start:end], *((one, None) for one in rest)]

    async def groups(self) -> list[PlacedGroup]:
        """The upstream is asked again only for those that are short of the page's end."""
        start, end = self._wish.shown
        placed, counts = self._grouping.placed, self._counts
        unseen = Counter(counts) - Counter(one.group for one in self._candidates)
        short = [value for value in unseen if len(placed[value]) < end and start < counts[value]]
        asked = (self._further(value, end - len(placed[value]), unseen[value]) for value in short)
        for value, (further, left) in zip(short, await asyncio.gather(*asked), strict=True):
            placed[value] += further
            unseen[value] = left
        return [
            PlacedGroup(
                value,
                counts[value],
                [(self._found[int(slot.candidate.id)], slot) for slot in page],
                more=len(placed[value]) > end or unseen[value] > 0,
            )
            for value in self._order
            if (page := placed[value][start:end])
        ]

    async def _further(self, value: str, needed: int, unseen: int) -> tuple[list[Slot], int]:
        """A group's next hits that copy none before them, and how many matches are then left."""
        known = none_of(among([*self._matches.window, *self._matches.others]))
        clause = all_of(self._wish.passing or STAMPED, self._members(value), known)
        size = needed + (SPARE if self._wish.options.collapse else 0)
        while True:
            size = min(size, unseen, _DEEPEST)
            found = await self._engine.top(clause, size)
            slots = Slots(collapse=self._wish.options.collapse)
            earlier = slots.admit(self._candidates)
            further = slots.admit(self._admit([one for one in found if one.stamp]))
            left = unseen - size if len(found) == size else 0
            if len(further) >= needed or not left or size == _DEEPEST:
                self._count_copies(value, earlier)
                return further, left
            size *= 4

    def _count_copies(self, value: str, recounted: Sequence[Slot]) -> None:
        copies = {slot.candidate.id: slot.duplicates for slot in recounted}
        for slot in self._grouping.placed[value]:
            slot.duplicates = copies.get(slot.candidate.id, slot.duplicates)

    def _members(self, value: str) -> Clause:
        field = f"{KEY}.{self._wish.options.group_by}"
        return {"term": {field: value}} if value else none_of({"exists": {"field": field}})

    def _admit(self, found: Sequence[Found]) -> list[Candidate]:
        """Candidates, whose ids are their places in `_found`."""
        candidates = []
        for one, score in zip(found, strengths([one.score for one in found]), strict=True):
            stamp = one.stamp
            assert stamp
            genre = stamp.card.labels[GENRE]
            candidates.append(
                Candidate(
                    str(len(self._found)),
                    score,
                    genre.value,
                    one.label(self._wish.options.group_by),
                    host_of(stamp.card.url),
                    stamp.signature,
                    stamp.published,
                    genre.confidence,
                )
            )
            self._found.append(one)
        if self._wish.options.sort == "date" and not self._wish.fixed_order:
            candidates.sort(key=lambda one: one.published or "", reverse=True)
        return candidates

    def _group_order(self) -> list[str]:
        order = self._grouping.order(self._counts)
        if self._wish.fixed_order:  # by each group's first hit
            met = (one.group for one in self._candidates if one.group in self._counts)
            return list(dict.fromkeys((*met, *order)))
        return order

    def _in_rounds(self) -> list[Slot]:
        """The first page of each group, then the second of each, and so on."""
        size = self._wish.options.page_size
        rounds = [
            (at // size, slot)
            for value in self._order
            for at, slot in enumerate(self._grouping.placed[value])
        ]
        return [slot for _, slot in sorted(rounds, key=lambda pair: pair[0])]

    def _with_copies(self, slots: Sequence[Slot]) -> list[Placed]:
        """The whole window. Copies go to its end, since `hits.total` counts them."""
        window = self._matches.window
        placed = {self._found[int(slot.candidate.id)]: slot for slot in slots}
        inside = set(window)
        head: list[Placed] = [(one, slot) for one, slot in placed.items() if one in inside]
        return head + [(one, None) for one in window if one not in placed]
