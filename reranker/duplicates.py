"""Near-duplicates share one slot."""

from collections.abc import Iterable

from ..indexer.stores.protocol import Candidate
from .ordering import Slot

MOST_DIFFERING_BITS = 3


class Slots:
    """Gives each new text a slot, and counts its later copies there.

    Signatures that differ in 3 bits or fewer agree on one of their four 16-bit quarters, so only
    those that share a quarter are compared (Manku, Jain and Das Sarma).
    """

    def __init__(self, *, collapse: bool = True) -> None:
        self._collapse = collapse
        self._seen: set[str] = set()
        self._by_quarter: dict[int, list[Slot]] = {}

    def admit(self, candidates: Iterable[Candidate]) -> list[Slot]:
        """Slots, in order, for the candidates that are neither known nor copies."""
        slots = []
        for candidate in candidates:
            if candidate.id not in self._seen:
                self._seen.add(candidate.id)
                slot = Slot(candidate)
                if not (self._collapse and candidate.signature and self._is_copy(slot)):
                    slots.append(slot)
        return slots

    def _is_copy(self, slot: Slot) -> bool:
        bits = slot.candidate.signature
        quarters = (bits & 0xFFFF, bits & 0xFFFF << 16, bits & 0xFFFF << 32, bits & 0xFFFF << 48)
        for quarter in quarters:
            for other in self._by_quarter.get(quarter, ()):
                if (bits ^ other.candidate.signature).bit_count() <= MOST_DIFFERING_BITS:
                    other.duplicates += 1
                    return True
        for quarter in quarters:
            self._by_quarter.setdefault(quarter, []).append(slot)
        return False
