"""A network of one hidden layer over a page's dense columns.

It sees what a sum of weights cannot, such as many pictures together with little text. It is as
accurate as scikit-learn's, a little quicker, and can learn from the mixed labels of `mixup`.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..methods import softmax

_BATCH = 128
_EPOCHS = 40
_FEWEST_STEPS = 60
_HIDDEN_DROPOUT = 0.4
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

    def joined(self, other: "Network", share: float) -> "Network":
        """One network that scores as both do. `other` reads only the last columns."""
        unread = len(self.first) - len(other.first)
        return Network(
            np.hstack([self.first, np.pad(other.first, ((unread, 0), (0, 0)))]),
            np.concatenate([self.first_bias, other.first_bias]),
            np.vstack([(1 - share) * self.second, share * other.second]),
        )


def fit_network(
    columns: np.ndarray,
    targets: np.ndarray,
    hidden: int,
    most_steps: int,
    mixup: bool = False,
    input_dropout: float = 0.55,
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
    steps = min(max(_EPOCHS * len(columns) // _BATCH, _FEWEST_STEPS), most_steps)
    # Drawing rows by their weight spends no time on those that hardly count.
    mass = targets.sum(axis=1, dtype=float)
    labels = (targets > 0).astype(np.float32)
    dropouts = (
        _masks(columns.shape[1], input_dropout, random),
        _masks(hidden, _HIDDEN_DROPOUT, random),
    )
    for step, rows in enumerate(random.choice(len(mass), (steps, _BATCH), p=mass / mass.sum()), 1):
        batch = columns[rows], labels[rows]
        batch = _mixed_up(*batch, random) if mixup else batch
        gradients = _gradients(network, *batch, *map(next, dropouts))
        rate = _RATE * min(step / 30, 1.01 - step / steps)
        for part, gradient, (mean, square) in zip(parts, gradients, moments, strict=True):
            # Sums stand for Adam's means, whose factors cancel, and nothing is allocated.
            mean *= 0.9
            mean += gradient
            square *= 0.99
            square += np.square(gradient, out=gradient)
            move = np.sqrt(square, out=gradient)
            move += 1e-7
            np.divide(mean, move, out=move)
            move *= rate * (1 - 0.99**step) ** 0.5
            part *= 1 - rate * _DECAY
            part -= move
    return network


def _mixed_up(
    columns: np.ndarray, labels: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Each row mixed with another, and their labels in the same shares."""
    own = random.beta(_MIXUP_ALPHA, _MIXUP_ALPHA, (len(labels), 1)).astype(np.float32)
    return own * columns + (1 - own) * columns[::-1], own * labels + (1 - own) * labels[::-1]


def _masks(width: int, share: float, random: np.random.Generator) -> Iterator[np.ndarray]:
    """Dropout for a batch. Each is a stretch of one long draw, since drawing is slow."""
    size = _BATCH * width
    drawn = (random.random(2 * size, np.float32) > share) * np.float32(1 / (1 - share))
    while True:
        yield drawn[random.integers(size) :][:size].reshape(_BATCH, width)


def _gradients(
    network: Network,
    columns: np.ndarray,
    labels: np.ndarray,
    column_mask: np.ndarray,
    hidden_mask: np.ndarray,
) -> tuple[np.ndarray, ...]:
    columns = columns * column_mask
    sums = columns @ network.first + network.first_bias
    gates = (sums > 0) * hidden_mask
    hidden = sums * gates
    errors = (softmax(hidden @ network.second) - labels) / len(labels)
    # Left alone, tiny errors become denormal numbers, which are many times slower.
    errors[np.abs(errors) < 1e-10] = 0
    back = errors @ network.second.T * gates
    return columns.T @ back, back.sum(axis=0), hidden.T @ errors
