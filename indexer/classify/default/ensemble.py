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
from .network import Network, restore_network
from .reasons import dense_reasons, strongest, term_names
from .word_table import WordTable

_NETWORK_PREFIXES = ("", "number_")  # of their arrays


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
    networks: tuple[Network, ...]  # their scores are added. A second reads the numbers alone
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
        slopes = network_share * sum(network.slopes(dense) for network in self.networks)
        slopes += linear_share * self.linear.dense
        others = dense_reasons(
            self.table, page, features, self.numbers.names, dense, slopes @ towards
        )
        return strongest([*terms, *others])

    def weights(self) -> Weights:
        arrays = {
            "idf": self.vocabulary.idf.astype(np.float16),
            "keys": self.vocabulary.keys,
            "numbers": np.array([self.numbers.typical, self.numbers.mean, self.numbers.spread]),
            "centre": self.centre,
            "terms": self.linear.terms,
            "term_scales": self.linear.term_scales,
            "dense": self.linear.dense,
            "blend": self.blend,
        }
        for prefix, network in zip(_NETWORK_PREFIXES, self.networks, strict=False):
            arrays |= network.arrays(prefix)
        return Weights({"numbers": self.numbers.names, "html": self.numbers.of_html}, arrays)

    def scores(self, pages: Sequence[Page], features: Sequence[PageFeatures]) -> np.ndarray:
        """Each step runs over all pages in turn, so its weights stay in the CPU's cache.

        But a page at a time: a product of whole matrices would round by the size of the batch.
        """
        terms = list(map(self._terms, features))
        dense = list(map(self._dense, pages, features))
        linear = np.array(list(map(self.linear.scores, terms, dense)))
        columns = np.array(dense)
        network = sum(network.scores(columns) for network in self.networks)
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
    prefixes = _NETWORK_PREFIXES if "number_first" in arrays else _NETWORK_PREFIXES[:1]
    networks = tuple(restore_network(arrays, len(classes), prefix) for prefix in prefixes)
    widths = len(arrays["centre"]), len(names) + len(KINDS)
    if any(one.inputs != width for one, width in zip(networks, widths, strict=False)):
        raise ValueError("a network does not fit the columns")

    def floats(name: str) -> np.ndarray:
        return arrays[name].astype(np.float32, copy=False)

    return Ensemble(
        classes,
        table,
        Vocabulary(arrays["keys"].astype(np.uint32, copy=False), floats("idf")),
        Numbers(names, weights.settings["html"], *floats("numbers")),
        floats("centre"),
        LinearSvm(arrays["terms"], floats("term_scales"), floats("dense")),
        networks,
        floats("blend"),
    )


def _check_shapes(
    arrays: Mapping[str, np.ndarray], table: WordTable, classes: int, numbers: int
) -> None:
    """Here, a misfit is one clear message; later, it would fail on every page."""
    terms = max(1, len(arrays["keys"]))
    dense = sum(meaning_blocks(table).values()) + numbers + len(KINDS)
    shapes = {
        **dict.fromkeys(("keys", "idf", "term_scales"), (terms,)),
        "terms": (terms, classes),
        "numbers": (3, numbers),
        "centre": (dense,),
        "dense": (dense, classes),
        "blend": (len(KINDS), 2),
    }
    for name, shape in shapes.items():
        if arrays[name].shape != shape or not np.isfinite(arrays[name]).all():
            raise ValueError(f"the array {name} does not fit")
