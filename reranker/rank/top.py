"""The hits that stand above the groups, so that grouping never buries a clear answer."""

from collections.abc import Sequence
from heapq import nlargest

from .ordering import ERROR, Slot
from .policy import Policy

TOP_SIZE = 3


def top_slots(slots: Sequence[Slot], policy: Policy) -> list[Slot]:
    """The best by relevance alone, or none for a broad query."""
    if policy.keeps_order or policy.breadth == 1:
        return []
    sound = (slot for slot in slots if slot.candidate.genre != ERROR)
    return nlargest(TOP_SIZE, sound, key=lambda slot: slot.candidate.score)
