"""Lists and groups built from batches of candidates.

A batch is ordered once and never again, and the batches of a query do not depend on the page
asked for. So pages are stable at any depth, though no search fetches every match.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ...indexer.core.schemes import GENRE
from ...indexer.stores.index_fields import commonest_first
from ...indexer.stores.protocol import Candidate, Matches
from ..query.options import SearchOptions
from .duplicates import Slots
from .ordering import ERROR, Slot, blend, by_relevance, is_error, order_groups, spread_hosts
from .policy import Policy


@dataclass(frozen=True, slots=True)
class RankedGroup:
    value: str
    count: int
    slots: Sequence[Slot]  # from its first, at least to the end of the page asked for
    more: bool


@dataclass(frozen=True, slots=True)
class Ranking:
    """The order of a search's matches, before any text is loaded."""

    matches: Matches
    page: slice
    slots: Sequence[Slot] = ()  # of a list, from its first to one past the page if there is one
    groups: Sequence[RankedGroup] = ()
    top: Sequence[Slot] = ()  # shown above the groups, which hold them too
    neural: Literal["applied", "timed_out"] | None = None

    def first_but(self, ids: Sequence[str]) -> Slot | None:
        """The hit that would open the first page without these."""
        lists = (self.top, self.slots, *(group.slots for group in self.groups))
        return next((one for slots in lists for one in slots if one.candidate.id not in ids), None)

    @property
    def shown_top(self) -> Sequence[Slot]:
        return () if self.page.start else self.top

    @property
    def shown(self) -> list[Slot]:
        """The slots on the page asked for."""
        lists = (self.slots, *(group.slots for group in self.groups))
        shown = (*self.shown_top, *(slot for slots in lists for slot in slots[self.page]))
        return list({slot.candidate.id: slot for slot in shown}.values())

    def led_by(self, ids: Sequence[str], candidates: Sequence[Candidate]) -> "Ranking":
        """With those of these pages that match before all others, and first in their groups."""
        lists = (self.slots, *(group.slots for group in self.groups))
        known = {one.id: Slot(one) for one in candidates if one.id in ids}
        known |= {slot.candidate.id: slot for slots in lists for slot in slots}
        first = [known[id] for id in ids if id in known]

        def led(slots: Sequence[Slot], leaders: Sequence[Slot]) -> list[Slot]:
            return [*leaders, *(slot for slot in slots if slot.candidate.id not in ids)]

        if not self.groups:
            return replace(self, slots=led(self.slots, first))
        groups = [
            replace(g, slots=led(g.slots, [s for s in first if s.candidate.group == g.value]))
            for g in self.groups
        ]
        return replace(self, groups=groups, top=led(self.top, first))


class Listing:
    """The flat view or the blend. Error pages wait until the `sound` other matches are placed."""

    def __init__(self, options: SearchOptions, policy: Policy, sound: int) -> None:
        self.placed: list[Slot] = []
        self._blended = options.view == "blend"
        self._policy = policy
        self._slots = Slots(collapse=options.collapse, languages=policy.languages)
        self._waiting: list[Slot] = []
        self._sound = sound
        self._sound_seen: set[str] = set()

    def add(self, batch: Sequence[Candidate], *, last: bool = False) -> None:
        slots = self._slots.admit(by_relevance(batch, self._policy))
        if not self._policy.keeps_order and self._policy.intent != ERROR:
            self._waiting += [slot for slot in slots if is_error(slot.candidate)]
            slots = [slot for slot in slots if not is_error(slot.candidate)]
        self.placed += blend(slots, self._policy) if self._blended else slots
        self._sound_seen.update(one.id for one in batch if one.genre != ERROR)
        if last or len(self._sound_seen) >= self._sound:
            self.placed += self._waiting
            self._waiting = []


@dataclass(slots=True)
class Grouping:
    """The groups view. Copies collapse across groups, as a text may get two labels."""

    options: SearchOptions
    policy: Policy
    placed: dict[str, list[Slot]] = field(default_factory=lambda: defaultdict(list))
    slots: Slots = field(init=False)

    def __post_init__(self) -> None:
        self.slots = Slots(collapse=self.options.collapse, languages=self.policy.languages)

    def add(self, batch: Sequence[Candidate]) -> None:
        members = defaultdict(list)
        for slot in self.slots.admit(by_relevance(batch, self.policy)):
            members[slot.candidate.group].append(slot)
        for value, slots in members.items():
            self.placed[value] += spread_hosts(slots, self.policy)

    def order(self, counts: Mapping[str, int]) -> list[str]:
        if self.policy.sort == "given":  # by each group's first hit
            return [value for value in dict.fromkeys((*self.placed, *counts)) if value in counts]
        by_genre = self.options.group_by == GENRE
        policy = self.policy if by_genre else Policy(sort=self.policy.sort)
        return order_groups({value: self.placed[value] for value in counts}, counts, policy)


def group_counts(labelled: Mapping[str, int], total: int) -> dict[str, int]:
    """The matches that have no label form a group too."""
    unlabelled = total - sum(labelled.values())
    return {**labelled, "": unlabelled} if unlabelled > 0 else dict(labelled)


def sorted_facets(facets: Mapping[str, Mapping[str, int]]) -> dict[str, dict[str, int]]:
    return {facet: commonest_first(counts) for facet, counts in facets.items()}
