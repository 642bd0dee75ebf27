"""Telling a compression bomb from a large file, by what it unpacks without giving a record."""

import time

from ...core.limits import MAX_PAGE_BYTES
from ..read_options import past_limit

_BOMB_RATIO = 100
# How many page limits of a bomb are unpacked, in a few seconds, in the hope of records behind it.
_PATIENCE = {"gzip": 72, "zstd": 288, "bzip2": 36, "xz": 36}
_PATIENCE_SECONDS = 5  # of CPU, for bytes that are quick to unpack and slow to pass over


class BombGuard:
    """Counts what a file, with all that is nested in it, has unpacked since its last record."""

    def __init__(self, max_page_bytes: int) -> None:
        self.max_page_bytes = max_page_bytes
        self.unit = max(max_page_bytes, MAX_PAGE_BYTES)
        self.bombs = 0
        self.reset()

    def reset(self) -> None:
        self._packed = self._unpacked = 0
        self._deadline: float | None = None

    def allows(self, packed: int, unpacked: int, codec: str) -> bool:
        self._packed += packed
        self._unpacked += unpacked
        if self._unpacked <= max(3 * self.unit, self._packed * _BOMB_RATIO):
            return True
        self._deadline = self._deadline or time.process_time() + _PATIENCE_SECONDS
        has_patience = not self.bombs and self._unpacked <= self.unit * _PATIENCE[codec]
        if has_patience and time.process_time() < self._deadline:
            return True
        self.bombs += 1
        self.reset()
        return False

    @property
    def reason(self) -> str:
        return f"a compression bomb: it unpacks to a record {past_limit(self.max_page_bytes)}"
