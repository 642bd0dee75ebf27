"""What a page's meaning adds to its score: the nearness of its vectors, and a cross-encoder's say.

Both only add, so a page that neither has looked at keeps its score and its place below them.
`benchmarks.semantic` measures the weights.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...indexer.semantic.index_encoder import IndexEncoder
from ...indexer.stores.protocol import Candidate, Neighbour
from ..query.interpretation import Interpretation
from .signals import signals_of, with_signals

NEIGHBOURS = 100
MOST_BY_MEANING = 10
# Cosines, as shares of the encoder's range from a chance match to a good one.
FAINT = 0.2  # a page that is further gains nothing
NEAR = 0.45  # a page that is further is no match by meaning alone
LEAST_RANGE = 0.3  # where all are about as near, none gains much
NEARLY_BEST = 0.6  # of the nearest page's cosine, which a match by meaning alone must have too

# What the nearest page gains, as a share of the best score by words.
WEIGHT = 0.3
RELAXED_WEIGHT = 1.0  # no page has all the words, so they say less
SOME_WORDS = 0.75  # a page with too few words to match keeps so much of its score for those it has

ANSWER_WEIGHT = 3.0  # what the cross-encoder's choice gains, as a share of the best score
TEMPERATURE = 4.0  # so many log-odds lower, a page gains 1/e as much


def near_enough(neighbours: Sequence[Neighbour], encoder: IndexEncoder) -> list[str]:
    """The ids of those that match whatever words they have. `neighbours` are nearest first."""
    chance = encoder.chance_cosine
    least = max(encoder.cosine_at(NEAR), chance + NEARLY_BEST * (neighbours[0].cosine - chance))
    return [one.id for one in neighbours[:MOST_BY_MEANING] if one.cosine >= least]


def with_meaning(
    by_words: Sequence[Candidate],
    by_meaning: Sequence[Candidate],
    neighbours: Sequence[Neighbour],
    encoder: IndexEncoder,
    query: Interpretation,
) -> dict[str, Candidate]:
    """By id, the neighbours with their new scores. `by_meaning` come scored by their few words."""
    found = {one.id: one for one in by_words}
    for one in by_meaning:
        found[one.id] = _with(one, text_score=SOME_WORDS * one.score, by_meaning_alone=True)
    best = max((one.score for one in found.values()), default=0.0) or 1.0
    furthest = neighbours[-1].cosine if len(neighbours) >= NEIGHBOURS else encoder.cosine_at(FAINT)
    reach = max(
        neighbours[0].cosine - furthest, encoder.cosine_at(LEAST_RANGE) - encoder.chance_cosine
    )
    most = best * (RELAXED_WEIGHT if query.relaxed or not by_words else WEIGHT)
    cosines = {one.id: one.cosine for one in neighbours}
    return {
        id: _with(one, cosine=cosines.get(id, 0.0), for_meaning=most * nearness)
        for id, one in found.items()
        if (nearness := _share(one, (cosines.get(id, furthest) - furthest) / reach))
        or signals_of(one).by_meaning_alone
    }


def with_judgements(
    best: Sequence[Candidate], log_odds: Mapping[str, float], query: Interpretation
) -> dict[str, Candidate]:
    """By id, those of the best that the cross-encoder has read, with their new scores."""
    most = ANSWER_WEIGHT * (max((one.score for one in best), default=0.0) or 1.0)
    surest = max(log_odds.values(), default=0.0)
    return {
        one.id: _with(one, log_odds=odds, for_answer=most * math.exp((odds - surest) / TEMPERATURE))
        for one in best
        if (odds := log_odds.get(one.id)) is not None
    }


def _share(candidate: Candidate, earned: float) -> float:
    """Neither model knows a site, so a page called just what was asked for gains in full."""
    return 1.0 if signals_of(candidate).leads else earned


def _with(candidate: Candidate, **changes: Any) -> Candidate:
    return with_signals(candidate, replace(signals_of(candidate), **changes))
