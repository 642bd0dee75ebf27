"""Why a page got its label: the likeliest labels, and what spoke for each."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.page import Page
from .methods import Classifier

LABELS_SHOWN = 3
REASONS_SHOWN = 10


@dataclass(frozen=True, slots=True)
class LikelyLabel:
    label: str
    confidence: float
    reasons: tuple[tuple[str, float], ...]  # strongest first, in the method's own units

    def to_json(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "confidence": round(self.confidence, 4),
            "reasons": [
                {"feature": feature, "weight": round(weight, 4)} for feature, weight in self.reasons
            ],
        }


def likely_labels(classifier: Classifier, page: Page) -> list[LikelyLabel]:
    """Likeliest first."""
    probabilities = classifier.probabilities([page])[0]
    columns = np.argsort(-probabilities, kind="stable")[:LABELS_SHOWN]
    likely = ((classifier.classes[column], float(probabilities[column])) for column in columns)
    return [
        LikelyLabel(label, confidence, _reasons(classifier, page, label))
        for label, confidence in likely
    ]


def _reasons(classifier: Classifier, page: Page, label: str) -> tuple[tuple[str, float], ...]:
    reasons = classifier.reasons(page, label)[:REASONS_SHOWN]
    return tuple((feature, float(weight)) for feature, weight in reasons if weight > 0)
