"""The linear models' solvers, by conjugate gradients over a matrix that is partly sparse.

The SVM takes about half of liblinear's time here: it takes the matrix as it is, serves every class
in each pass, and can resume from a near answer. The logistic regression, unlike scikit-learn's,
takes offsets, and so can correct another model's scores. docs/models.md has the measurements.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..methods import softmax

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_ITERATIONS = 24
_ITERATIONS_FROM_A_START = 14
_TINY = 1e-12
_SMALL_GRADIENT = 1e-3  # beside the first


@dataclass(frozen=True, slots=True)
class DesignMatrix:
    """A row an example. The columns are `sparse`'s less `centre`, then `dense`'s, times `scale`.

    Every weight has the same prior, so a column's scale is how far it is trusted.
    """

    sparse: "csr_array"
    dense: np.ndarray
    centre: np.ndarray
    scale: np.ndarray

    def take(self, rows: np.ndarray) -> "DesignMatrix":
        return DesignMatrix(self.sparse[rows], self.dense[rows], self.centre, self.scale)

    def scores(self, weights: np.ndarray) -> np.ndarray:
        sparse, dense = np.split(weights * self.scale[:, None], [len(self.centre)])
        return self.sparse @ sparse - self.centre @ sparse + self.dense @ dense

    def gradient(self, residuals: np.ndarray) -> np.ndarray:
        sparse = self.sparse.T @ residuals - np.outer(self.centre, residuals.sum(axis=0))
        return np.concatenate([sparse, self.dense.T @ residuals]) * self.scale[:, None]


def fit_svm(
    design: DesignMatrix, targets: np.ndarray, start: np.ndarray | None = None
) -> np.ndarray:
    """Each class against the rest, with the squared hinge loss.

    Returns weights for the unscaled columns. A row of `targets` has its weight in its class's
    column. Margins are counted from 2 / classes - 1, the mean sign, which needs no weight.
    """
    mass = targets.sum(axis=1, keepdims=True)
    signs = np.where(targets > 0, 1, -1).astype(np.float32)
    scale = design.scale[:, None]
    weights = np.zeros((len(scale), signs.shape[1]), np.float32) if start is None else start / scale
    scores = design.scores(weights) + np.float32(2 / signs.shape[1] - 1)
    direction, previous = np.zeros_like(weights), np.zeros_like(weights)
    for _ in range(_ITERATIONS if start is None else _ITERATIONS_FROM_A_START):
        gradient = design.gradient(mass * (scores * signs < 1) * (scores - signs)) + weights
        # Polak and Ribiere's rule.
        carried = _dot(gradient, gradient - previous) / (_dot(previous, previous) + _TINY)
        direction, previous = np.maximum(carried, 0) * direction - gradient, gradient
        change = design.scores(direction)
        along, length = _dot(weights, direction), _dot(direction, direction) + _TINY
        step = np.zeros_like(along)
        for _ in range(4):  # Newton's method, on a loss that is quadratic between its kinks
            moved = scores + step * change
            pull = mass * (moved * signs < 1) * change
            slope = _dot(pull, moved - signs) + along + step * length
            step -= slope / (_dot(pull, change) + length)
        weights += step * direction
        scores += step * change
    return weights * scale


def _dot(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", one, other)


def fit_logistic(design: DesignMatrix, targets: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Multinomial, with `offsets` added to the scores. Otherwise as `fit_svm`."""
    targets = targets.astype(np.float32)
    mass = targets.sum(axis=1, keepdims=True)
    scores = offsets.astype(np.float32)
    weights = np.zeros((len(design.scale), targets.shape[1]), np.float32)
    direction, previous = np.zeros_like(weights), np.zeros_like(weights)
    sizes: list[float] = []
    for _ in range(_ITERATIONS):
        gradient = design.gradient(mass * softmax(scores) - targets) + weights
        size = float(np.vdot(gradient, gradient))
        if size < 1e-12 or (sizes and size < _SMALL_GRADIENT**2 * sizes[0]):
            break
        # Polak and Ribiere's rule.
        carried = max(0.0, size - float(np.vdot(gradient, previous))) / sizes[-1] if sizes else 0.0
        direction, previous = carried * direction - gradient, gradient
        sizes.append(size)
        change = design.scores(direction)
        prior = float(np.vdot(weights, direction)), float(np.vdot(direction, direction))
        step = _best_step(scores, change, targets, *prior)
        weights += step * direction
        scores += step * change
    return weights * design.scale[:, None]


def _best_step(
    scores: np.ndarray, change: np.ndarray, targets: np.ndarray, along: float, length: float
) -> float:
    """Newton's method on the loss along one direction, kept inside a shrinking bracket."""
    mass, pull = targets.sum(axis=1), float(np.vdot(targets, change))
    step, low, high = 0.0, 0.0, np.inf
    for _ in range(30):
        likely = softmax(scores + step * change)
        mean = (likely * change).sum(axis=1)
        slope = float(mass @ mean) - pull + along + step * length
        curve = float(mass @ (likely * (change - mean[:, None]) ** 2).sum(axis=1)) + length
        low, high = (step, high) if slope < 0 else (low, step)
        move = -slope / curve
        if abs(move) <= 0.02 * step:
            return step + move
        step = step + move if abs(move) < (high - low) / 2 else (low + high) / 2
    return low
