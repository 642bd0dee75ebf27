"""Li and Liu's kNN on Spark, in the steps of their figures 3 and 4.

Each part adds up its class statistics. The driver turns the sums into term weights, which are as
large as the vocabulary. Each part then searches its own pages, and the nearest are merged.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from ...classify.methods import Method, Weights
from ...classify.papers import knn
from ...classify.papers.neighbours import InvertedBlock, Neighbours, key_of, merge, search, vote
from ...classify.papers.term_weights import ClassStatistics, TermWeights, Vector
from ...classify.training.trainer import Trainer
from ...core.errors import InputError
from ...core.page import Page
from .held_pages import HeldPage, Words

if TYPE_CHECKING:
    from pyspark import RDD

METHOD = "knn"
_QUERIES_A_TASK = 20_000

_Queries = tuple[tuple[str, ...], list[Vector]]  # the pages' keys, and their vectors


def check_method(method: str) -> None:
    if method != METHOD:
        raise InputError(
            f"Only the method {METHOD} runs on Spark. Add --method {METHOD}, or leave out --spark."
        )


@dataclass(frozen=True, slots=True)
class SparkTrainer(Trainer):
    """For samples of HeldPages."""

    corpus: "RDD[Words]" = field(kw_only=True)

    @property
    def fitter(self) -> Method:
        return cast(Method, _SpreadKnn(self.corpus))


@dataclass(frozen=True, slots=True)
class _SpreadKnn:
    corpus: "RDD[Words]"
    PARAMETERS = knn.PARAMETERS

    def fit(
        self, pages: Sequence[Page], labels: Sequence[str], parameters: Mapping[str, Any]
    ) -> "SpreadNeighbours":
        by_key = dict(zip(_keys(pages), labels, strict=True))

        def count(part: Words) -> ClassStatistics:
            _, _, documents, own_labels = _labelled(part, by_key)
            return ClassStatistics.of(documents, own_labels)

        statistics = self.corpus.map(count).treeReduce(ClassStatistics.merge)
        terms = TermWeights.of(statistics, parameters["weighting"], parameters["min_pages"])
        return SpreadNeighbours(self.corpus, by_key, terms, parameters["k"])


class SpreadNeighbours:
    """A classifier of the corpus's pages that it was not fitted to. It gives no reasons."""

    def __init__(
        self, corpus: "RDD[Words]", labels: Mapping[str, str], terms: TermWeights, k: int
    ) -> None:
        self.classes = terms.classes
        self._corpus = corpus
        self._labels = labels
        self._terms = terms
        self._shared = corpus.context.broadcast((terms, labels))
        self._k = k

    def probabilities(self, pages: Sequence[Page]) -> np.ndarray:
        return np.array([self._votes[key] for key in _keys(pages)])

    def weights(self) -> Weights:
        """A kNN model is its training pages' weights, so these do come to the driver."""
        shared = self._shared

        def weigh(part: Words) -> Iterable[tuple[str, tuple[int, Vector]]]:
            terms, labels = shared.value
            keys, urls, documents, own_labels = _labelled(part, labels)
            weighed = zip(
                map(key_of, urls), terms.weigh_labelled(documents, own_labels), strict=True
            )
            return zip(keys, weighed, strict=True)

        weighed = self._corpus.flatMap(weigh).collectAsMap()
        block = InvertedBlock.of(
            [weighed[key][1] for key in self._labels],
            [weighed[key][0] for key in self._labels],
            [self.classes.index(label) for label in self._labels.values()],
            len(self._terms.vocabulary),
        )
        return knn.NearestNeighbours(self._terms, block, self._k).weights()

    @cached_property
    def _votes(self) -> dict[str, np.ndarray]:
        """For all the other pages at once, since a Spark job for each batch would crawl."""
        shared, k = self._shared, min(self._k, len(self._labels))
        counts = Counter(self._labels.values())
        sizes = np.array([counts[label] for label in self.classes])

        def block_of(part: Words) -> InvertedBlock:
            terms, labels = shared.value
            return knn.block_of(terms, *_labelled(part, labels)[1:])

        def nearest(pair: tuple[InvertedBlock, _Queries]) -> tuple[tuple[str, ...], Neighbours]:
            block, (keys, vectors) = pair
            return keys, search(block, vectors, k)

        queries = self._queries()
        pairs = self._corpus.map(block_of).cartesian(queries)
        merged = pairs.map(nearest).reduceByKey(merge, queries.getNumPartitions())
        votes = merged.mapValues(lambda neighbours: vote(neighbours, sizes)).collect()
        return {key: row for keys, rows in votes for key, row in zip(keys, rows, strict=True)}

    def _queries(self) -> "RDD[_Queries]":
        """In a few large batches, since each is searched for in every part."""
        shared = self._shared
        batches = min(self._corpus.getNumPartitions(), -(-len(self._labels) // _QUERIES_A_TASK))

        def weigh(number: int, parts: Iterable[Words]) -> Iterator[tuple[int, _Queries]]:
            terms, labels = shared.value
            for part in parts:
                keys = tuple(key for key in part if key not in labels)
                yield number, (keys, terms.weigh_unlabelled([part[key][1] for key in keys]))

        def join(numbered: Iterable[tuple[int, _Queries]]) -> list[_Queries]:
            in_order = (queries for _, queries in sorted(numbered, key=lambda pair: pair[0]))
            return [reduce(lambda a, b: (a[0] + b[0], a[1] + b[1]), in_order, ((), []))]

        weighed = self._corpus.mapPartitionsWithIndex(weigh)
        return weighed.partitionBy(batches, int).mapPartitions(join)


def _keys(pages: Sequence[Page]) -> list[str]:
    return [cast(HeldPage, page).key for page in pages]


def _labelled(
    part: Words, labels: Mapping[str, str]
) -> tuple[list[str], list[str], list[Counter[str]], list[str]]:
    """The keys, URLs, words and labels of a part's training pages."""
    keys = [key for key in part if key in labels]
    urls, documents = [part[key][0] for key in keys], [part[key][1] for key in keys]
    return keys, urls, documents, [labels[key] for key in keys]
