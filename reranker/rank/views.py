"""Lists and groups built from batches of candidates.

A batch is ordered once and never again, and the batches of a query do not depend on the page
asked for. So pages are stable at any depth, though no search fetches every match.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...indexer.core.schemes import GENRE
from ...indexer.stores.protocol import Candidate
from ..query.options import SearchOptions
from .duplicates import Slots
from .ordering import ERROR, Policy, Slot, blend, by_relevance, flat, order_groups, spread_hosts


class Listing:
    """The flat view or the blend. Error pages wait until the `sound` other matches are placed."""

    def __init__(self, options: SearchOptions, policy: Policy, sound: int) -> None:
        self.placed: list[Slot] = []
        self._arrange = blend if options.view == "blend" else flat
        self._policy = policy
        self._slots = Slots(collapse=options.collapse)
        self._waiting: list[Slot] = []
        self._sound = sound
        self._sound_seen: set[str] = set()

    def add(self, batch: Sequence[Candidate], *, last: bool = False) -> None:
        slots = self._slots.admit(by_relevance(batch, self._policy))
        if not self._policy.by_date and self._policy.intent != ERROR:
            self._waiting += [slot for slot in slots if slot.candidate.genre == ERROR]
            slots = [slot for slot in slots if slot.candidate.genre != ERROR]
        self.placed += self._arrange(slots, self._policy)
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
        self.slots = Slots(collapse=self.options.collapse)

    def add(self, batch: Sequence[Candidate]) -> None:
        members = defaultdict(list)
        for slot in self.slots.admit(by_relevance(batch, self.policy)):
            members[slot.candidate.group].append(slot)
        for value, slots in members.items():
            self.placed[value] += spread_hosts(slots, self.policy)

    def order(self, counts: Mapping[str, int]) -> list[str]:
        by_genre = self.options.group_by == GENRE
        policy = self.policy if by_genre else Policy(by_date=self.policy.by_date)
        return order_groups({value: self.placed[value] for value in counts}, counts, policy)


def page_bounds(options: SearchOptions) -> tuple[int, int]:
    return (options.page - 1) * options.page_size, options.page * options.page_size


def group_counts(labelled: Mapping[str, int], total: int) -> dict[str, int]:
    """The matches that have no label form a group too."""
    unlabelled = total - sum(labelled.values())
    return {**labelled, "": unlabelled} if unlabelled > 0 else dict(labelled)


def commonest_first(facets: Mapping[str, Mapping[str, int]]) -> dict[str, dict[str, int]]:
    return {
        facet: dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
        for facet, counts in facets.items()
    }
