"""What every model of the default method sees in a page, worked out once for all facets."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...core.page import MAIN, MENUS, SIDE, TITLE, Page
from ..methods import softmax
from .terms import HASH_BITS, HASH_MASK, ZONES, count_terms
from .word_table import VOTE_STEP, WordTable

# The words of these zones, with these weights, are pooled into a vector, topic leanings and votes,
VECTOR_POOLS = {
    "head": {TITLE: 2, "lead": 0.5, "headings": 0.5, "meta": 1, "breadcrumbs": 1, "url": 1},
    "main": {MAIN: 1},
    "rest": {SIDE: 1, MENUS: 1, "alts": 1},
}
# and those of these into counts of cue words.
CUE_POOLS = {
    "title": {TITLE: 1},
    "URL or breadcrumbs": {"url": 1, "breadcrumbs": 1},
    "headings or opening": {"headings": 1, "lead": 1, "meta": 1, "controls": 1},
    "main text": {MAIN: 1},
    "side text": {SIDE: 1},
    "class names": {"names": 1},
}

_POOLS = np.array(
    [[pool.get(zone, 0) for zone in ZONES] for pool in (VECTOR_POOLS | CUE_POOLS).values()],
    np.float32,
)
_FIRST_UNPOOLED = np.uint32((np.flatnonzero(_POOLS.any(axis=0))[-1] + 1) << HASH_BITS)


@dataclass(frozen=True, slots=True)
class PageFeatures:
    keys: np.ndarray  # of the terms, sorted
    counts: np.ndarray  # 1 + log(count) of each
    meaning: np.ndarray  # as `meaning_blocks` lays it out
    # By vocabulary, since models that were trained on the same pages have the same one.
    weighed: dict[int, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)


class PageBatch(tuple[Page, ...]):
    """Pages with what has been worked out of them. Models that get one batch share that work."""

    @classmethod
    def of(cls, pages: Sequence[Page]) -> "PageBatch":
        return pages if isinstance(pages, cls) else cls(pages)

    @cached_property
    def terms(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """Each page's keys and counts."""
        return list(map(count_terms, self))

    def features(self, table: WordTable) -> list[PageFeatures]:
        if table.digest not in self._features:
            self._features[table.digest] = [
                PageFeatures(keys, counts, _meaning(table, keys, counts))
                for keys, counts in self.terms
            ]
        return self._features[table.digest]

    @cached_property
    def _features(self) -> dict[str, list[PageFeatures]]:
        return {}


def meaning_blocks(table: WordTable) -> dict[str, int]:
    """The name and size of each stretch of `PageFeatures.meaning`."""
    return {
        **{f"vector:{pool}": table.dimensions for pool in VECTOR_POOLS},
        **{f"topics:{pool}": len(table.topic_names) for pool in VECTOR_POOLS},
        **{f"votes:{pool}": len(table.topic_names) for pool in VECTOR_POOLS},
        **{f"cues:{pool}": len(table.cue_names) for pool in CUE_POOLS},
    }


def pooled_words(
    table: WordTable, keys: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The keys that the word table knows, their rows there, and their weight in each pool."""
    keys = keys[: keys.searchsorted(_FIRST_UNPOOLED)]
    known, rows = table.words.find(keys & HASH_MASK)
    keys = keys.take(known)
    return keys, rows, _POOLS.take(keys >> HASH_BITS, axis=1) * counts.take(known)


def _meaning(table: WordTable, keys: np.ndarray, counts: np.ndarray) -> np.ndarray:
    _, rows, weights = pooled_words(table, keys, counts)
    weights[: len(VECTOR_POOLS)] *= table.idf.take(rows)
    weights = _unit(weights)
    by_idf, plain = weights[: len(VECTOR_POOLS)], weights[len(VECTOR_POOLS) :]
    vectors = (by_idf * table.lengths.take(rows)) @ table.vectors(rows)
    topics = by_idf @ _floats(table.topics, rows) / 255
    votes = softmax(by_idf @ _floats(table.votes, rows) * VOTE_STEP)
    cued = np.flatnonzero(table.is_cue.take(rows))
    cues = plain.take(cued, axis=1) @ table.cue_lists(rows.take(cued))
    # Square roots, because the first cue word says more than the fifth.
    parts = _unit(vectors), np.sqrt(topics), np.sqrt(votes), np.sqrt(cues)
    return np.concatenate(parts, axis=None)


def _floats(array: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return array.take(rows, axis=0).astype(np.float32)


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.sqrt(np.vecdot(rows, rows) + 1e-9)[:, None]
