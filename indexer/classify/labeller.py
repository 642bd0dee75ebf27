"""Predicting every facet of a page, and saying why: the shipped models, and a user's own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from ..core.document import Document
from ..core.errors import InputError, did_you_mean
from ..core.labels import Prediction
from ..core.page import Page
from ..core.schemes import GENRE, TOPIC
from .default.features import PageBatch
from .methods import Classifier
from .model_file import Model, read_model

SHIPPED = Path(__file__).parent / "models"
SECOND_STAGE = SHIPPED / "second-stage.model"
LABELS_SHOWN = 3
REASONS_SHOWN = 10


def shipped_path(facet: str) -> Path:
    return SHIPPED / f"{facet}.model"


@cache
def shipped_model(facet: str) -> Model:
    return read_model(shipped_path(facet))


class Labeller:
    """Of several models for one facet the last wins. Shipped models load on first use."""

    def __init__(self, models: Sequence[Model] = ()) -> None:
        self._given = {model.facet: model for model in models}
        self.facets = (GENRE, TOPIC, *sorted(self._given.keys() - {GENRE, TOPIC}))

    def __reduce__(self) -> tuple[Any, ...]:
        return Labeller, (tuple(self._given.values()),)

    @cached_property
    def fingerprint(self) -> str:
        """Changes when any facet's model does."""
        digest = xxhash.xxh3_64(SECOND_STAGE.read_bytes())
        for facet in self.facets:
            given = self._given.get(facet)
            digest.update(given.content if given else shipped_path(facet).read_bytes())
        return digest.hexdigest()

    def model(self, facet: str) -> Model:
        if facet not in self.facets:
            raise InputError(
                f"There is no model for the facet '{facet}'. {did_you_mean(facet, self.facets)}"
                "Make one with 'genrefacet train', and give it with --model."
            )
        return self._given.get(facet) or shipped_model(facet)

    def predict(self, pages: Sequence[Page]) -> list[dict[str, Prediction]]:
        """For each page, facet to prediction."""
        if not pages:
            return []
        batch = PageBatch(pages)
        columns = [predictions(self.model(facet).classifier, batch) for facet in self.facets]
        return [dict(zip(self.facets, row, strict=True)) for row in zip(*columns, strict=True)]

    def for_site(
        self, sample: Sequence[Document]
    ) -> Callable[[Sequence[Document]], list[dict[str, Prediction]]] | None:
        """What revises predictions for the pages of the sampled site, if any model does."""
        from .second_stage.stage import FEWEST_PAGES, SecondStage, revisable

        if sum(document.page.has_html for document in sample) < FEWEST_PAGES:
            return None
        return SecondStage(self, sample) if revisable(self) else None


def predictions(classifier: Classifier, pages: Sequence[Page]) -> list[Prediction]:
    return likeliest(classifier.probabilities(pages), classifier.classes)


def likeliest(probabilities: np.ndarray, names: tuple[str, ...]) -> list[Prediction]:
    """Each row's two likeliest labels."""
    best = np.argsort(-probabilities, axis=1, kind="stable")[:, :2]
    confidences = np.take_along_axis(probabilities, best, axis=1).astype(float).round(4)
    if len(names) == 1:
        return [Prediction(names[0], 1.0)] * len(probabilities)
    return [
        Prediction(names[first], confidence, names[second], runner_up_confidence)
        for (first, second), (confidence, runner_up_confidence) in zip(
            best.tolist(), confidences.tolist(), strict=True
        )
    ]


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
