"""Scoring predictions against labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ...core.iterators import batches
from ...core.labels import Prediction
from ...core.page import Page
from ..labeller import predictions
from ..methods import Classifier

CALIBRATION_BINS = 10
_CONFUSIONS_SHOWN = 10
_BATCH = 256


@dataclass(frozen=True, slots=True)
class ClassScores:
    precision: float
    recall: float
    f1: float
    support: int


@dataclass(frozen=True, slots=True)
class Confusion:
    label: str
    predicted: str
    pages: float


@dataclass(frozen=True, slots=True)
class CalibrationBin:
    """The predictions whose confidence falls in one tenth of the scale."""

    confidence: float
    accuracy: float
    pages: float


@dataclass(frozen=True, slots=True)
class Scores:
    """Where each page was predicted several times, as in repeated folds, counts are means."""

    pages: int
    accuracy: float
    per_class: dict[str, ClassScores]  # every label that was given or predicted, in order
    confusions: tuple[Confusion, ...]  # commonest first
    calibration: tuple[CalibrationBin, ...]

    @property
    def macro_f1(self) -> float:
        return float(np.mean([scores.f1 for scores in self.per_class.values()]))

    @property
    def calibration_error(self) -> float:
        """Expected calibration error: the mean gap between confidence and accuracy."""
        gaps = (part.pages * abs(part.confidence - part.accuracy) for part in self.calibration)
        return sum(gaps) / self.pages

    def to_json(self) -> dict[str, Any]:
        return {
            "accuracy": round(self.accuracy, 4),
            "macro_f1": round(self.macro_f1, 4),
            "calibration_error": round(self.calibration_error, 4),
            "pages": self.pages,
            "per_class": {
                label: {name: round(value, 4) for name, value in asdict(scores).items()}
                for label, scores in self.per_class.items()
            },
            "confusions": [asdict(confusion) for confusion in self.confusions[:_CONFUSIONS_SHOWN]],
        }


def score(
    truth: Sequence[str], predicted: Sequence[str], confidences: Sequence[float], repeats: int = 1
) -> Scores:
    """With `repeats`, the sequences hold each page that many times."""
    pairs = Counter(zip(truth, predicted, strict=True))
    given, said = Counter(truth), Counter(predicted)
    per_class = {
        label: _class_scores(pairs[label, label], given[label], said[label], repeats)
        for label in sorted(given | said)
    }
    confusions = (
        Confusion(label, mistake, count if repeats == 1 else round(count / repeats, 2))
        for (label, mistake), count in sorted(pairs.items(), key=lambda pair: (-pair[1], pair[0]))
        if label != mistake
    )
    right = np.array([one == other for one, other in zip(truth, predicted, strict=True)])
    calibration = _calibration(np.asarray(confidences, dtype=float), right, repeats)
    pages = len(truth) // repeats
    return Scores(pages, float(right.mean()), per_class, tuple(confusions), calibration)


def score_predictions(truth: Sequence[str], said: Sequence[Prediction], repeats: int = 1) -> Scores:
    return score(truth, [one.value for one in said], [one.confidence for one in said], repeats)


def predict_all(classifier: Classifier, pages: Sequence[Page]) -> list[Prediction]:
    """In batches, so that memory does not grow with the pages."""
    return [said for batch in batches(pages, _BATCH) for said in predictions(classifier, batch)]


def evaluate_classifier(
    classifier: Classifier, pages: Sequence[Page], labels: Sequence[str]
) -> Scores:
    return score_predictions(labels, predict_all(classifier, pages))


def _class_scores(right: int, given: int, said: int, repeats: int) -> ClassScores:
    return ClassScores(
        precision=right / said if said else 0.0,
        recall=right / given if given else 0.0,
        f1=2 * right / (given + said),
        support=given // repeats,
    )


def _calibration(
    confidences: np.ndarray, right: np.ndarray, repeats: int
) -> tuple[CalibrationBin, ...]:
    bins = np.minimum((confidences * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    members = (bins == number for number in np.unique(bins))
    return tuple(
        CalibrationBin(
            float(confidences[inside].mean()),
            float(right[inside].mean()),
            int(inside.sum()) / repeats,
        )
        for inside in members
    )
