"""A page as the columns of one model: TF-IDF of the terms that it knows, and dense numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np
import xxhash

from ...core.page import Page
from ..compatibility import page_numbers
from .features import PageFeatures
from .terms import HASH_BITS, KeyTable

# The kinds of input. Each has its own bias and calibration.
HTML, TEXT, SNIPPET = KINDS = range(3)
_LONGEST_SNIPPET = 400
_FARTHEST = 4  # standard deviations, so that one odd number cannot decide


def kind_of(page: Page) -> int:
    if page.has_html:
        return HTML
    return TEXT if len(page.text) > _LONGEST_SNIPPET else SNIPPET


@dataclass(frozen=True)
class Vocabulary:
    keys: np.ndarray  # sorted
    idf: np.ndarray

    @classmethod
    def learn(cls, pages: Sequence[PageFeatures], groups: np.ndarray, most: int) -> "Vocabulary":
        """A term counts once a group, so that one large site's template is not taken as common."""
        marked = [
            features.keys.astype(np.int64) << 31 | group
            for features, group in zip(pages, groups.tolist(), strict=True)
        ]
        once = np.sort(np.concatenate(marked))
        once = once[np.diff(once, prepend=-1) > 0]
        never_empty = np.concatenate((once >> 31, [0]))
        keys, counts = np.unique(never_empty, return_counts=True)
        commonest = np.argsort(-counts, kind="stable")[: min(most, max(1, (counts > 1).sum()))]
        kept = np.sort(commonest)
        idf = np.log((groups.max() + 2) / counts[kept]) + 0.5
        return cls(keys[kept].astype(np.uint32), idf.astype(np.float16).astype(np.float32))

    def weigh(self, features: PageFeatures) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the page's known terms, and values that give each zone a length of 1."""
        if self._digest not in features.weighed:
            features.weighed[self._digest] = self._weigh(features)
        return features.weighed[self._digest]

    @cached_property
    def _digest(self) -> int:
        return xxhash.xxh3_64_intdigest(self.keys.tobytes() + self.idf.tobytes())

    @cached_property
    def _table(self) -> KeyTable:
        return KeyTable(self.keys)

    def _weigh(self, features: PageFeatures) -> tuple[np.ndarray, np.ndarray]:
        known, rows = self._table.find(features.keys)
        zones = (features.keys.take(known) >> HASH_BITS).astype(np.intp)
        values = features.counts.take(known) * self.idf.take(rows)
        lengths = np.sqrt(np.bincount(zones, values * values), dtype=np.float32)
        return rows, values / lengths.take(zones)


@dataclass(frozen=True, slots=True)
class Numbers:
    """The page's features and signals, on one scale.

    One that a page lacks counts as average. That is a page which an earlier release stored: a
    model that reads a number which the parser no longer gives is refused when it is opened.
    """

    names: tuple[str, ...]
    of_html: bool  # without HTML the same names mean other things
    typical: np.ndarray
    mean: np.ndarray
    spread: np.ndarray

    @classmethod
    def learn(cls, pages: Sequence[Page]) -> "Numbers":
        of_html = all(page.has_html for page in pages)
        alike = [page for page in pages if page.has_html == of_html]
        names = tuple(sorted({name for page in alike for name in page_numbers(page)}))
        values = np.nan_to_num([_values(page, names) for page in alike])
        typical = np.array([np.median(v[v > 0]) if v.any() else 1 for v in values.T], np.float32)
        values = np.log1p(values / typical)
        return cls(names, of_html, typical, values.mean(axis=0), values.std(axis=0) + 0.05)

    def of(self, page: Page) -> np.ndarray:
        """The numbers, then a column for each kind of input."""
        size = len(self.names)
        columns = np.zeros(size + len(KINDS), np.float32)
        columns[size + kind_of(page)] = 1
        if page.has_html == self.of_html:
            values = np.log1p(_values(page, self.names) / self.typical)
            values = np.minimum((values - self.mean) / self.spread, _FARTHEST)
            np.copyto(columns[:size], values, where=~np.isnan(values))
        return columns


def _values(page: Page, names: tuple[str, ...]) -> np.ndarray:
    given = page_numbers(page)
    return np.abs(np.fromiter(map(given.get, names, repeat(np.nan)), np.float32, len(names)))
