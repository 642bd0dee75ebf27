"""A network of one or two hidden layers over a page's dense columns.

It sees what a sum of weights cannot, such as many pictures together with little text. It is as
accurate as scikit-learn's, a little quicker, and can learn from the mixed labels of `mixup`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ..methods import softmax

_BATCH = 128
_EPOCHS = 40
_FEWEST_STEPS = 60
_HIDDEN_DROPOUT = {1: 0.4, 2: 0.25}  # by the number of layers
_RATE, _DECAY = 3e-3, 0.2
_MIXUP_ALPHA = 0.4  # as in Zhang et al., "mixup: Beyond Empirical Risk Minimization"
_LAYER_NAMES = ("first", "middle")  # in model files, where the output's weights are "second"


@dataclass(frozen=True, slots=True)
class Network:
    """It reads the last of a page's columns, as many as its first layer takes."""

    layers: tuple[np.ndarray, ...]  # the weights of each hidden layer
    biases: tuple[np.ndarray, ...]
    output: np.ndarray

    @property
    def inputs(self) -> int:
        return len(self.layers[0])

    def scores(self, columns: np.ndarray) -> np.ndarray:
        """A row at a time, since a product of whole matrices would round by their size."""
        values = columns[..., None, -self.inputs :]
        for layer, bias in zip(self.layers, self.biases, strict=True):
            values = np.maximum(values @ layer + bias, 0)
        return (values @ self.output)[..., 0, :]

    def slopes(self, columns: np.ndarray) -> np.ndarray:
        """The linear weights that the network amounts to for one page."""
        values, active = columns[-self.inputs :], []
        for layer, bias in zip(self.layers, self.biases, strict=True):
            values = np.maximum(values @ layer + bias, 0)
            active.append(layer * (values > 0))
        slopes = np.linalg.multi_dot([*active, self.output])
        return np.pad(slopes, ((len(columns) - self.inputs, 0), (0, 0)))

    def scaled(self, gains: np.ndarray | float, share: float = 1.0) -> "Network":
        """One that gives `share` of what this one scores for the columns times `gains`."""
        first = self.layers[0] * np.reshape(np.float32(gains), (-1, 1))
        return replace(self, layers=(first, *self.layers[1:]), output=share * self.output)

    def arrays(self, prefix: str = "") -> dict[str, np.ndarray]:
        arrays = {"second": self.output}
        for name, layer, bias in zip(_LAYER_NAMES, self.layers, self.biases, strict=False):
            arrays |= {name: layer, f"{name}_bias": bias}
        return {prefix + name: array.astype(np.float16) for name, array in arrays.items()}


def restore_network(arrays: Mapping[str, np.ndarray], classes: int, prefix: str = "") -> Network:
    """Raises ValueError or KeyError for arrays that do not make one."""

    def floats(name: str, *shape: int) -> np.ndarray:
        array = arrays[prefix + name]
        if array.shape != shape or not np.isfinite(array).all():
            raise ValueError(f"the array {prefix}{name} does not fit")
        return array.astype(np.float32)

    layers, biases, width = [], [], len(arrays[f"{prefix}first"])
    for name in _LAYER_NAMES if f"{prefix}middle" in arrays else _LAYER_NAMES[:1]:
        units = arrays[f"{prefix}{name}_bias"].size
        layers.append(floats(name, width, units))
        biases.append(floats(f"{name}_bias", units))
        width = units
    return Network(tuple(layers), tuple(biases), floats("second", width, classes))


def fit_network(
    columns: np.ndarray,
    targets: np.ndarray,
    units: Sequence[int],
    most_steps: int,
    mixup: bool = False,
    input_dropout: float = 0.55,
) -> Network:
    """AdamW, seeded. A row of `targets` has its weight in its class's column."""
    random = np.random.default_rng(0)
    length = float(np.sqrt(np.vecdot(columns, columns).mean())) + 1e-6
    spreads = 0.5 / length, *(size**-0.5 for size in units[:-1]), 0.01
    shapes = pairwise((columns.shape[1], *units, targets.shape[1]))
    *layers, output = (
        random.standard_normal(shape, np.float32) * spread
        for shape, spread in zip(shapes, spreads, strict=True)
    )
    network = Network(tuple(layers), tuple(np.zeros(size, np.float32) for size in units), output)
    parts = *network.layers, *network.biases, network.output
    moments = [(np.zeros_like(part), np.zeros_like(part)) for part in parts]
    steps = min(max(_EPOCHS * len(columns) // _BATCH, _FEWEST_STEPS), most_steps)
    # Drawing rows by their weight spends no time on those that hardly count.
    mass = targets.sum(axis=1, dtype=float)
    labels = (targets > 0).astype(np.float32)
    dropouts = (
        _masks(columns.shape[1], input_dropout, random),
        *(_masks(size, _HIDDEN_DROPOUT[len(units)], random) for size in units),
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
    *hidden_masks: np.ndarray,
) -> tuple[np.ndarray, ...]:
    """Of the layers, the biases and the output, in that order."""
    values, gates = [columns * column_mask], []
    for layer, bias, mask in zip(network.layers, network.biases, hidden_masks, strict=True):
        sums = values[-1] @ layer + bias
        gates.append((sums > 0) * mask)
        values.append(sums * gates[-1])
    errors = [(softmax(values[-1] @ network.output) - labels) / len(labels)]
    # Left alone, tiny errors become denormal numbers, which are many times slower.
    errors[0][np.abs(errors[0]) < 1e-10] = 0
    for above, gate in zip((network.output, *network.layers[:0:-1]), gates[::-1], strict=True):
        errors.insert(0, errors[0] @ above.T * gate)
    *layers, output = (below.T @ error for below, error in zip(values, errors, strict=True))
    return *layers, *(error.sum(axis=0) for error in errors[:-1]), output
