"""The default method: one ensemble for pages with HTML, and one for text without it.

One model for both is a point worse on HTML, since it learns to do without the markup.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.errors import InputError
from ...core.page import Page
from ..methods import Weights, softmax
from .ensemble import Ensemble, restore_ensemble
from .features import PageBatch
from .word_table import LATEST_TABLE, WordTable, word_table

PARAMETERS: Mapping[str, Any] = {
    "terms": 60_000,  # the most that each ensemble keeps
    "hidden": 64,  # units of the network
    "layers": 1,  # hidden ones. A second has half as many units
    "steps": 2000,  # the most batches that it learns from
    "numbers": 1.8,  # how much it makes of the page's numbers, beside its words
    "balance": 0.45,  # 0 leaves rare labels rare; 1 gives all labels the same weight
    "rounds": 1,  # of learning, on held-out sites, how far to trust each zone
    "held_out": 700,  # pages that are enough for that, and for calibration
    "copies": True,  # also learn from each page's bare text and a snippet
    "grafts": False,  # also learn from articles set into other pages' templates
    "specialists": False,  # the SVM leaves all but the terms to the network
    "number_units": 0,  # of a second network, which reads the numbers alone
    "mixup": False,  # the network learns from mixtures of two pages
}
_PAGES_AT_ONCE = 64


def check(parameters: Mapping[str, Any]) -> None:
    limits = {"terms": 2_000_000, "hidden": 2048, "layers": 2, "rounds": 10, "held_out": 10_000_000}
    ranges = {name: (1, most) for name, most in limits.items()}
    ranges |= {"steps": (1, 100_000), "numbers": (0, 10), "balance": (0, 1)}
    ranges["number_units"] = (0, 2048)
    for name, (least, most) in ranges.items():
        if not least <= parameters[name] <= most:
            raise InputError(
                f"The parameter {name} cannot be {parameters[name]}. Give {least} to {most:,}."
            )


@dataclass(frozen=True, slots=True)
class DefaultClassifier:
    classes: tuple[str, ...]
    ensembles: tuple[Ensemble, ...]  # for HTML, then for text; or one for both

    @property
    def table(self) -> WordTable:
        return self.ensembles[0].table

    def probabilities(self, pages: Sequence[Page]) -> np.ndarray:
        features = PageBatch.of(pages).features(self.table)
        scores = np.empty((len(pages), len(self.classes)))
        for ensemble in self.ensembles:
            own = [row for row, page in enumerate(pages) if self._ensemble(page) is ensemble]
            for start in range(0, len(own), _PAGES_AT_ONCE):
                rows = own[start : start + _PAGES_AT_ONCE]
                scores[rows] = ensemble.scores(
                    [pages[row] for row in rows], [features[row] for row in rows]
                )
        return softmax(scores)

    def reasons(self, page: Page, label: str) -> list[tuple[str, float]]:
        return self._ensemble(page).reasons(page, label)

    def weights(self) -> Weights:
        parts = [ensemble.weights() for ensemble in self.ensembles]
        arrays = {}
        for number, part in enumerate(parts):
            arrays |= part.prefixed(f"{number}.")
        return Weights(
            {"word_table": self.table.digest, "ensembles": [part.settings for part in parts]},
            arrays,
        )

    def _ensemble(self, page: Page) -> Ensemble:
        return self.ensembles[0 if page.has_html else -1]


def fit(
    pages: Sequence[Page], labels: Sequence[str], parameters: Mapping[str, Any]
) -> DefaultClassifier:
    from .ensemble_trainer import fit_ensembles

    ensembles = fit_ensembles(pages, labels, word_table(LATEST_TABLE), {**PARAMETERS, **parameters})
    return DefaultClassifier(ensembles[0].classes, ensembles)


def restore(classes: tuple[str, ...], weights: Weights) -> DefaultClassifier:
    table = word_table(weights.settings["word_table"])
    ensembles = [
        restore_ensemble(classes, table, weights.inner(f"{number}.", settings))
        for number, settings in enumerate(weights.settings["ensembles"])
    ]
    if not ensembles:
        raise ValueError("there is no ensemble")
    return DefaultClassifier(classes, tuple(ensembles))
