"""Multinomial logistic regression by conjugate gradients.

Unlike scikit-learn's, it takes offsets, and so can correct another model's scores.
"""

import numpy as np

from .design_matrix import Design

_ITERATIONS = 24
_SMALL_GRADIENT = 1e-3  # beside the first


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def fit_logistic(design: Design, targets: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Weights for the unscaled columns. A row of `targets` has its weight in its class's column."""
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
