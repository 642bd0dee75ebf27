"""Labels written parent/child, as in Gu et al.: one classifier picks the parent, one its child.

Gu et al. hand a page on only if the first level accepts it, so a near miss there is final. Here
P(parent/child) = P(parent) x P(child | parent), which also gives the whole label a confidence.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.page import Page
from .default.features import PageBatch
from .methods import DEFAULT, METHOD_NAMES, Classifier, Method, Weights, method_named

PARAMETERS: Mapping[str, Any] = {"method": DEFAULT, "parameters": {}}


def has_levels(labels: Iterable[str]) -> bool:
    return any("/" in label for label in labels)


def parent_of(label: str) -> str:
    return label.partition("/")[0]


@dataclass(frozen=True, slots=True)
class TwoLevelClassifier:
    classes: tuple[str, ...]
    method: str
    parents: Classifier | None  # None if there is only one parent
    children: Mapping[str, Classifier]  # for each parent that has several, among whole labels

    def probabilities(self, pages: Sequence[Page]) -> np.ndarray:
        batch = PageBatch.of(pages)
        result = np.ones((len(pages), len(self.classes)))
        if self.parents:
            columns = [self.parents.classes.index(parent_of(label)) for label in self.classes]
            result *= self.parents.probabilities(batch)[:, columns]
        for child in self.children.values():
            columns = [self.classes.index(label) for label in child.classes]
            result[:, columns] *= child.probabilities(batch)
        return result

    def reasons(self, page: Page, label: str) -> list[tuple[str, float]]:
        """What spoke for the parent and what spoke for the child, added up."""
        parent = parent_of(label)
        totals = dict(self.parents.reasons(page, parent) if self.parents else ())
        if child := self.children.get(parent):
            for reason, strength in child.reasons(page, label):
                totals[reason] = totals.get(reason, 0.0) + strength
        return sorted(totals.items(), key=lambda item: -item[1])

    def weights(self) -> Weights:
        levels: list[tuple[str | None, Classifier]] = [(None, self.parents)] if self.parents else []
        levels += self.children.items()
        parts, arrays = [], {}
        for number, (parent, classifier) in enumerate(levels):
            own = classifier.weights()
            parts.append(
                {"parent": parent, "classes": classifier.classes, "settings": own.settings}
            )
            arrays |= own.prefixed(f"{number}.")
        return Weights({"method": self.method, "parts": parts}, arrays)


def fit(
    pages: Sequence[Page],
    labels: Sequence[str],
    parameters: Mapping[str, Any],
    method: Method | None = None,
) -> TwoLevelClassifier:
    """`method` stands in for the one that the parameters name, to fit it elsewhere."""
    method = method or method_named(parameters["method"])
    inner = {**method.PARAMETERS, **parameters["parameters"]}
    parents = [parent_of(label) for label in labels]
    children = {}
    for parent in sorted(set(parents)):
        members = [index for index, own in enumerate(parents) if own == parent]
        own_labels = [labels[index] for index in members]
        if len(set(own_labels)) > 1:
            children[parent] = method.fit([pages[index] for index in members], own_labels, inner)
    first = method.fit(pages, parents, inner) if len(set(parents)) > 1 else None
    return TwoLevelClassifier(tuple(sorted(set(labels))), parameters["method"], first, children)


def restore(classes: tuple[str, ...], weights: Weights) -> TwoLevelClassifier:
    name = weights.settings["method"]
    if name not in METHOD_NAMES:
        raise ValueError(f"no such method: {name}")
    levels = {}
    for number, part in enumerate(weights.settings["parts"]):
        own = weights.inner(f"{number}.", part["settings"])
        levels[part["parent"]] = method_named(name).restore(tuple(part["classes"]), own)
    return TwoLevelClassifier(classes, name, levels.pop(None, None), levels)
