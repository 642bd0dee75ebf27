"""The default method's columns in words that a person can read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from ...core.page import MAIN, MENUS, SIDE, TITLE, Page
from .columns import KINDS
from .features import CUE_POOLS, VECTOR_POOLS, PageFeatures, meaning_blocks, pooled_words
from .terms import HASH_BITS, ZONES, term_texts
from .word_table import WordTable

_MOST_REASONS = 40
# Zones with one description are added up: a word in the main text also counts in three others.
_DESCRIPTIONS = {
    **dict.fromkeys((MAIN, SIDE, "lead", "anywhere", "alts", "meta", "headings"), "word '{}'"),
    "ending": "'{}' at the end",
    **dict.fromkeys(("headline", "headline_letters"), "'{}' in the headline"),
    "drawing": "the run of short, long, linked and dated lines",
    "names": "class name '{}'",
    **dict.fromkeys(("url", "url_letters"), "'{}' in the URL"),
    **dict.fromkeys((TITLE, "title_letters"), "'{}' in the title"),
    MENUS: "'{}' in the menus",
    **dict.fromkeys(("breadcrumbs", "section"), "'{}' in the breadcrumbs"),
    "controls": "'{}' on a control",
    "markup": "markup {}",
    "url_shape": "URL shape {}",
    "line_starts": "lines starting '{}'",
    "pairs": "words '{}'",
}

Reason = tuple[str, float]


def term_names(page: Page) -> dict[int, str]:
    return {
        key: _DESCRIPTIONS[ZONES[key >> HASH_BITS]].format(text)
        for key, text in term_texts(page).items()
    }


def strongest(reasons: Iterable[Reason]) -> list[Reason]:
    """Added up by name; those that speak for the label, strongest first."""
    totals: defaultdict[str, float] = defaultdict(float)
    for name, strength in reasons:
        totals[name] += float(strength)
    ranked = sorted(totals.items(), key=lambda reason: -reason[1])
    return [(name, strength) for name, strength in ranked[:_MOST_REASONS] if strength > 0]


def dense_reasons(
    table: WordTable,
    page: Page,
    features: PageFeatures,
    numbers: tuple[str, ...],
    columns: np.ndarray,
    slopes: np.ndarray,
) -> Iterator[Reason]:
    """`slopes` are what each of the centred `columns` adds to the label's score."""
    size = len(features.meaning)
    yield from _word_reasons(table, page, features, slopes[:size])
    values, said = columns[size : -len(KINDS)], (columns * slopes)[size : -len(KINDS)]
    for name, value, strength in zip(numbers, values, said, strict=True):
        yield f"{'high' if value > 0 else 'low'} {name}", strength


def _word_reasons(
    table: WordTable, page: Page, features: PageFeatures, slopes: np.ndarray
) -> Iterator[Reason]:
    """What the pooled columns say, shared among the words that were pooled."""
    keys, rows, weights = pooled_words(table, features.keys, features.counts)
    bounds = np.cumsum(list(meaning_blocks(table).values()))[:-1]
    by_idf = weights[: len(VECTOR_POOLS)] * table.idf[rows]
    cues = table.cue_lists(rows)
    sources = [
        *((pool * table.lengths[rows], table.vectors(rows)) for pool in by_idf),
        *((pool, table.topics[rows]) for pool in by_idf),
        *((pool, table.votes[rows].clip(0)) for pool in by_idf),
        *((pool, cues) for pool in weights[-len(CUE_POOLS) :]),
    ]
    said = np.zeros(len(keys))
    blocks = np.split(features.meaning * slopes, bounds)
    for (pool, entries), block in zip(sources, blocks, strict=True):
        parts = pool[:, None].astype(float) * entries
        sums = parts.sum(axis=0)
        said += parts @ np.divide(block, sums, out=np.zeros_like(sums), where=sums != 0)
    names = term_names(page)
    return zip(map(names.__getitem__, keys.tolist()), said.tolist(), strict=True)
