"""Training the default method.

Columns come in blocks: a zone's terms, a pool's vector, the numbers. How far each block is
trusted, and how the two models' scores are blended into honest confidences, is learnt from pages
of sites that were held out. So a block that identifies a site, not a label, gets less weight.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.optimize import minimize

from ...core.page import Page
from ...text.analyzer import Analyzer
from ..methods import softmax
from .augmentation import text_versions
from .columns import KINDS
from .ensemble import Ensemble, LinearSvm
from .features import meaning_blocks
from .network import Network, fit_network
from .solvers import DesignMatrix, fit_svm
from .terms import HASH_BITS, ZONES
from .training_set import FOLDS, TrainingSet, training_set
from .word_table import WordTable

# The variance of a block's weights, until held-out pages say otherwise.
_TERM_TRUST, _MEANING_TRUST, _NUMBER_TRUST, _BIAS_TRUST = 0.27, 0.06, 0.25, 0.3
_TRUST_FIRMNESS = 10.0
_FIRST_BLEND = np.array([0.7, 0.4])
_BLEND_FIRMNESS = 2.0
_NETWORK_GAIN = 12.0  # brings the dense columns to the size that the network's rates suit
# On a large training set, models that read different things blend better than ones that read all.
_SVM_DENSE_SHARE = 0.2
_NUMBER_NETWORK_SHARE, _NUMBER_DROPOUT = 0.45, 0.3


def fit_ensembles(
    pages: Sequence[Page], labels: Sequence[str], table: WordTable, parameters: Mapping[str, Any]
) -> tuple[Ensemble, ...]:
    """For HTML and for text, or one for both where too few pages have HTML."""

    def fitted(versions: Sequence[Sequence[Page]], labels: Sequence[str]) -> Ensemble:
        data = training_set(versions, labels, table, parameters["terms"], parameters["grafts"])
        return EnsembleTrainer(data, parameters).ensemble()

    if not parameters["copies"]:
        return (fitted([[page] for page in pages], labels),)
    html = [row for row, page in enumerate(pages) if page.has_html]
    html_labels = [labels[row] for row in html]
    ensembles = []
    if 2 * len(html) > len(pages) and set(html_labels) == set(labels):
        ensembles.append(fitted([[pages[row]] for row in html], html_labels))
    analyzer = Analyzer()
    versions = [text_versions(page, number, analyzer) for number, page in enumerate(pages)]
    return (*ensembles, fitted(versions, labels))


class EnsembleTrainer:
    def __init__(self, data: TrainingSet, parameters: Mapping[str, Any]) -> None:
        self.data, self.parameters = data, parameters
        self.targets = data.targets(parameters["balance"])
        numbers = len(data.numbers.names)
        sizes = [*meaning_blocks(data.table).values(), numbers, len(KINDS)]
        dense_blocks = np.repeat(np.arange(len(sizes)) + len(ZONES), sizes)
        self.blocks = np.concatenate([data.vocabulary.keys >> HASH_BITS, dense_blocks])
        # The numbers are standardised, where the other blocks have a length of about 1.
        others = [_MEANING_TRUST] * (len(sizes) - 2) + [_NUMBER_TRUST / (numbers + 1), _BIAS_TRUST]
        self.trust = np.array([_TERM_TRUST] * len(ZONES) + others)
        # Turns the SVM's margins of 1 into something like log-odds.
        self._odds = 1.2 + math.log(len(data.classes))
        self.centre = data.dense.mean(axis=0)
        self.centre[-len(KINDS) :] = 0  # these three are the biases
        # After `ensemble`, each row's probabilities by models that had not seen its site.
        self.held_out = np.full(self.targets.shape, 1 / len(data.classes))
        self._dense_share = 1.0
        self._solved: dict[int, np.ndarray] = {}  # each fold's latest weights
        self._design = DesignMatrix(
            data.terms, data.dense - self.centre, data.terms.mean(axis=0), np.empty(0)
        )

    def ensemble(self, *, every_fold: bool = False) -> Ensemble:
        """With `every_fold`, all rows get their `held_out` probabilities."""
        rows, scores = self.tune(every_fold)
        blend = self._blend(rows, scores)
        self.held_out[rows] = softmax(np.vecdot(scores, blend[self.data.kinds[rows], None]))
        start = np.mean(list(self._solved.values()), axis=0) if self._solved else None
        weights = self._odds * fit_svm(self.design(), self.targets, start)
        data, networks = self.data, self._networks(np.arange(len(self.targets)))
        terms, dense = np.split(weights, [len(data.vocabulary.keys)])
        dense[-len(KINDS) :] -= self._design.centre @ terms
        scales = np.abs(terms).max(axis=1) / 127 + 1e-12
        linear = LinearSvm(np.rint(terms / scales[:, None]).astype(np.int8), scales, dense)
        columns = data.table, data.vocabulary, data.numbers, self.centre
        return Ensemble(data.classes, *columns, linear, networks, blend)

    def design(self) -> DesignMatrix:
        scale = np.sqrt(self.trust[self.blocks], dtype=np.float32)
        scale[len(self.data.vocabulary.keys) : -len(KINDS)] *= self._dense_share
        return replace(self._design, scale=scale)

    def tune(self, every_fold: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """Set the trust. Returns the held-out rows, and both models' scores for them."""
        splits = list(self._splits(self.parameters["held_out"]))
        if not splits:
            return np.zeros(0, int), np.zeros((0, len(self.data.classes), 2))
        rows = np.concatenate([held_out for _, held_out in splits])
        labels, weights = self.data.labels[rows], (self.data.weights * self.data.emphasis)[rows]
        linear = np.empty(0)
        for _ in range(self.parameters["rounds"]):
            parts = np.concatenate([self._block_scores(*split) for split in splits])
            linear = parts.sum(axis=2)
            # The blend sees to their common scale. Only a block's part in it moves its trust.
            parts *= best_mix(linear[..., None], labels, weights, np.ones(1), _BLEND_FIRMNESS)
            factors = best_mix(parts, labels, weights, np.ones(len(self.trust)), _TRUST_FIRMNESS)
            self.trust *= factors.clip(0.3, 2)
        if self.parameters["specialists"]:
            self._dense_share, self._solved = _SVM_DENSE_SHARE, {}
        if every_fold:
            splits = list(self._splits(math.inf))
            rows = np.concatenate([held_out for _, held_out in splits])
        if every_fold or self.parameters["specialists"]:
            linear = np.concatenate([self._block_scores(*split).sum(axis=2) for split in splits])
        network = np.concatenate([self._network_scores(*split) for split in splits])
        return rows, np.stack([linear, network], axis=2)

    def _splits(self, enough: float) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Rows to train on, and rows to test on, which have no class that the former lack."""
        data, tested = self.data, 0
        for fold in range(FOLDS):
            rest = np.flatnonzero(data.folds != fold)
            held_out = np.flatnonzero(
                (data.folds == fold) & ~data.grafted & np.isin(data.labels, data.labels[rest])
            )
            if len(held_out) and tested < enough:
                tested += len(np.unique(data.pages[held_out]))
                yield rest, held_out

    def _block_scores(self, rest: np.ndarray, held_out: np.ndarray) -> np.ndarray:
        """What each block adds to each class's score, for each held-out row."""
        design, fold = self.design(), int(self.data.folds[held_out[0]])
        self._solved[fold] = fit_svm(design.take(rest), self.targets[rest], self._solved.get(fold))
        weights = self._odds * self._solved[fold]
        terms, dense = design.sparse[held_out].tocsc(), design.dense[held_out]
        size = terms.shape[1]
        parts = [
            terms[:, a:b] @ weights[a:b] - design.centre[a:b] @ weights[a:b]
            if block < len(ZONES)
            else dense[:, a - size : b - size] @ weights[a:b]
            for block, (a, b) in enumerate(
                pairwise(self.blocks.searchsorted(np.arange(len(self.trust) + 1)))
            )
        ]
        return np.stack(parts, axis=2)

    def _network_scores(self, rest: np.ndarray, held_out: np.ndarray) -> np.ndarray:
        networks = self._networks(rest)
        return np.sum([one.scores(self._design.dense[held_out]) for one in networks], axis=0)

    def _networks(self, rows: np.ndarray) -> tuple[Network, ...]:
        dense_blocks = self.blocks[len(self.data.vocabulary.keys) :]
        gains = _NETWORK_GAIN * np.sqrt(self.trust[dense_blocks], dtype=np.float32)
        # The numbers say more together than one by one, which only the network can use.
        first_number = sum(meaning_blocks(self.data.table).values())
        gains[first_number : -len(KINDS)] *= self.parameters["numbers"]
        columns, targets = self._design.dense[rows] * gains, self.targets[rows]
        steps, mixup = self.parameters["steps"], self.parameters["mixup"]
        network = fit_network(columns, targets, self._units("hidden"), steps, mixup)
        if not self.parameters["number_units"]:
            return (network.scaled(gains),)
        numbers, units = columns[:, first_number:], self._units("number_units")
        second = fit_network(numbers, targets, units, steps, input_dropout=_NUMBER_DROPOUT)
        return (
            network.scaled(gains, 1 - _NUMBER_NETWORK_SHARE),
            second.scaled(gains[first_number:], _NUMBER_NETWORK_SHARE),
        )

    def _units(self, parameter: str) -> list[int]:
        first = self.parameters[parameter]
        return [first, (first + 1) // 2][: self.parameters["layers"]]

    def _blend(self, rows: np.ndarray, scores: np.ndarray) -> np.ndarray:
        labels, kinds = self.data.labels[rows], self.data.kinds[rows]
        weights = (self.data.weights * self.data.emphasis)[rows]
        blends = [
            best_mix(scores, labels, weights * (kinds == kind), _FIRST_BLEND, _BLEND_FIRMNESS)
            for kind in KINDS
        ]
        return np.array(blends, np.float32)


def best_mix(
    scores: np.ndarray, labels: np.ndarray, weights: np.ndarray, usual: np.ndarray, firmness: float
) -> np.ndarray:
    """The factors for the last axis of `scores` with the least log loss, held near `usual`."""
    truth = np.eye(scores.shape[1])[labels]
    flat = scores.reshape(-1, len(usual)).astype(float)

    def loss(factors: np.ndarray) -> tuple[float, np.ndarray]:
        likely, away = softmax((flat @ factors).reshape(truth.shape)), factors - usual
        value = firmness * away @ away - weights @ np.log(np.vecdot(likely, truth) + 1e-30)
        return value, ((likely - truth) * weights[:, None]).ravel() @ flat + 2 * firmness * away

    return minimize(loss, usual, jac=True, method="L-BFGS-B", bounds=[(0.02, None)] * len(usual)).x
