"""What ranking asks of a source of candidates: our store, given hits or an upstream cluster."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ...indexer.core.document import Card
from ...indexer.core.schemes import GENRE
from ...indexer.core.selection import Filters
from ...indexer.stores.protocol import Candidate, Matches
from ..query.passage_choice import PageText

POOL = 200
RANK_HALF_LIFE = 20  # without scores, the hit so far down counts as half as good as the first


@dataclass(frozen=True, slots=True)
class Batch:
    """The best `size` of a query's matches that pass `filters` and none of `exclusions`."""

    size: int
    filters: Filters | None = None
    exclusions: tuple[Filters, ...] = ()


class Retriever:
    """The matches of one query. A source that gives them all at once needs only `matches`."""

    matches: Matches  # the pool, which is the first candidates, and the counts of all
    beside: Sequence[Candidate] = ()  # from beyond the pool, to be ranked with it
    pool_size = POOL
    group_step = POOL  # how deep a group is first fetched for its later pages
    windowed = False  # a list is ranked no deeper than the pool
    presorted = False  # the caller chose the order, and it must stay

    @property
    def complete(self) -> bool:
        return len(self.matches.candidates) >= self.matches.total

    def fetch(self, batches: Sequence[Batch]) -> list[Sequence[Candidate]]:
        """The candidates of each batch, in one round trip."""
        return [() for _ in batches]

    def cards(self, ids: Sequence[str]) -> Mapping[str, Card]:
        """By candidate id, what the models said, where the source keeps that."""
        return {}

    def runners_up(self, ids: Sequence[str]) -> Mapping[str, tuple[str, float]]:
        """By candidate id, the model's second choice of genre and its chance."""
        return {
            id: (said.runner_up, said.runner_up_confidence)
            for id, card in self.cards(ids).items()
            if (said := card.predictions.get(GENRE))
        }

    def title(self, id: str) -> str:
        """Where the source has it at hand, and gives no other sign of what a page is called."""
        return ""

    def texts(self, ids: Sequence[str]) -> Mapping[str, PageText]:
        """By candidate id, less any that was deleted since it matched."""
        return {}


class RescoredRetriever(Retriever):
    """Another's matches, some of them with new scores. `rescored` are by id."""

    def __init__(self, first: Retriever, rescored: Mapping[str, Candidate]) -> None:
        self._first, self._rescored = first, rescored
        self.pool_size, self.group_step = first.pool_size, first.group_step
        self.windowed = first.windowed
        self.matches = replace(first.matches, candidates=self._scored(first.matches.candidates))
        self.beside = self._scored(first.beside)

    @property
    def complete(self) -> bool:
        return self._first.complete

    def fetch(self, batches: Sequence[Batch]) -> list[Sequence[Candidate]]:
        return list(map(self._scored, self._first.fetch(batches)))

    def cards(self, ids: Sequence[str]) -> Mapping[str, Card]:
        return self._first.cards(ids)

    def runners_up(self, ids: Sequence[str]) -> Mapping[str, tuple[str, float]]:
        return self._first.runners_up(ids)

    def title(self, id: str) -> str:
        return self._first.title(id)

    def texts(self, ids: Sequence[str]) -> Mapping[str, PageText]:
        return self._first.texts(ids)

    def _scored(self, candidates: Sequence[Candidate]) -> Sequence[Candidate]:
        return [self._rescored.get(one.id, one) for one in candidates]


def usable_scores(given: Sequence[float | None]) -> list[float]:
    """An engine's scores, unless some are missing or not positive: then only its order tells."""
    scores = [score for score in given if score is not None and score > 0]
    return scores if len(scores) == len(given) else list(map(score_at, range(len(given))))


def score_at(rank: int) -> float:
    return RANK_HALF_LIFE / (RANK_HALF_LIFE + rank)
