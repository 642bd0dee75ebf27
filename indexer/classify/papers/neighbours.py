"""Li and Liu's neighbour search and vote, equations 7 to 10, over any split of the training set.

Search each block, merge the results, then vote. A pair's similarity is summed in the same order
in any block, and equal similarities are ranked by key, so the split never changes the answer.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import xxhash

from .term_weights import Vector


class Neighbours(NamedTuple):
    """A row a query and k columns, nearest first. An empty place has similarity 0."""

    similarities: np.ndarray
    keys: np.ndarray
    classes: np.ndarray


def key_of(url: str) -> int:
    """What tells a training document from another, wherever it is held."""
    return xxhash.xxh3_64_intdigest(url.encode(errors="replace"))


@dataclass(frozen=True, slots=True)
class InvertedBlock:
    """Training documents as an inverted index."""

    keys: np.ndarray  # for each document
    classes: np.ndarray
    starts: np.ndarray  # for each term, and one more: where its postings begin
    documents: np.ndarray  # for each posting
    weights: np.ndarray

    @classmethod
    def of(
        cls, vectors: Sequence[Vector], keys: Sequence[int], classes: Sequence[int], terms: int
    ) -> "InvertedBlock":
        """`terms` is the size of the vocabulary. There may be no documents."""
        posted = np.concatenate([np.zeros(0, np.int32), *(vector.terms for vector in vectors)])
        weights = np.concatenate([np.zeros(0, np.float32), *(vector.weights for vector in vectors)])
        lengths = np.array([len(vector.terms) for vector in vectors], dtype=int)
        documents = np.repeat(np.arange(len(vectors), dtype=np.int32), lengths)
        order = np.argsort(posted, kind="stable")
        starts = np.searchsorted(posted[order], np.arange(terms + 1))
        return cls(
            np.array(keys, np.uint64),
            np.array(classes, np.int32),
            starts,
            documents[order],
            weights[order],
        )

    def products(self, query: Vector) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The summands of equation 7: how many each query term has, their documents, and values."""
        starts = self.starts[query.terms]
        lengths = self.starts[query.terms + 1] - starts
        postings = np.repeat(starts - np.cumsum(lengths) + lengths, lengths)
        postings += np.arange(len(postings))
        values = self.weights[postings] * np.repeat(query.weights, lengths)
        return lengths, self.documents[postings], values

    def closest(self, query: Vector, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Up to k documents that share a term with the query, and their cosines (equation 7)."""
        _, documents, values = self.products(query)
        cosines = np.bincount(documents, values, minlength=len(self.keys))
        least = np.partition(cosines, -k)[-k] if len(cosines) > k else 0
        near = np.flatnonzero((cosines >= least) & (cosines > 0))
        near = near[np.lexsort((self.classes[near], self.keys[near], -cosines[near]))[:k]]
        return near, cosines[near]


def search(block: InvertedBlock, queries: Sequence[Vector], k: int) -> Neighbours:
    shape = len(queries), k
    found = Neighbours(np.zeros(shape), np.zeros(shape, np.uint64), np.zeros(shape, np.int32))
    for row, query in enumerate(queries):
        near, cosines = block.closest(query, k)
        found.similarities[row, : len(near)] = cosines
        found.keys[row, : len(near)] = block.keys[near]
        found.classes[row, : len(near)] = block.classes[near]
    return found


def merge(first: Neighbours, second: Neighbours) -> Neighbours:
    """The same queries' nearest in two blocks together. Order and grouping do not matter."""
    both = Neighbours(*(np.hstack(pair) for pair in zip(first, second, strict=True)))
    order = np.lexsort((both.classes, both.keys, -both.similarities))[:, : first.keys.shape[1]]
    return Neighbours(*(np.take_along_axis(part, order, axis=1) for part in both))


def vote(neighbours: Neighbours, class_sizes: np.ndarray) -> np.ndarray:
    """Each class's share of the neighbours' similarity: Li and Liu, equations 9 and 10.

    A query without a neighbour gets the classes' shares of the training documents.
    """
    scores = np.zeros((len(neighbours.keys), len(class_sizes)))
    rows = np.arange(len(scores))[:, None]
    np.add.at(scores, (rows, neighbours.classes), neighbours.similarities)
    scores[~scores.any(axis=1)] = class_sizes
    return scores / scores.sum(axis=1, keepdims=True)
