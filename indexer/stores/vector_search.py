"""The pages nearest to a vector, among rows in memory, by NumKong's SIMD kernels.

There is no graph to build or to keep up. Signs alone pick a shortlist, at 48 bytes a passage,
and the whole numbers order it.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from .protocol import Neighbour

try:
    import numkong
except ImportError:  # the word table needs no extra, and NumPy does the same more slowly
    numkong = None

EXACT_ROWS = 20_000  # so many are compared in full
_SHORTLIST = 4000
_SAMPLE_STEP = 50
_WIDENING = 8

PAGE_ROW = np.dtype([("id_high", "<u8"), ("id_low", "<u8"), ("key", "<u8"), ("start", "<i8")])


@dataclass(frozen=True)
class VectorTable:
    rows: np.ndarray  # int8, one for each passage
    signs: np.ndarray  # each row as one bit a number
    pages: np.ndarray  # of PAGE_ROW, in order of id; `start` is the page's first row

    @cached_property
    def bounds(self) -> np.ndarray:
        """Each page's first row, and the end of the last."""
        return np.concatenate((self.pages["start"], [len(self.rows)]))

    def nearest(
        self, query: bytes, size: int, floor: float, passing: Callable[[list[str]], Collection[str]]
    ) -> list[Neighbour]:
        """`passing` says which of some ids may be returned."""
        found: list[Neighbour] = []
        for rows in self._shortlists(query):
            ranked, reaches_floor = self._ranked(query, rows, floor)
            found, step = [], size
            while len(found) < size and (some := list(islice(ranked, step))):
                passed = passing([one.id for one in some])
                found += [one for one in some if one.id in passed]
                step *= _WIDENING
            if len(found) >= size or reaches_floor:
                break
        return found[:size]

    def among(self, query: bytes, size: int, floor: float, id_highs: list[int]) -> list[Neighbour]:
        """Of a few pages, named by the first halves of their ids."""
        chosen = np.isin(self.pages["id_high"], np.array(id_highs, np.uint64))
        rows = np.flatnonzero(np.repeat(chosen, np.diff(self.bounds)))
        return list(islice(self._ranked(query, rows, floor)[0], size)) if len(rows) else []

    def _shortlists(self, query: bytes) -> Iterator[np.ndarray | None]:
        """Ever longer ones, and at last None for all rows."""
        if len(self.rows) > EXACT_ROWS:
            signs = np.packbits(np.frombuffer(query, np.int8) > 0)
            differing = _differing_bits(self.signs, signs)
            sample, length = differing[::_SAMPLE_STEP].copy(), _SHORTLIST
            while length < len(self.rows) // 2:
                sample.partition(at := length // _SAMPLE_STEP)
                yield np.flatnonzero(differing <= sample[at])
                length *= _WIDENING
        yield None

    def _ranked(
        self, query: bytes, rows: np.ndarray | None, floor: float
    ) -> tuple[Iterator[Neighbour], bool]:
        """The pages above the floor, and whether a longer shortlist would add next to none."""
        numbers = self.rows if rows is None else self.rows[rows]
        cosines = _cosines(numbers, np.frombuffer(query, np.int8))
        close = np.flatnonzero(cosines >= floor)
        close = close[np.argsort(-cosines[close], kind="stable")]
        owners = np.searchsorted(self.bounds, close if rows is None else rows[close], "right") - 1
        firsts = np.sort(np.unique(owners, return_index=True)[1])
        pairs = zip(owners[firsts].tolist(), cosines[close[firsts]].tolist(), strict=True)
        ranked = (
            Neighbour("{:016x}{:016x}".format(*self.pages[page].item()), cosine)
            for page, cosine in pairs
        )
        return ranked, len(close) < len(cosines) // 4


def _differing_bits(signs: np.ndarray, query: np.ndarray) -> np.ndarray:
    if numkong is None:
        return np.bitwise_count(signs ^ query).sum(axis=1, dtype=np.uint16)
    return np.asarray(numkong.hamming(signs, query[None], dtype="uint1")).reshape(-1)


def _cosines(rows: np.ndarray, query: np.ndarray) -> np.ndarray:
    if numkong is None:
        squares = np.einsum("ij,ij->i", rows, rows, dtype=np.int32)
        return (
            np.einsum("ij,j", rows, query, dtype=np.int32)
            / np.sqrt(squares)
            / np.linalg.norm(query)
        )
    return 1 - np.asarray(numkong.angular(rows, query[None])).reshape(-1)
