"""What counts beside a page's text: its names, its place in its site, and holding a cue.

A page's names are its title without the site's name, and the texts of the links to it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter

from ...indexer.core.selection import Term
from ...indexer.stores.page_names import name_key
from ...indexer.stores.protocol import Candidate
from ...indexer.text.analyzer import units
from ..query.interpretation import Interpretation

NAME_NUMBERS = ("title_key", "anchor_key", "inlinks", "url_depth")

NAME_WEIGHT = 0.5  # of the score of its names alone, added to the page's
NAMED = 1.5  # its names hold every word
CALLED = 1.5  # one of them is the query, no more and no less
INLINK_POWER = 0.1  # 100 links to it give a factor of 1.6
PROMINENT = 8  # links to a page, which make it a section or the like
STEP_KEPT = 0.9  # for each step that its address has more than the shortest among those named
MOST_STEPS = 3
WHOLE = 1.5  # it holds the cue as well as the other words

_own_fields = attrgetter(*(one.name for one in fields(Candidate)))


@dataclass(slots=True)  # not frozen, for the same reason as Candidate
class Signals:
    text_score: float
    name_score: float = 0.0
    named: bool = False
    called: bool = False
    # These two count only for a page that is named, or a front page would answer every query.
    inlinks: int = 0
    steps: int = 0
    whole: bool = False
    named_in_whole: bool = False  # its names hold the cue too
    head_start: float = 0.0  # what puts it above all pages that lack a narrow cue
    by_meaning_alone: bool = False  # it has too few of the words to match by them
    cosine: float = 0.0  # between the query and its nearest passage, if it is among the nearest
    for_meaning: float = 0.0
    log_odds: float | None = None  # the cross-encoder's, that it answers the query
    for_answer: float = 0.0
    boosts: tuple[tuple[str, float], ...] = ()  # the admins': what is boosted, and by how much
    pin_lift: float | None = None  # if it is pinned, what puts it above all other pages

    @property
    def leads(self) -> bool:
        """It is what the whole query asks for, whatever its genre."""
        return self.called or self.head_start > 0

    @property
    def holds_the_query(self) -> bool:
        return self.leads or self.named_in_whole

    @property
    def name_factor(self) -> float:
        return (NAMED if self.named else 1.0) * (CALLED if self.called else 1.0)

    @property
    def link_factor(self) -> float:
        return (1 + self.inlinks) ** INLINK_POWER

    @property
    def depth_factor(self) -> float:
        return STEP_KEPT ** min(self.steps, MOST_STEPS)

    @property
    def whole_factor(self) -> float:
        return WHOLE if self.whole else 1.0

    @property
    def score(self) -> float:
        factors = self.name_factor * self.link_factor * self.depth_factor * self.whole_factor
        score = (self.text_score + self.name_score) * factors + self.head_start
        score += self.for_meaning + self.for_answer
        for _, factor in self.boosts:
            score *= factor
        return score + (self.pin_lift or 0.0)


@dataclass(slots=True)
class FavouredCandidate(Candidate):
    """One whose score is that of its signals."""

    signals: Signals = field(kw_only=True)


def signals_of(candidate: Candidate) -> Signals:
    if isinstance(candidate, FavouredCandidate):
        return candidate.signals
    return Signals(candidate.score)


def leads(candidate: Candidate) -> bool:
    return isinstance(candidate, FavouredCandidate) and candidate.signals.leads


def with_signals(candidate: Candidate, signals: Signals) -> FavouredCandidate:
    favoured = FavouredCandidate(*_own_fields(candidate), signals=signals)
    favoured.score = signals.score
    return favoured


def title_signals(title: str, query: Interpretation) -> Signals:
    """What the analysed title of another engine's hit says. It changes no score."""
    characters = f" {units(title)} "

    def holds(terms: Sequence[Term]) -> bool:
        return all(f" {units(' '.join(term.words))} " in characters for term in terms)

    named = holds((*query.selection.required, *query.selection.terms))
    called = name_key(title) == name_key(query.words)
    in_whole = named and bool(query.cue_terms) and holds(query.cue_terms)
    return Signals(0.0, named=named, called=called, named_in_whole=in_whole)


def favour(
    query: Interpretation,
    pool: Sequence[Candidate],
    by_name: Sequence[Candidate],
    whole: Sequence[Candidate] = (),
    named_in_whole: Sequence[Candidate] = (),
) -> Mapping[str, Candidate]:
    """By id, the matches that their names or the cue speak for, with their new scores.

    `by_name` are scored by their names alone, and `whole` by their text with the cue.
    """
    text_scores = {one.id: one.score for one in (*pool, *whole)}
    lowest = pool[-1].score  # no page beyond the pool has more
    shallowest = min((_number(one, "url_depth") for one in by_name), default=0)
    keys = name_key(query.words), name_key(query.subject or query.words)
    signals = {
        one.id: _name_signals(one, text_scores.get(one.id, lowest), query, keys, shallowest)
        for one in by_name
    }
    in_whole = {one.id for one in named_in_whole}
    holders = in_whole | {one.id for one in whole}
    head_start = 0.0
    if query.narrow_cue:
        scores = text_scores | {id: one.score for id, one in signals.items()}
        head_start = max((at for id, at in scores.items() if id not in holders), default=lowest)
    for id in holders:
        own = signals.get(id) or Signals(text_scores.get(id, lowest))
        signals[id] = replace(own, whole=True, named_in_whole=id in in_whole, head_start=head_start)
    found = (*named_in_whole, *whole, *by_name)
    return {one.id: with_signals(one, signals[one.id]) for one in found}


def _name_signals(
    one: Candidate,
    text_score: float,
    query: Interpretation,
    keys: tuple[float, float],
    shallowest: int,
) -> Signals:
    """`keys` are those of the whole query, and of the query without its cue."""
    name_score, inlinks = NAME_WEIGHT * one.score, _number(one, "inlinks")
    if query.loose:  # a match may lack words, so its names may too, and only their score counts
        return Signals(text_score, name_score)
    if inlinks < PROMINENT:
        # Names match by characters, and only the text's score tells 市长 from 南京市长江大桥.
        name_score = min(name_score, text_score)
    (asked, subject), own = keys, (_number(one, "title_key"), _number(one, "anchor_key"))
    called = asked in own or (subject in own and one.genre == query.intent)
    return Signals(
        text_score, name_score, True, called, inlinks, _number(one, "url_depth") - shallowest
    )


def _number(one: Candidate, name: str) -> int:
    """0 where an index of an older format lacks it."""
    return int(one.numbers.get(name, 0)) if one.numbers else 0
