"""Finding a page's keys among a model's, several times faster than by binary search."""

import numpy as np

from .terms import find_keys

_SLOTS_A_KEY = 6
_MIX = np.uint32(0x9E3779B1)
_SHARED = -1


class KeyTable:
    """A hash table with no probing: the few keys that share a slot are searched for instead."""

    def __init__(self, known: np.ndarray) -> None:
        """`known` is sorted."""
        self._known = known
        bits = (_SLOTS_A_KEY * len(known)).bit_length()
        self._shift = np.uint32(32 - bits)
        self._rows = np.zeros(1 << bits, np.int32)
        slots, rows = self._slots(known), np.arange(len(known))
        self._rows[slots] = rows
        self._rows[slots[self._rows[slots] != rows]] = _SHARED

    def find(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The places in `keys` of those that are known, and their rows."""
        rows = self._rows.take(self._slots(keys)).astype(np.intp)
        shared = (rows == _SHARED).nonzero()[0]
        rows[shared] = find_keys(self._known, keys.take(shared))[0]
        places = (self._known.take(rows) == keys).nonzero()[0]
        return places, rows.take(places)

    def _slots(self, keys: np.ndarray) -> np.ndarray:
        return keys.astype(np.uint32, copy=False) * _MIX >> self._shift
