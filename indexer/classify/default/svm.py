"""Linear SVMs with the squared hinge loss, each class against the rest, by conjugate gradients.

On unseen sites they are about a point better than logistic regression. Unlike liblinear, this
solver takes a Design as it is, serves every class in each pass, and can resume from a near answer.
"""

import numpy as np

from .design_matrix import Design

_ITERATIONS = 24
_ITERATIONS_FROM_A_START = 14
_TINY = 1e-12


def fit_svm(design: Design, targets: np.ndarray, start: np.ndarray | None = None) -> np.ndarray:
    """Weights for the unscaled columns. A row of `targets` has its weight in its class's column.

    Margins are counted from 2 / classes - 1, the mean sign, which needs no weight.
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
