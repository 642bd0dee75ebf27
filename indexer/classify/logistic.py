"""Multinomial logistic regression by conjugate gradients.

scikit-learn's solver wants one matrix and has no offsets. This one takes sparse and dense columns
side by side, can correct another model's scores, and needs two dozen passes over the data.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_ITERATIONS = 24
_ITERATIONS_FROM_A_START = 14
_SMALL_GRADIENT = 1e-3  # beside the first


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


@dataclass(frozen=True, slots=True)
class Design:
    """A row an example. The columns are `sparse`'s less `centre`, then `dense`'s, times `scale`.

    Every weight has the same prior, so a column's scale is how far it is trusted.
    """

    sparse: "csr_array"
    dense: np.ndarray
    centre: np.ndarray
    scale: np.ndarray

    def take(self, rows: np.ndarray) -> "Design":
        return Design(self.sparse[rows], self.dense[rows], self.centre, self.scale)

    def scores(self, weights: np.ndarray) -> np.ndarray:
        sparse, dense = np.split(weights * self.scale[:, None], [len(self.centre)])
        return self.sparse @ sparse - self.centre @ sparse + self.dense @ dense

    def gradient(self, residuals: np.ndarray) -> np.ndarray:
        sparse = self.sparse.T @ residuals - np.outer(self.centre, residuals.sum(axis=0))
        return np.concatenate([sparse, self.dense.T @ residuals]) * self.scale[:, None]


def fit_logistic(
    design: Design,
    targets: np.ndarray,
    offsets: np.ndarray | None = None,
    start: np.ndarray | None = None,
) -> np.ndarray:
    """Weights for the unscaled columns. A row of `targets` has its weight in its class's column.

    `start` is the answer to a similar problem.
    """
    targets = targets.astype(np.float32)
    mass = targets.sum(axis=1, keepdims=True)
    scores = np.zeros_like(targets) if offsets is None else offsets.astype(np.float32)
    weights = np.zeros((len(design.scale), targets.shape[1]), np.float32)
    if start is not None:
        weights = start / design.scale[:, None]
        scores += design.scores(weights)
    direction, previous = np.zeros_like(weights), np.zeros_like(weights)
    sizes: list[float] = []
    for _ in range(_ITERATIONS if start is None else _ITERATIONS_FROM_A_START):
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
    for _ in range(12):
        likely = softmax(scores + step * change)
        mean = (likely * change).sum(axis=1)
        slope = float(mass @ mean) - pull + along + step * length
        curve = float(mass @ (likely * (change - mean[:, None]) ** 2).sum(axis=1)) + length
        low, high = (step, high) if slope < 0 else (low, step)
        move = -slope / curve
        if abs(move) <= 0.02 * step:
            return step + move
        step = step + move if low <= step + move <= high else (low + high) / 2
    return low
