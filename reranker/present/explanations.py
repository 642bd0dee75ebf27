"""Why a hit stands where it does, in words."""

from decimal import Decimal

from ...indexer.core.schemes import GENRE
from ..query.interpretation import Interpretation
from ..query.options import SearchOptions
from ..rank.ordering import Slot, is_error
from ..rank.signals import Signals, signals_of


def explain(slot: Slot, query: Interpretation, options: SearchOptions) -> tuple[str, ...]:
    if not options.explain:
        return ()
    one = slot.candidate
    if options.sort == "date":
        lines = [f"newest first: published {one.published or 'on an unknown day'}"]
    else:
        lines = [*_relevance(signals_of(one), query), *_factors(slot, query)]
        if signals_of(one).by_meaning_alone:
            lines.append("matches by meaning alone, as it has too few of the words")
        if is_error(one):
            lines.append("after all other pages, as an error page")
    if one.id in query.selection.pinned:
        lines.append("before other hits, as an admin has pinned it for this query")
    lines += [f"searched with the synonyms {line}" for line in query.synonyms]
    if options.view == "groups" and options.group_by == GENRE and one.genre == query.intent:
        lines.append(f"its group is first, as {_asker(query)} asks for {one.genre}")
    if options.view == "blend" and query.intent and signals_of(one).leads:
        lines.append("before other hits, as it is what the whole query asks for")
    if slot.translated:
        lines.append(f"in the place of its best translation, as {one.lang} is the language wanted")
    translations = sum(
        bool(one.translations) and one.translations == c.translations for c in slot.copies
    )
    if translations:
        lines.append(f"stands for {translations:,} more in other languages")
    if copies := slot.duplicates - translations:
        lines.append(f"stands for {copies:,} more with nearly the same text")
    return tuple(lines)


def _relevance(signals: Signals, query: Interpretation) -> list[str]:
    cue = f"'{' … '.join(query.cues)}'" if query.cues else "the cue"
    how = "is just what was asked for" if signals.called else "holds every word"
    cosine = f" (cosine {signals.cosine:.2f})" if signals.cosine else ""
    steps = (
        ("+", signals.name_score, "for the words in its title and in the links to it"),
        ("×", signals.name_factor, f"as its title or a link to it {how}"),
        ("×", signals.link_factor, f"as {signals.inlinks:,} or more pages link to it"),
        ("×", signals.depth_factor, "as a page of that name has a shorter address"),
        ("×", signals.whole_factor, f"as it holds {cue} too"),
        ("+", signals.head_start, f"to stand above the pages without {cue}"),
        ("+", signals.for_meaning, f"for its meaning{cosine}"),
        ("+", signals.for_answer, f"from the cross-encoder (log-odds {signals.log_odds or 0:.1f})"),
        *(("×", factor, f"as an admin has set for {what}") for what, factor in signals.boosts),
        ("+", signals.pin_lift or 0.0, "for its pin"),
    )
    lines = [f"{sign} {_rounded(by)}, {why}" for sign, by, why in steps if by != (sign == "×")]
    if lines:
        worked_out = "; ".join([f"{_rounded(signals.text_score)} for its text", *lines])
        return [f"relevance {_rounded(signals.score)}: {worked_out}"]
    return [f"relevance {_rounded(signals.score)}"]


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
    lines = [
        f"× {_rounded(factor)}, as {reason}" for factor, reason in reasons if round(factor, 2) != 1
    ]
    return [*lines, f"= {_rounded(slot.adjusted_score)}"] if lines else []


def _asker(query: Interpretation) -> str:
    return f"'{' … '.join(query.cues)}'" if query.cues else "the intent option"


def _rounded(number: float) -> str:
    """To three significant digits, with no exponent."""
    return f"{Decimal(f'{number:.3g}'):,f}"
