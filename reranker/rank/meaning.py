"""What a page's meaning adds to its score: the nearness of its vectors, and a cross-encoder's say.

Both only add, so a page that neither has looked at keeps its score and its place below them.
Neither knows the site, so a page that is called just what was asked for gains from both in full.
`benchmarks.semantic` measures the weights.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...indexer.semantic.index_encoder import IndexEncoder
from ...indexer.stores.protocol import Candidate, Neighbour
from ..query.interpretation import Interpretation
from .signals import Signals, signals_of, with_signals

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
RELATED_WEIGHT = 8.0  # without vectors, of a nearness by the word table, which varies by about 0.2

# What one more in the cross-encoder's log-odds gains, as a share of the best score.
ANSWER_WEIGHT = 0.15
SURE = 1.0  # for a question, log-odds above even count so much more
ASIDE = 1.5  # the most log-odds that an answer loses if its page opens on another subject
NAMED_SHARE = 0.3  # of that weight, where the best page is named by the query
USUAL_WORDS = 5  # the weight falls for a longer query, whose words alone rank well
COSINE_ODDS = 14.0  # the cross-encoder favours the query's own words, and the vectors offset that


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
    cosines, fused = {one.id: one.cosine for one in neighbours}, {}
    for id, one in found.items():
        if (leads := signals_of(one).leads) or id in cosines:
            nearness = 1.0 if leads else (cosines[id] - furthest) / reach
            fused[id] = _with(one, cosine=cosines.get(id, 0.0), for_meaning=most * nearness)
    return fused


def with_related_words(
    best: Sequence[Candidate], nearness: Mapping[str, float]
) -> dict[str, Candidate]:
    """By id, those of the best that the word table has read, with their new scores."""
    weight, furthest = RELATED_WEIGHT * best[0].score, min(nearness.values(), default=0.0)
    return {
        one.id: _with(one, for_meaning=weight * (nearness[one.id] - furthest))
        for one in best
        if one.id in nearness
    }


def page_log_odds(readings: Sequence[float], query: Interpretation) -> float:
    """From those of its best passage and, if that is another, its opening."""
    mean = sum(readings) / len(readings)
    return max(mean, readings[0] - ASIDE) if query.loose else mean


def with_judgements(
    best: Sequence[Candidate],
    log_odds: Mapping[str, float],
    query: Interpretation,
    names_of: Callable[[Candidate], Signals],
) -> dict[str, Candidate]:
    """By id, those of the best that the cross-encoder has read, with their new scores."""
    if not (read := [one for one in best if one.id in log_odds]):
        return {}
    words = sum(term.weight == 1 for term in query.selection.terms)
    weight = ANSWER_WEIGHT * (best[0].score or 1.0) * USUAL_WORDS / max(words, USUAL_WORDS)
    weight *= NAMED_SHARE if signals_of(best[0]).named else 1.0
    cosines = [signals_of(one).cosine for one in read]
    faintest = min(filter(None, cosines), default=0.0)
    verdicts = [
        _verdict(log_odds[one.id], cosine or faintest, query)
        for one, cosine in zip(read, cosines, strict=True)
    ]
    lowest, highest = min(verdicts), max(verdicts)
    return {
        one.id: _with(
            one,
            log_odds=log_odds[one.id],
            for_answer=weight * ((highest if names_of(one).leads else verdict) - lowest),
        )
        for one, verdict in zip(read, verdicts, strict=True)
    }


def _verdict(log_odds: float, cosine: float, query: Interpretation) -> float:
    return log_odds + (SURE * max(log_odds, 0.0) if query.loose else COSINE_ODDS * cosine)


def _with(candidate: Candidate, **changes: Any) -> Candidate:
    return with_signals(candidate, replace(signals_of(candidate), **changes))
