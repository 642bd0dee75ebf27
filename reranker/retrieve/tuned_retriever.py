"""A store's candidates, scored again by the admins' boosts and pins."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from ...indexer.core.document import Card
from ...indexer.core.schemes import GENRE
from ...indexer.core.selection import Filters
from ...indexer.core.tuning import Setting, Tuning
from ...indexer.core.urls import address_of
from ...indexer.relabel.patterns import Pattern, UrlParts, parse_pattern, url_parts
from ...indexer.stores.protocol import Candidate
from ...indexer.text.filters import is_under_label
from ..query.interpretation import Interpretation
from ..query.options import SearchOptions
from ..rank.signals import signals_of, with_signals
from .retriever import Batch, Retriever

_RAISED_POOL = 50
_PIN_STEP = 0.001  # of the best score, between one pinned page and the next


@dataclass(frozen=True, slots=True)
class _Boost:
    subject: str
    factor: float
    label: tuple[str, str] | None
    pattern: Pattern | None

    @property
    def needs_card(self) -> bool:
        return not (self.label and self.label[0] == GENRE)

    @property
    def filters(self) -> Filters | None:
        """What finds its pages, and perhaps others. No filter finds a path on any host."""
        if self.label:
            return Filters(labels={self.label[0]: (self.label[1],)})
        if self.pattern and self.pattern.host:
            folder = self.pattern.pieces[0].partition("?")[0].rpartition("/")[0]
            return Filters(sites=(address_of(f"http://{folder}"),))
        return None

    def covers(self, candidate: Candidate, card: Card | None, address: UrlParts | None) -> bool:
        if not self.label:
            return bool(self.pattern and address and self.pattern.covers(address))
        facet, label = self.label
        if facet == GENRE:
            return candidate.genre == label
        own = card and card.labels.get(facet)
        return bool(own and is_under_label(own.value, label))


class TunedRetriever(Retriever):
    """Where the pool does not hold every match, it asks for those that the tuning may raise."""

    def __init__(self, plain: Retriever, query: Interpretation, options: SearchOptions) -> None:
        self._plain = plain
        by_score = query.has_words and options.sort == "relevance"
        self._boosts = _boosts(options.tuning) if by_score else ()
        self._pinned = query.selection.pinned
        pool = plain.matches.candidates
        known = {one.id: one for one in (*pool, *plain.beside)}
        if not plain.complete and (batches := self._beyond_the_pool()):
            known |= {one.id: one for batch in plain.fetch(batches) for one in batch} | known
        boosted = self._boosted(list(known.values()))
        self._best = max((one.score for one in boosted), default=0.0) or 1.0
        scored = list(map(self._lifted, boosted))
        self.matches = replace(plain.matches, candidates=scored[: len(pool)])
        self.beside = scored[len(pool) :]

    def fetch(self, batches: Sequence[Batch]) -> list[Sequence[Candidate]]:
        return [list(map(self._lifted, self._boosted(got))) for got in self._plain.fetch(batches)]

    def cards(self, ids: Sequence[str]) -> Mapping[str, Card]:
        return self._plain.cards(ids)

    def _beyond_the_pool(self) -> list[Batch]:
        filtered = [(boost.factor, boost.filters) for boost in self._boosts if boost.filters]
        batches = [Batch(_RAISED_POOL, filters) for factor, filters in filtered if factor > 1]
        if buried := tuple(filters for factor, filters in filtered if factor < 1):
            batches.append(Batch(self.pool_size, exclusions=buried))
        if any(not boost.filters for boost in self._boosts):
            batches.append(Batch(4 * self.pool_size))
        if self._pinned:
            batches.append(Batch(len(self._pinned), Filters(ids=self._pinned)))
        return batches

    def _boosted(self, candidates: Sequence[Candidate]) -> Sequence[Candidate]:
        if not self._boosts:
            return candidates
        needs_cards = any(boost.needs_card for boost in self._boosts)
        cards = self._plain.cards([one.id for one in candidates]) if needs_cards else {}
        return [self._with_boosts(one, cards.get(one.id)) for one in candidates]

    def _with_boosts(self, one: Candidate, card: Card | None) -> Candidate:
        address = url_parts(card.url) if card else None
        boosts = tuple((b.subject, b.factor) for b in self._boosts if b.covers(one, card, address))
        return with_signals(one, replace(signals_of(one), boosts=boosts)) if boosts else one

    def _lifted(self, one: Candidate) -> Candidate:
        """With the best score, a pinned page stands for its copies and leads its group."""
        if one.id not in self._pinned:
            return one
        wanted = self._best * (1 + _PIN_STEP * (len(self._pinned) - self._pinned.index(one.id)))
        return with_signals(one, replace(signals_of(one), pin_lift=wanted - one.score))


@lru_cache(maxsize=8)
def _boosts(tuning: Tuning) -> tuple[_Boost, ...]:
    return tuple(map(_boost, tuning.of("boost")))


def _boost(setting: Setting) -> _Boost:
    pattern = None if setting.label else parse_pattern(setting.subject)
    return _Boost(setting.subject, float(setting.value or 1), setting.label, pattern)
