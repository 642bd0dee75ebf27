"""Near-duplicates share one slot."""

from collections.abc import Iterable

from ..indexer.stores.protocol import Candidate
from .ordering import Slot

# A signature leaves out headline and byline, so a reprint differs in none. From 4 bits on, most
# pairs are one notice issued again for another year.
MOST_DIFFERING_BITS = 3

_BANDS = tuple(0xFFFF << 16 * band for band in range(MOST_DIFFERING_BITS + 1))


class Slots:
    """Gives each new text a slot, and counts its later copies there.

    Signatures that differ in three bits or fewer agree on one of four bands of bits, so only those
    that share a band are compared.
    """

    def __init__(self, *, collapse: bool = True) -> None:
        self._collapse = collapse
        self._seen: set[str] = set()
        self._by_band: dict[int, tuple[Slot, ...]] = {}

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
        bits, by_band = slot.candidate.signature, self._by_band
        for mask in _BANDS:
            for other in by_band.get(bits & mask, ()):
                if (bits ^ other.candidate.signature).bit_count() <= MOST_DIFFERING_BITS:
                    other.duplicates += 1
                    return True
        for mask in _BANDS:
            by_band[bits & mask] = (*by_band.get(bits & mask, ()), slot)
        return False
