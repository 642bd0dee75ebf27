"""What a page's meaning adds to its score: the nearness of its vectors, and a cross-encoder's say.

Both only add, so a page that neither has looked at keeps its score and its place below them.
`benchmarks.semantic` measures the weights.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...indexer.stores.protocol import Candidate, Neighbour
from ..query.interpretation import Interpretation
from .signals import signals_of, with_signals

NEIGHBOURS = 100
MOST_BY_MEANING = 20
# Cosines, as shares of the encoder's cosine for a good match.
FAINT = 0.25  # a page that is further gains nothing
NEAR = 0.5  # a page that is further is no match by meaning alone
LEAST_RANGE = 0.3  # where all are about as near, none gains much
NEARLY_BEST = 0.65  # of the nearest page's cosine, which a match by meaning alone must have too

# What the nearest page gains, as a share of the best score by words.
WEIGHT = 0.3
RELAXED_WEIGHT = 1.0  # no page has all the words, so they say less
SOME_WORDS = 0.75  # a page with too few words to match keeps so much of its score for those it has

ANSWER_WEIGHT = 3.0  # what the cross-encoder's choice gains, as a share of the best score
TEMPERATURE = 4.0  # so many log-odds lower, a page gains 1/e as much


def near_enough(neighbours: Sequence[Neighbour], good_cosine: float) -> list[str]:
    """The ids of those that match whatever words they have. `neighbours` are nearest first."""
    least = max(NEAR * good_cosine, NEARLY_BEST * neighbours[0].cosine)
    return [one.id for one in neighbours[:MOST_BY_MEANING] if one.cosine >= least]


def with_meaning(
    by_words: Sequence[Candidate],
    by_meaning: Sequence[Candidate],
    neighbours: Sequence[Neighbour],
    good_cosine: float,
    query: Interpretation,
) -> dict[str, Candidate]:
    """By id, the neighbours with their new scores. `by_meaning` come scored by their few words."""
    found = {one.id: one for one in by_words}
    for one in by_meaning:
        found[one.id] = _with(one, text_score=SOME_WORDS * one.score, by_meaning_alone=True)
    best = max((one.score for one in found.values()), default=0.0) or 1.0
    furthest = neighbours[-1].cosine if len(neighbours) >= NEIGHBOURS else FAINT * good_cosine
    reach = max(neighbours[0].cosine - furthest, LEAST_RANGE * good_cosine)
    most = best * (RELAXED_WEIGHT if query.relaxed or not by_words else WEIGHT)
    return {
        one.id: _with(one, cosine=near.cosine, for_meaning=most * (near.cosine - furthest) / reach)
        for near in neighbours
        if (one := found.get(near.id))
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


def _with(candidate: Candidate, **changes: Any) -> Candidate:
    return with_signals(candidate, replace(signals_of(candidate), **changes))
