"""The second stage as the pass over a site uses it."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import cast

import numpy as np

from ...core.document import Document
from ...core.errors import InputError
from ...core.labels import Prediction
from ...core.schemes import GENRE, TOPIC
from ..correction_layer import CorrectionLayer
from ..default.classifier import DefaultClassifier
from ..labeller import SECOND_STAGE, Labeller, likeliest, shipped_model
from ..methods import Classifier
from ..model_archive import DamagedArchiveError
from .evidence import Opinions, SiteReader
from .reviser import Reviser, unpack_reviser

FACETS: tuple[str, ...] = (GENRE, TOPIC)
FEWEST_PAGES = 10  # on a smaller site it gains nothing


@cache
def shipped_reviser() -> Reviser:
    try:
        return unpack_reviser(SECOND_STAGE.read_bytes())
    except (OSError, DamagedArchiveError) as error:
        message = f"{SECOND_STAGE} is missing or damaged. Install genrefacet again."
        raise InputError(message) from error


def site_reader(sample: Sequence[Document], opinions: Opinions) -> SiteReader:
    classes = {facet: _shipped(facet).classes for facet in FACETS}
    return SiteReader(sample, opinions, classes, _shipped(GENRE).ensembles[0].numbers)


def revisable(labeller: Labeller) -> dict[str, Classifier]:
    """The stage has learnt the errors of the shipped models, so it revises no others."""
    classifiers = {facet: labeller.model(facet).classifier for facet in FACETS}
    return {
        facet: classifier
        for facet, classifier in classifiers.items()
        if _is_shipped(facet, getattr(classifier, "base", classifier))
    }


class SecondStage:
    """Gives new predictions for documents of the site that `sample` is of."""

    def __init__(self, labeller: Labeller, sample: Sequence[Document]) -> None:
        self._classifiers = revisable(labeller)
        self._only_shipped = all(_is_shipped(f, labeller.model(f).classifier) for f in FACETS)
        self._reader = site_reader(sample, self._opinions)

    def __call__(self, documents: Sequence[Document]) -> list[dict[str, Prediction]]:
        """Nothing for a page without HTML, such as a PDF."""
        revised: dict[str, dict[str, Prediction]] = {one.card.id: {} for one in documents}
        if html := [one for one in documents if one.page.has_html]:
            by_facet = shipped_reviser().probabilities(self._reader.evidence(html))
            for facet, classifier in self._classifiers.items():
                chances = by_facet[facet]
                if isinstance(classifier, CorrectionLayer):
                    chances = classifier.over(chances, [one.page for one in html])
                for one, said in zip(html, likeliest(chances, classifier.classes), strict=True):
                    revised[one.card.id][facet] = said
        return [revised[one.card.id] for one in documents]

    def _opinions(self, documents: Sequence[Document]) -> Sequence[Mapping[str, Prediction]]:
        if self._only_shipped:
            return [document.card.predictions for document in documents]
        return Labeller().predict([document.page for document in documents])


def _shipped(facet: str) -> DefaultClassifier:
    return cast(DefaultClassifier, shipped_model(facet).classifier)


def _is_shipped(facet: str, classifier: Classifier) -> bool:
    """By its weights, since a retrained model holds a copy of its base."""
    return isinstance(classifier, DefaultClassifier) and np.array_equal(
        classifier.ensembles[0].linear.dense, _shipped(facet).ensembles[0].linear.dense
    )
