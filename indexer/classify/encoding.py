"""A page as the columns of one model: TF-IDF of the terms that it knows, and dense numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from ..core.page import Page
from .reading import Reading
from .terms import HASH_BITS, find_keys

# The kinds of input. Each has its own bias and calibration.
HTML, TEXT, SNIPPET = KINDS = range(3)
_LONGEST_SNIPPET = 400
_FARTHEST = 4  # standard deviations, so that one odd number cannot decide


def kind_of(page: Page) -> int:
    if page.has_html:
        return HTML
    return TEXT if len(page.text) > _LONGEST_SNIPPET else SNIPPET


@dataclass(frozen=True, slots=True)
class Vocabulary:
    keys: np.ndarray  # sorted
    idf: np.ndarray

    @classmethod
    def learn(cls, readings: Sequence[Reading], groups: np.ndarray, most: int) -> "Vocabulary":
        """A term counts once a group, so that one large site's template is not taken as common."""
        marked = [
            reading.keys.astype(np.int64) << 31 | group
            for reading, group in zip(readings, groups.tolist(), strict=True)
        ]
        once = np.sort(np.concatenate(marked))
        once = once[np.diff(once, prepend=-1) > 0]
        keys, counts = np.unique(np.append(once >> 31, 0), return_counts=True)  # never empty
        commonest = np.argsort(-counts, kind="stable")[: min(most, max(1, (counts > 1).sum()))]
        kept = np.sort(commonest)
        idf = np.log((groups.max() + 2) / counts[kept]) + 0.5
        return cls(keys[kept].astype(np.uint32), idf.astype(np.float16).astype(np.float32))

    def weigh(self, reading: Reading) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the page's known terms, and values that give each zone a length of 1."""
        rows, found = find_keys(self.keys, reading.keys)
        known = np.flatnonzero(found)
        rows, zones = rows.take(known), (reading.keys.take(known) >> HASH_BITS).astype(np.intp)
        values = reading.counts.take(known) * self.idf.take(rows)
        lengths = np.sqrt(np.bincount(zones, values * values), dtype=np.float32)
        return rows, values / lengths.take(zones)


@dataclass(frozen=True, slots=True)
class Numbers:
    """The page's features and signals, on one scale. One that a page lacks counts as average."""

    names: tuple[str, ...]
    # A row for pages with HTML, and one for those without, where the same names mean other things.
    typical: np.ndarray
    mean: np.ndarray
    spread: np.ndarray

    @classmethod
    def learn(cls, pages: Sequence[Page]) -> "Numbers":
        names = tuple(sorted({name for page in pages for name in (*page.features, *page.signals)}))
        typical, mean, spread = np.ones((3, 2, len(names)), np.float32)
        for row, has_html in enumerate((True, False)):
            alike = [page for page in pages if page.has_html == has_html] or pages[:1]
            values = np.nan_to_num([_values(page, names) for page in alike])
            typical[row] = [np.median(v[v > 0]) if v.any() else 1 for v in values.T]
            values = np.log1p(values / typical[row])
            mean[row], spread[row] = values.mean(axis=0), values.std(axis=0) + 0.05
        return cls(names, typical, mean, spread)

    def of(self, page: Page) -> np.ndarray:
        """The numbers with HTML, then those without, of which one lot is 0; then the kind."""
        size, row = len(self.names), int(not page.has_html)
        values = np.log1p(_values(page, self.names) / self.typical[row])
        values = np.minimum((values - self.mean[row]) / self.spread[row], _FARTHEST)
        columns = np.zeros(2 * size + len(KINDS), np.float32)
        np.copyto(columns[row * size : (row + 1) * size], values, where=values == values)
        columns[2 * size + kind_of(page)] = 1
        return columns


def _values(page: Page, names: tuple[str, ...]) -> np.ndarray:
    given = {**page.features, **page.signals}
    return np.abs(np.fromiter(map(given.get, names, repeat(np.nan)), np.float32, len(names)))
