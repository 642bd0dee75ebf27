"""The two ways to score a facet on labelled pages: with trained models, or by cross-validation."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..classify.labeller import Labeller
from ..classify.model_file import read_model
from ..classify.training.cross_validation import cross_validate
from ..classify.training.evaluation import Scores, evaluate_classifier
from ..classify.training.examples import Sample
from ..classify.training.label_sheet import SITE_COLUMN, LabelSheet
from ..classify.training.trainer import Trainer, learnable_labels, reads_html
from ..core.errors import InputError
from ..core.labels import Spelling
from ..core.schemes import GENRE, TOPIC


@dataclass(frozen=True, slots=True)
class FacetResult:
    scores: Scores
    fields: dict[str, Any]  # the public form
    procedure: str  # how the scores were got, in a sentence
    never_predicted: Sequence[str] = ()  # labels of the pages that the model does not have


class ModelTest:
    """Scores the models in these files, and the shipped ones for other facets."""

    def __init__(self, files: Sequence[Path]) -> None:
        models = [read_model(file) for file in files]
        self._labeller = Labeller(models)
        self._files = {model.facet: file for model, file in zip(models, files, strict=True)}

    def facets_in(self, sheet: LabelSheet) -> list[str]:
        """A model that was named must have its column; a shipped one need not."""
        facets = [f for f in self._labeller.facets if f in self._files or sheet.has_labels(f)]
        if not facets:
            raise InputError(
                f"There is no model for any column of {sheet.path} ({', '.join(sheet.columns)}). "
                "Give one with --model, or cross-validate with --facet COLUMN --folds 10."
            )
        return facets

    def reads_html(self, facets: Sequence[str]) -> bool:
        return any(reads_html(self._labeller.model(facet)) for facet in facets)

    def run(self, facet: str, sample: Sample, progress: Callable[[int, int], None]) -> FacetResult:
        classifier = self._labeller.model(facet).classifier
        labels = list(map(Spelling(classifier.classes).of, sample.labels))
        unknown = sorted(set(labels) - set(classifier.classes))
        scores = evaluate_classifier(classifier, sample.pages, labels)
        model = self._files[facet].name if facet in self._files else "the shipped model"
        return FacetResult(scores, scores.to_json(), f"Predicted by {model}.", unknown)


class MethodTest:
    """Scores a method by cross-validation."""

    def __init__(self, method: str, parameters: Sequence[str], folds: int, repeats: int) -> None:
        self.trainer = Trainer.from_options(method, parameters)
        self._name = " ".join([method, *parameters])
        self._folds = folds
        self._repeats = repeats

    def facets_in(self, sheet: LabelSheet) -> list[str]:
        built_in = [facet for facet in (GENRE, TOPIC) if sheet.has_labels(facet)]
        others = [column for column in sheet.columns if column != SITE_COLUMN]
        if not built_in and len(others) != 1:
            raise InputError(
                f"Say with --facet which column of {sheet.path} to learn: {', '.join(others)}."
            )
        return built_in or others

    def reads_html(self, facets: Sequence[str]) -> bool:
        return self.trainer.reads_html

    def run(self, facet: str, sample: Sample, progress: Callable[[int, int], None]) -> FacetResult:
        learnable_labels(facet, Counter(sample.labels))
        done = cross_validate(self.trainer, sample, self._folds, self._repeats, progress)
        split = "site" if done.by_site else "page, as there are not several sites"
        procedure = f"Method {self._name}, cross-validated in {done.folds} folds, split by {split}."
        if self._repeats > 1:
            procedure += (
                f" Means of {self._repeats:,} repeats, whose accuracy runs from "
                f"{min(done.accuracies):.3f} to {max(done.accuracies):.3f}."
            )
        return FacetResult(done.scores, done.to_json(), procedure)
