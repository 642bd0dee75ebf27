"""Why a hit stands where it does, in words."""

from ...indexer.core.schemes import GENRE
from ..query.interpretation import Interpretation
from ..query.options import SearchOptions
from ..rank.ordering import ERROR, Slot


def explain(slot: Slot, reading: Interpretation, options: SearchOptions) -> tuple[str, ...]:
    if not options.explain:
        return ()
    one = slot.candidate
    if options.sort == "date":
        lines = [f"newest first: published {one.published or 'on an unknown day'}"]
    else:
        lines = [f"relevance {one.score:.3g}", *_factors(slot, reading)]
        if one.genre == ERROR:
            lines.append("after all other pages, as an error page")
    if options.view == "groups" and options.group_by == GENRE and one.genre == reading.intent:
        lines.append(f"its group is first, as {_asker(reading)} asks for {one.genre}")
    if slot.duplicates:
        lines.append(f"stands for {slot.duplicates:,} more with nearly the same text")
    return tuple(lines)


def _factors(slot: Slot, reading: Interpretation) -> list[str]:
    one = slot.candidate
    if slot.runner_up:
        chance = f"the model's second choice, {slot.runner_up:.0%} likely"
    else:
        chance = f"label {one.confidence:.0%} sure"
    reasons = (
        (slot.lift, f"{_asker(reading)} asks for {reading.intent} ({chance})"),
        (slot.doubt, f"its label {one.genre} is {one.confidence:.0%} sure"),
        (slot.crowding, f"{one.host} has better hits"),
        (slot.repetition, f"other {one.genre} hits stand above it"),
    )
    lines = [f"× {factor:.3g}, as {reason}" for factor, reason in reasons if round(factor, 2) != 1]
    return [*lines, f"= {slot.worth:.3g}"] if lines else []


def _asker(reading: Interpretation) -> str:
    return f"'{' … '.join(reading.cues)}'" if reading.cues else "the intent option"
