"""Scoring searches against judgments, as trec_eval does, and comparing two settings."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from statistics import mean
from typing import Any

from ...indexer.core.errors import InputError
from ...indexer.core.iterators import Progress
from ...indexer.core.urls import id_for
from ...indexer.relabel.affected_pages import cards_of
from ...indexer.stores.protocol import Store
from ..present.results import Results
from ..query.options import SearchOptions, build_options, by_name
from .judgments import JudgedQuery, Judgments

DEPTH = 10

Search = Callable[[str, SearchOptions], Results]


@dataclass(frozen=True, slots=True)
class Scores:
    first: float
    top3: float
    mrr: float
    ndcg: float


@dataclass(frozen=True, slots=True)
class Verdict:
    judged: JudgedQuery
    rank: int | None  # of the first relevant page
    scores: Scores

    def to_json(self) -> dict[str, Any]:
        return {"rank": self.rank, **asdict(self.scores)}


def score(judged: JudgedQuery, ranked: Sequence[str], depth: int = DEPTH) -> Verdict:
    """A page's gain is its grade, and is divided by log2(1 + rank) (Järvelin and Kekäläinen)."""
    grades = {id_for(page): grade for page, grade in judged.pages.items()}
    gains = [max(grades.get(page, 0), 0) for page in ranked[:depth]]
    rank = next((rank for rank, gain in enumerate(gains, 1) if gain), None)
    if rank is None:
        return Verdict(judged, None, Scores(0.0, 0.0, 0.0, 0.0))
    ideal = sorted((grade for grade in grades.values() if grade > 0), reverse=True)[:depth]
    ndcg = _discounted(gains) / _discounted(ideal)
    return Verdict(judged, rank, Scores(float(rank == 1), float(rank <= 3), 1 / rank, ndcg))


def judge(
    search: Search,
    queries: Sequence[JudgedQuery],
    options: SearchOptions,
    depth: int = DEPTH,
    progress: Progress = lambda _: None,
) -> list[Verdict]:
    """Results are read from the top as a visitor sees them, and each page counts once."""
    if options.view != "groups":
        options = replace(options, size=options.size or depth)
    verdicts = []
    for done, judged in enumerate(queries):
        progress(done)
        try:
            hits = search(judged.query, options).in_reading_order()
        except InputError as error:
            raise InputError(f"Query {judged.id}: {error}") from error
        verdicts.append(score(judged, [hit.id for hit in hits], depth))
    return verdicts


def other_options(settings: Sequence[str], options: SearchOptions) -> SearchOptions:
    """The options with settings such as `view=flat` or `tuned=false` in place of their own."""
    pairs = [setting.partition("=") for setting in settings]
    for name, sign, _ in pairs:
        if not sign:
            raise InputError(f"Cannot read the setting '{name}'. Write such as view=flat.")
    return build_options(by_name((n.strip(" -"), value) for n, _, value in pairs), options)


def report(
    store: Store,
    judgments: Judgments,
    verdicts: Sequence[Verdict],
    others: Sequence[Verdict] | None = None,
) -> dict[str, Any]:
    """`better` and `worse` count the queries on which `others` have a higher or a lower nDCG."""
    named = (page for one in verdicts for page, grade in one.judged.pages.items() if grade > 0)
    absent = {id_for(page): page for page in named}
    for card in cards_of(store, list(absent)):
        absent.pop(card.id, None)
    rows = [{"id": one.judged.id, "query": one.judged.query, **one.to_json()} for one in verdicts]
    told: dict[str, Any] = {
        **_means(verdicts),
        "queries": len(verdicts),
        "not_indexed": len(absent),
        "not_indexed_pages": list(absent.values()),
        "left_out": list(judgments.left_out),
    }
    if others is not None:
        gains = [b.scores.ndcg - a.scores.ndcg for a, b in zip(verdicts, others, strict=True)]
        better, worse = sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
        told["against"] = {**_means(others), "better": better, "worse": worse}
        told["against"]["p"] = _sign_test(better, worse)
        rows = [row | {"against": one.to_json()} for row, one in zip(rows, others, strict=True)]
    return told | {"by_query": rows}


def _means(verdicts: Sequence[Verdict]) -> Mapping[str, float]:
    names = (field.name for field in fields(Scores))
    return {name: mean(getattr(one.scores, name) for one in verdicts) for name in names}


def _discounted(gains: Sequence[float]) -> float:
    return sum(gain / math.log2(1 + rank) for rank, gain in enumerate(gains, 1))


def _sign_test(better: int, worse: int) -> float:
    """How often two equally good settings would differ at least so much, either way."""
    tail = sum(math.comb(better + worse, n) for n in range(min(better, worse) + 1))
    return min(1.0, 2 * tail / 2 ** (better + worse))
