"""Near-duplicates share one slot."""

from collections import defaultdict
from collections.abc import Iterable

from ..indexer.stores.protocol import Candidate
from .ordering import Slot

MOST_DIFFERING_BITS = 6  # a short article reprinted under another byline differs in about 5

_BANDS = tuple(0x1FF << 9 * band for band in range(MOST_DIFFERING_BITS + 1))


class Slots:
    """Gives each new text a slot, and counts its later copies there.

    Signatures that differ in six bits or fewer agree on one of seven bands of bits, so only those
    that share a band are compared.
    """

    def __init__(self, *, collapse: bool = True) -> None:
        self._collapse = collapse
        self._seen: set[str] = set()
        self._by_band: defaultdict[int, list[Slot]] = defaultdict(list)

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
        bands = [self._by_band[bits & mask] for mask in _BANDS]
        for band in bands:
            for other in band:
                if (bits ^ other.candidate.signature).bit_count() <= MOST_DIFFERING_BITS:
                    other.duplicates += 1
                    return True
        for band in bands:
            band.append(slot)
        return False
