"""The three views as pure functions over hits: plain order, the blend, and the order in a group."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

from ...indexer.stores.protocol import Candidate
from .policy import Policy
from .signals import leads

ERROR = "error"
SURE_ERROR = 0.6  # below this confidence, most pages so labelled are only short
HITS_A_HOST = 2  # in a group, before other hosts have their turn
CROWDING = 1e-6  # a hit's score is multiplied by this for each turn that its host has had

_LEAST_KEPT = 1e-3  # so that at full diversity relevance still orders each round
_INTENT_KEPT = 0.6  # the wanted genre gives way at the foot of the page, in case the cue misled
_INTENT_FLOOR = 0.5  # of the best score, lifted with a hit's own, so that a weak one still rises
_RUNNER_UP_TRUST = 0.7  # so that at equal chances the hit that bears the label comes first
_by_score, _by_adjusted_score = attrgetter("score"), attrgetter("adjusted_score")
_genre, _slots_genre = attrgetter("genre"), attrgetter("candidate.genre")


@dataclass(slots=True)
class Slot:
    """A place in the results, and the factors that took its candidate there."""

    candidate: Candidate
    adjusted_score: float = 0.0
    copies: tuple[Candidate, ...] = ()  # the other matches that it stands for
    translated: bool = False  # its candidate stands in for a better match in another language
    lift: float = 1.0
    runner_up: float = 0.0  # its chance of being of the intent's genre, though labelled otherwise
    doubt: float = 1.0
    crowding: float = 1.0
    repetition: float = 1.0

    @property
    def duplicates(self) -> int:
        return len(self.copies)


def is_error(candidate: Candidate) -> bool:
    return candidate.genre == ERROR and candidate.confidence >= SURE_ERROR


def by_relevance(candidates: Sequence[Candidate], policy: Policy) -> list[Candidate]:
    """Best first and error pages last. Ties stay in the engine's order."""
    if policy.keeps_order:
        return list(candidates)
    ranked = sorted(candidates, key=_by_score, reverse=True)
    return sorted(ranked, key=is_error) if ERROR in map(_genre, ranked) else ranked


def spread_hosts(slots: Sequence[Slot], policy: Policy) -> list[Slot]:
    """The order within a group: hosts take turns, so one host alone still fills it."""
    if policy.keeps_order:
        return list(slots)
    kept = CROWDING ** max(policy.breadth, 0.05)  # a precise question's best hits yield less
    turns: dict[str, int] = {}
    for slot in slots:
        if host := slot.candidate.host:
            above = turns[host] = turns.get(host, -1) + 1
            slot.crowding = kept ** (above // HITS_A_HOST)
        slot.adjusted_score = (slot.candidate.score or 1.0) * slot.crowding
    ranked = sorted(slots, key=_by_adjusted_score, reverse=True)
    if ERROR in map(_slots_genre, ranked):
        ranked.sort(key=lambda slot: is_error(slot.candidate))
    return ranked


def blend(slots: Sequence[Slot], policy: Policy) -> list[Slot]:
    """One list in which a hit's score is lowered for each hit of its genre above it.

    No genre's discount depends on another's, so one sort gives what a greedy choice would.
    Without an intent the best hit has no discount, and stays first. With one, the pages that are
    just what was asked for stand above those that only have its genre.
    """
    if policy.keeps_order:
        return list(slots)
    kept = max(1 - policy.diversity, _LEAST_KEPT) ** policy.breadth
    _weigh(slots, policy, crowding=kept**0.5)
    ranked = sorted(slots, key=_by_adjusted_score, reverse=True)
    repeats: dict[str, int] = {}
    for slot in ranked:
        genre = slot.candidate.genre
        above = repeats[genre] = repeats.get(genre, -1) + 1
        slot.repetition = (max(kept, _INTENT_KEPT) if genre == policy.intent else kept) ** above
        slot.adjusted_score *= slot.repetition
    ranked.sort(key=_by_adjusted_score, reverse=True)
    if policy.intent:
        ranked.sort(key=lambda slot: not leads(slot.candidate))
    return ranked


def _weigh(slots: Sequence[Slot], policy: Policy, crowding: float) -> None:
    """Adjusted scores within each genre. A doubtful label may add no new genre to the page."""
    caution = policy.diversity * policy.breadth
    floor = _INTENT_FLOOR * policy.breadth * slots[0].candidate.score if slots else 0.0
    unscored = not any(slot.candidate.score for slot in slots)
    turns: dict[tuple[str, str], int] = {}
    for slot in slots:
        one = slot.candidate
        slot.runner_up = policy.runners_up.get(one.id, 0.0)
        if one.genre == policy.intent or slot.runner_up:
            chance = _RUNNER_UP_TRUST * slot.runner_up or one.confidence
            raised = 1 + floor / one.score if one.score else 1
            slot.lift = 1 + (policy.lift - 1) * chance**2 * raised
        elif slot is not slots[0]:
            slot.doubt = max(one.confidence, _LEAST_KEPT) ** caution
        if one.host:
            turn = turns[one.genre, one.host] = turns.get((one.genre, one.host), 0) + 1
            if turn > HITS_A_HOST:
                slot.crowding = crowding
        score = 1.0 if unscored else one.score
        slot.adjusted_score = score * slot.lift * slot.doubt * slot.crowding


def order_groups(
    groups: Mapping[str, Sequence[Slot]], counts: Mapping[str, int], policy: Policy
) -> list[str]:
    """The wanted genre, then by best hit, then error pages. Size only settles ties."""

    def standing(value: str) -> tuple[bool, bool, float, int, str]:
        members = [slot.candidate for slot in groups[value]]
        sound = [one for one in members if one.genre != ERROR]
        if policy.sort == "date":
            best = max((_day_number(one.published) for one in sound), default=0)
        else:
            best = max((one.score for one in sound), default=0.0)
        return value != policy.intent, not (sound and value), -best, -counts[value], value

    return sorted(groups, key=standing)


def flooding_hosts(slots: Sequence[Slot]) -> tuple[str, ...]:
    """The hosts that hold more than their share of these places."""
    places = Counter(slot.candidate.host for slot in slots)
    return tuple(host for host, count in places.items() if host and count > HITS_A_HOST)


def _day_number(day: str | None) -> int:
    return int(day.replace("-", "")) if day else 0
