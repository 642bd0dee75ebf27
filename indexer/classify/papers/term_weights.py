"""Li and Liu's term weights, equations 1 to 6, from statistics that add up over any partition."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

import numpy as np

from ...core.errors import InputError
from .words import is_term

ICIF = "icif"
TFIDF = "tfidf"

Counts = Mapping[str, int]  # a document: word to occurrences


class Vector(NamedTuple):
    """A document's weights, of length 1, so that a dot product is the cosine of equation 7."""

    terms: np.ndarray  # rising
    weights: np.ndarray


@dataclass(slots=True)
class ClassStatistics:
    """By label. All are whole numbers, so the order in which they are merged does not matter."""

    documents: Counter[str] = field(default_factory=Counter)
    occurrences: defaultdict[str, Counter[str]] = field(
        default_factory=lambda: defaultdict(Counter)
    )
    holders: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    @classmethod
    def of(cls, documents: Sequence[Counts], labels: Sequence[str]) -> "ClassStatistics":
        statistics = cls(Counter(labels))
        for counts, label in zip(documents, labels, strict=True):
            statistics.occurrences[label].update(counts)
            statistics.holders[label].update(counts.keys())
        return statistics

    def merge(self, other: "ClassStatistics") -> "ClassStatistics":
        """Add `other` to these, in place."""
        self.documents.update(other.documents)
        for label in other.documents:
            self.occurrences[label].update(other.occurrences[label])
            self.holders[label].update(other.holders[label])
        return self


@dataclass(frozen=True)
class TermWeights:
    classes: tuple[str, ...]
    vocabulary: Sequence[str]
    overall: np.ndarray  # for each term: IDF x ICIF, or IDF alone
    within_class: np.ndarray | None  # ADFIC-ICF, a row a class; None for plain TF-IDF

    @classmethod
    def of(cls, statistics: ClassStatistics, weighting: str, min_pages: int) -> "TermWeights":
        classes = tuple(sorted(statistics.documents))
        vocabulary = _vocabulary(statistics, min_pages)
        sizes = np.array([[statistics.documents[label]] for label in classes])
        holders = _table(statistics.holders, classes, vocabulary)
        overall = idf(holders, sizes)
        if weighting == TFIDF:
            return cls(classes, vocabulary, overall, None)
        occurrences = _table(statistics.occurrences, classes, vocabulary)
        within_class = adfic_icf(occurrences, holders, sizes)
        return cls(classes, vocabulary, overall * icif(holders), within_class)

    def weigh_labelled(self, documents: Sequence[Counts], labels: Sequence[str]) -> list[Vector]:
        """Training documents, by equation 6: a word has its class's weight, however often used."""
        if self.within_class is None:
            return self.weigh_unlabelled(documents)
        by_class = dict(zip(self.classes, self.within_class * self.overall, strict=True))
        known = (self._known(counts)[0] for counts in documents)
        return [
            _unit(terms, by_class[label][terms]) for terms, label in zip(known, labels, strict=True)
        ]

    def weigh_unlabelled(self, documents: Sequence[Counts]) -> list[Vector]:
        """Documents to classify, each taken as a class of its own, since its true one is unknown.

        In equation 5 ADFIC is then the word's count and ICF a constant, which the cosine cancels,
        as it does the divisor of equation 1. What is left is TF x IDF x ICIF.
        """
        known = map(self._known, documents)
        return [_unit(terms, counts * self.overall[terms]) for terms, counts in known]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.vocabulary)}

    def _known(self, counts: Counts) -> tuple[np.ndarray, np.ndarray]:
        terms = np.fromiter(map(self._numbers.get, counts, repeat(-1)), np.int32, len(counts))
        order = np.argsort(terms)[np.count_nonzero(terms < 0) :]
        return terms[order], np.fromiter(counts.values(), float, len(counts))[order]


def idf(holders: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Li and Liu, equation 2."""
    return np.log(sizes.sum() / holders.sum(axis=0))


def icif(holders: np.ndarray) -> np.ndarray:
    """Li and Liu, equation 4."""
    return np.log(len(holders) / np.count_nonzero(holders, axis=0) + 1)


def adfic_icf(occurrences: np.ndarray, holders: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Li and Liu, equation 5."""
    return occurrences / sizes * np.log(holders / sizes + 1)


def _vocabulary(statistics: ClassStatistics, min_pages: int) -> list[str]:
    """Without stop words and rare words: Li and Liu, section 2.1."""
    holders: Counter[str] = Counter()
    for own in statistics.holders.values():
        holders.update(own)
    words = sorted(word for word, pages in holders.items() if pages >= min_pages and is_term(word))
    if not words:
        raise InputError(
            f"No word stands in {min_pages} or more of the labelled pages, so knn has nothing to "
            "compare. Label more pages, or lower --param min_pages."
        )
    return words


def _table(
    counts: Mapping[str, Counter[str]], classes: Sequence[str], words: Sequence[str]
) -> np.ndarray:
    return np.array([list(map(counts[label].get, words, repeat(0))) for label in classes])


def _unit(terms: np.ndarray, weights: np.ndarray) -> Vector:
    kept = weights > 0
    length = np.sqrt(np.square(weights).sum())
    return Vector(terms[kept], (weights[kept] / length).astype(np.float32))
