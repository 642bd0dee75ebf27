"""Why a hit stands where it does, in words."""

from ...indexer.core.schemes import GENRE
from ..query.interpretation import Interpretation
from ..query.options import SearchOptions
from ..rank.ordering import ERROR, Slot


def explain(slot: Slot, query: Interpretation, options: SearchOptions) -> tuple[str, ...]:
    if not options.explain:
        return ()
    one = slot.candidate
    if options.sort == "date":
        lines = [f"newest first: published {one.published or 'on an unknown day'}"]
    else:
        lines = [f"relevance {one.score:.3g}", *_factors(slot, query)]
        if one.genre == ERROR:
            lines.append("after all other pages, as an error page")
    if options.view == "groups" and options.group_by == GENRE and one.genre == query.intent:
        lines.append(f"its group is first, as {_asker(query)} asks for {one.genre}")
    if slot.duplicates:
        lines.append(f"stands for {slot.duplicates:,} more with nearly the same text")
    return tuple(lines)


def _factors(slot: Slot, query: Interpretation) -> list[str]:
    one = slot.candidate
    if slot.runner_up:
        chance = f"the model's second choice, {slot.runner_up:.0%} likely"
    else:
        chance = f"label {one.confidence:.0%} sure"
    reasons = (
        (slot.lift, f"{_asker(query)} asks for {query.intent} ({chance})"),
        (slot.doubt, f"its label {one.genre} is {one.confidence:.0%} sure"),
        (slot.crowding, f"{one.host} has better hits"),
        (slot.repetition, f"other {one.genre} hits stand above it"),
    )
    lines = [f"× {factor:.3g}, as {reason}" for factor, reason in reasons if round(factor, 2) != 1]
    return [*lines, f"= {slot.adjusted_score:.3g}"] if lines else []


def _asker(query: Interpretation) -> str:
    return f"'{' … '.join(query.cues)}'" if query.cues else "the intent option"
