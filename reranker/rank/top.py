"""The hits that stand above the groups, so that grouping never buries a clear answer."""

from collections.abc import Callable, Sequence
from itertools import islice
from operator import attrgetter

from ...indexer.stores.protocol import Candidate
from ..query.interpretation import Interpretation
from .ordering import Slot, is_error
from .policy import Policy
from .signals import PROMINENT, Signals, signals_of

TOP_SIZE = 3
CLEAR_LEAD = 2.0  # the best score over the fourth


def top_slots(
    slots: Sequence[Slot],
    query: Interpretation,
    policy: Policy,
    names_of: Callable[[Candidate], Signals],
) -> list[Slot]:
    """The best by relevance alone, or none for a broad query."""
    chosen_genre = query.intent and not query.cues
    if policy.keeps_order or chosen_genre or not query.has_words:
        return []
    ranked = sorted(slots, key=attrgetter("candidate.score"), reverse=True)
    best = list(islice((slot for slot in ranked if not is_error(slot.candidate)), TOP_SIZE + 1))
    top = best[:TOP_SIZE]
    if len(best) <= 1 or policy.breadth < 1:
        return top
    if not query.subject and any(_is_understood(slot.candidate, query) for slot in top):
        return top
    if query.subject:  # the cue's group comes next, so only what was asked for in full precedes it
        answered = max((at for at, slot in enumerate(top) if _answers(slot.candidate)), default=-1)
        rest = top[answered + 1 :]
        return top[: answered + 1] + [
            one for one in rest if names_of(one.candidate).holds_the_query
        ]
    first = names_of(best[0].candidate)
    one_word = len(query.selection.terms) + len(query.selection.required) == 1
    if first.called or (first.named and (first.inlinks >= PROMINENT or not one_word)):
        return top
    stands_out = best[0].candidate.score >= CLEAR_LEAD * best[-1].candidate.score
    return top if stands_out else []


def _answers(candidate: Candidate) -> bool:
    """Both models read the whole query, with its cue."""
    signals = signals_of(candidate)
    return signals.by_meaning_alone if signals.log_odds is None else signals.log_odds > 0


def _is_understood(candidate: Candidate, query: Interpretation) -> bool:
    """Its meaning put it there, and in a group it might stand below a chance match of words."""
    signals = signals_of(candidate)
    if signals.log_odds is not None and len(query.selection.terms) > 1:
        return True
    return signals.by_meaning_alone or (query.relaxed and signals.for_meaning > 0)
