"""Any retriever's candidates, the best of them scored again by a cross-encoder."""

import time
from collections.abc import Callable, Sequence
from heapq import nlargest
from itertools import islice
from typing import Literal

from ...indexer.semantic.loading import load_cross_encoder
from ...indexer.semantic.passages import passages, titled
from ...indexer.stores.protocol import Candidate
from ..query.interpretation import Interpretation
from ..query.options import SearchOptions
from ..query.passage_choice import PageText, best_passages
from ..rank.meaning import page_log_odds, with_judgements
from ..rank.ordering import is_error
from ..rank.signals import Signals, signals_of
from .retriever import RescoredRetriever, Retriever

Outcome = Literal["applied", "timed_out"]

_LONGEST_TITLE = 150  # characters; more would crowd the passage out
_LONGEST_QUERY = 300
_PLACES_A_NEAREST = 6  # one place in so many is kept for the pages whose vectors are nearest


class NeuralRetriever(RescoredRetriever):
    """If the time runs out, every candidate stays as it was."""

    def __init__(
        self,
        first: Retriever,
        query: Interpretation,
        options: SearchOptions,
        names_of: Callable[[Candidate], Signals],
    ) -> None:
        model = load_cross_encoder(options.cross_encoder)
        deadline = time.monotonic() + options.neural_budget
        best = _best([*first.matches.candidates, *first.beside], options.neural_depth)
        pages = first.texts([one.id for one in best])
        readings = {id: own for id, page in pages.items() if (own := _readings(page, query))}
        texts = [text for own in readings.values() for text in own]
        scores = model.scores(query.prose[:_LONGEST_QUERY], texts, deadline - time.monotonic())
        self.outcome: Outcome = "timed_out" if scores is None else "applied"
        log_odds = {}
        if scores:
            by_text = dict(zip(texts, scores, strict=True))
            log_odds = {
                id: page_log_odds([by_text[text] for text in own], query)
                for id, own in readings.items()
            }
        super().__init__(first, with_judgements(best, log_odds, query, names_of))


def _best(candidates: Sequence[Candidate], depth: int) -> list[Candidate]:
    """A copy of a better hit takes up no place, since it will be shown with that one."""
    sound = sorted((one for one in candidates if not is_error(one)), key=lambda one: -one.score)
    # Their scores may be low, since common words can outweigh the one that matters.
    with_vectors = (one for one in sound if signals_of(one).cosine)
    nearest = nlargest(depth // _PLACES_A_NEAREST, with_vectors, lambda one: signals_of(one).cosine)
    in_turn = {one.id: one for one in (*sound[:1], *nearest, *sound[: 2 * depth])}
    best: list[Candidate] = []
    distinct: set[int | str] = set()
    for one in islice(in_turn.values(), 2 * depth):
        distinct.add(one.signature or one.id)
        if len(distinct) > depth:
            break
        best.append(one)
    return best


def _readings(page: PageText, query: Interpretation) -> list[str]:
    """The answer may be anywhere, but only the opening tells a page's subject from an aside."""
    parts = [*(best_passages(page, query, 1) or [""]), *islice(passages(page.text), 1)]
    titled_parts = (titled(page.title[:_LONGEST_TITLE], part) for part in dict.fromkeys(parts))
    return list(filter(None, titled_parts))
