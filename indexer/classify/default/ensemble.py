"""A linear SVM and a small network, blended into calibrated probabilities.

The SVM reads terms (terms.py), what the words mean (features.py) and the page's numbers
(columns.py); the network reads the last two. ensemble_trainer.py trains both.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...core.page import Page
from ..compatibility import present_names
from ..methods import Weights
from .columns import KINDS, Numbers, Vocabulary, kind_of
from .features import PageBatch, PageFeatures, meaning_blocks
from .network import Network
from .reasons import dense_reasons, strongest, term_names
from .word_table import WordTable


@dataclass(frozen=True, slots=True)
class LinearSvm:
    terms: np.ndarray  # int8, a row a term
    term_scales: np.ndarray
    dense: np.ndarray

    def scores(self, terms: tuple[np.ndarray, np.ndarray], columns: np.ndarray) -> np.ndarray:
        rows, values = terms
        return values @ self.terms.take(rows, axis=0).astype(np.float32) + columns @ self.dense


@dataclass(frozen=True, slots=True)
class Ensemble:
    classes: tuple[str, ...]
    table: WordTable
    vocabulary: Vocabulary
    numbers: Numbers
    centre: np.ndarray  # of the dense columns
    linear: LinearSvm
    network: Network
    blend: np.ndarray  # for each kind of input, the weights of the two scores

    def reasons(self, page: Page, label: str) -> list[tuple[str, float]]:
        """In log-odds, beside the mean of all classes."""
        [features] = PageBatch([page]).features(self.table)
        towards = np.eye(len(self.classes))[self.classes.index(label)] - 1 / len(self.classes)
        linear_share, network_share = self.blend[kind_of(page)]
        rows, values = self._terms(features)
        said = linear_share * values * (self.linear.terms[rows] @ towards)
        names = term_names(page)
        terms = zip(map(names.__getitem__, self.vocabulary.keys[rows].tolist()), said, strict=True)
        dense = self._dense(page, features)
        slopes = linear_share * self.linear.dense + network_share * self.network.slopes(dense)
        others = dense_reasons(
            self.table, page, features, self.numbers.names, dense, slopes @ towards
        )
        return strongest([*terms, *others])

    def weights(self) -> Weights:
        halves = {
            "idf": self.vocabulary.idf,
            "first": self.network.first,
            "first_bias": self.network.first_bias,
            "second": self.network.second,
        }
        arrays = {name: array.astype(np.float16) for name, array in halves.items()} | {
            "keys": self.vocabulary.keys,
            "numbers": np.array([self.numbers.typical, self.numbers.mean, self.numbers.spread]),
            "centre": self.centre,
            "terms": self.linear.terms,
            "term_scales": self.linear.term_scales,
            "dense": self.linear.dense,
            "blend": self.blend,
        }
        return Weights({"numbers": self.numbers.names, "html": self.numbers.of_html}, arrays)

    def scores(self, pages: Sequence[Page], features: Sequence[PageFeatures]) -> np.ndarray:
        """Each step runs over all pages in turn, so its weights stay in the CPU's cache.

        But a page at a time: a product of whole matrices would round by the size of the batch.
        """
        terms = list(map(self._terms, features))
        dense = list(map(self._dense, pages, features))
        linear = np.array(list(map(self.linear.scores, terms, dense)))
        network = np.array(list(map(self.network.scores, dense)))
        shares = self.blend[list(map(kind_of, pages))]
        return shares[:, :1] * linear + shares[:, 1:] * network

    def _terms(self, features: PageFeatures) -> tuple[np.ndarray, np.ndarray]:
        rows, values = self.vocabulary.weigh(features)
        return rows, values * self.linear.term_scales.take(rows)

    def _dense(self, page: Page, features: PageFeatures) -> np.ndarray:
        return np.concatenate([features.meaning, self.numbers.of(page)]) - self.centre


def restore_ensemble(classes: tuple[str, ...], table: WordTable, weights: Weights) -> Ensemble:
    names, arrays = present_names(weights.settings["numbers"]), weights.arrays
    _check_shapes(arrays, table, len(classes), len(names))

    def floats(name: str) -> np.ndarray:
        return arrays[name].astype(np.float32, copy=False)

    return Ensemble(
        classes,
        table,
        Vocabulary(arrays["keys"].astype(np.uint32, copy=False), floats("idf")),
        Numbers(names, weights.settings["html"], *floats("numbers")),
        floats("centre"),
        LinearSvm(arrays["terms"], floats("term_scales"), floats("dense")),
        Network(floats("first"), floats("first_bias"), floats("second")),
        floats("blend"),
    )


def _check_shapes(
    arrays: Mapping[str, np.ndarray], table: WordTable, classes: int, numbers: int
) -> None:
    """Here, a misfit is one clear message; later, it would fail on every page."""
    terms, hidden = max(1, len(arrays["keys"])), len(arrays["first_bias"])
    dense = sum(meaning_blocks(table).values()) + numbers + len(KINDS)
    shapes = {
        **dict.fromkeys(("keys", "idf", "term_scales"), (terms,)),
        "terms": (terms, classes),
        "numbers": (3, numbers),
        "centre": (dense,),
        "dense": (dense, classes),
        "first": (dense, hidden),
        "first_bias": (hidden,),
        "second": (hidden, classes),
        "blend": (len(KINDS), 2),
    }
    for name, shape in shapes.items():
        if arrays[name].shape != shape or not np.isfinite(arrays[name]).all():
            raise ValueError(f"the array {name} does not fit")
