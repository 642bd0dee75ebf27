"""What a classification method provides, and the methods by name, each imported when asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Protocol, cast

import numpy as np

from ..core.errors import InputError, did_you_mean
from ..core.page import Page


@dataclass(frozen=True, slots=True)
class Weights:
    """All that a model file holds of a classifier: JSON and arrays, never pickle."""

    settings: Mapping[str, Any]
    arrays: Mapping[str, np.ndarray]

    def prefixed(self, prefix: str) -> dict[str, np.ndarray]:
        """The arrays, as a classifier that wraps this one holds them among its own."""
        return {prefix + name: array for name, array in self.arrays.items()}

    def inner(self, prefix: str, settings: Mapping[str, Any]) -> "Weights":
        """The weights of a wrapped classifier, whose arrays were `prefixed`."""
        names = (name for name in self.arrays if name.startswith(prefix))
        return Weights(settings, {name.removeprefix(prefix): self.arrays[name] for name in names})


class Classifier(Protocol):
    """Predicts one facet, with NumPy alone."""

    @property
    def classes(self) -> tuple[str, ...]: ...

    def probabilities(self, pages: Sequence[Page]) -> np.ndarray:
        """A row a page and a column a class; each row sums to 1.

        Give several classifiers one `PageBatch`, and they share the work of reading its pages.
        """
        ...

    def reasons(self, page: Page, label: str) -> list[tuple[str, float]]:
        """The words and features that spoke for a label, strongest first."""
        ...

    def weights(self) -> Weights: ...


class Method(Protocol):
    """A module with these names."""

    PARAMETERS: Mapping[str, Any]  # what --param may set, with the defaults, which give the types

    def fit(
        self, pages: Sequence[Page], labels: Sequence[str], parameters: Mapping[str, Any]
    ) -> Classifier: ...

    def restore(self, classes: tuple[str, ...], weights: Weights) -> Classifier: ...


DEFAULT = "default"
TWO_LEVEL = "two-level"
ADAPTED = "adapted"

_MODULES = {
    DEFAULT: ".default.classifier",
    "genre-svm": ".papers.genre_svm",
    "sfc": ".papers.zoned_bayes",
    "jfc": ".papers.jfc",
    "knn": ".papers.knn",
    TWO_LEVEL: ".two_level",
    ADAPTED: ".correction_layer",
}
# What --method offers. The other two wrap any of these, and are never chosen by name.
METHOD_NAMES = tuple(name for name in _MODULES if name not in (TWO_LEVEL, ADAPTED))


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def is_method(name: str) -> bool:
    return name in _MODULES


def method_named(name: str) -> Method:
    if not is_method(name):
        raise InputError(
            f"Unknown method '{name}'. {did_you_mean(name, METHOD_NAMES)}"
            f"Use one of: {', '.join(METHOD_NAMES)}."
        )
    return cast(Method, import_module(_MODULES[name], __package__))
