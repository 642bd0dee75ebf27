"""What a classification method provides, so that all are trained, saved and applied alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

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
        """A row a page and a column a class; each row sums to 1."""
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
