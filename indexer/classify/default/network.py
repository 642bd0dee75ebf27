"""A network of one hidden layer over a page's dense columns.

It sees what a sum of weights cannot, such as many pictures together with little text. It is as
accurate as scikit-learn's, a little quicker, and can learn from the mixed labels of `mixup`.
"""

from dataclasses import dataclass

import numpy as np

from ..methods import softmax

_BATCH = 128
_EPOCHS = 40
_FEWEST_STEPS, _MOST_STEPS = 60, 2000
_INPUT_DROPOUT, _HIDDEN_DROPOUT = 0.55, 0.4
_RATE, _DECAY = 3e-3, 0.2
_MIXUP_ALPHA = 0.4  # as in Zhang et al., "mixup: Beyond Empirical Risk Minimization"


@dataclass(frozen=True, slots=True)
class Network:
    first: np.ndarray
    first_bias: np.ndarray
    second: np.ndarray

    def scores(self, columns: np.ndarray) -> np.ndarray:
        return np.maximum(columns @ self.first + self.first_bias, 0) @ self.second

    def slopes(self, columns: np.ndarray) -> np.ndarray:
        """The linear weights that the network amounts to for one page."""
        return self.first * (columns @ self.first + self.first_bias > 0) @ self.second


def fit_network(
    columns: np.ndarray, targets: np.ndarray, hidden: int, mixup: bool = False
) -> Network:
    """AdamW, seeded. A row of `targets` has its weight in its class's column."""
    random = np.random.default_rng(0)
    length = float(np.sqrt(np.vecdot(columns, columns).mean())) + 1e-6
    network = Network(
        random.standard_normal((columns.shape[1], hidden), np.float32) * (0.5 / length),
        np.zeros(hidden, np.float32),
        random.standard_normal((hidden, targets.shape[1]), np.float32) * 0.01,
    )
    parts = network.first, network.first_bias, network.second
    moments = [(np.zeros_like(part), np.zeros_like(part)) for part in parts]
    steps = min(max(_EPOCHS * len(columns) // _BATCH, _FEWEST_STEPS), _MOST_STEPS)
    # Drawing rows by their weight spends no time on those that hardly count.
    mass = targets.sum(axis=1, dtype=float)
    labels = (targets > 0).astype(np.float32)
    for step, rows in enumerate(random.choice(len(mass), (steps, _BATCH), p=mass / mass.sum()), 1):
        batch = columns[rows], labels[rows]
        gradients = _gradients(network, *(_mixed_up(*batch, random) if mixup else batch), random)
        rate = _RATE * min(step / 30, 1.01 - step / steps)
        for part, gradient, (mean, square) in zip(parts, gradients, moments, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            part *= 1 - rate * _DECAY
            part -= rate * (1 - 0.99**step) ** 0.5 * mean / (np.sqrt(square) + 1e-8)
    return network


def _mixed_up(
    columns: np.ndarray, labels: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Each row mixed with another, and their labels in the same shares."""
    own = random.beta(_MIXUP_ALPHA, _MIXUP_ALPHA, (len(labels), 1)).astype(np.float32)
    return own * columns + (1 - own) * columns[::-1], own * labels + (1 - own) * labels[::-1]


def _gradients(
    network: Network, columns: np.ndarray, labels: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, ...]:
    def dropout(shape: tuple[int, ...], share: float) -> np.ndarray:
        return (random.random(shape, np.float32) > share) * np.float32(1 / (1 - share))

    columns = columns * dropout(columns.shape, _INPUT_DROPOUT)
    sums = columns @ network.first + network.first_bias
    gates = (sums > 0) * dropout(sums.shape, _HIDDEN_DROPOUT)
    hidden = sums * gates
    errors = (softmax(hidden @ network.second) - labels) / len(labels)
    # Left alone, tiny errors become denormal numbers, which are many times slower.
    errors[np.abs(errors) < 1e-10] = 0
    back = errors @ network.second.T * gates
    return columns.T @ back, back.sum(axis=0), hidden.T @ errors
