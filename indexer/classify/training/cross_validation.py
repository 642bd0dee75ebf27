"""Cross-validation in which a site's pages stay together, as they will when a model meets a crawl.

Pages of one site share a template, so a model tested on a site that it has seen looks better
than it is.
"""

import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from ...core.errors import InputError
from ...core.labels import Prediction
from .evaluation import Scores, predict_all, score_predictions
from .examples import Sample
from .trainer import Trainer

_FEWEST_PAGES_IN_A_FOLD = 2  # of a label, for a method to be fitted to it


@dataclass(frozen=True, slots=True)
class CrossValidation:
    scores: Scores  # of every page's prediction by the model that had not seen it
    folds: int  # fewer than were asked for, if there are fewer sites
    by_site: bool
    accuracies: tuple[float, ...]  # of each repeat

    def to_json(self) -> dict[str, Any]:
        return self.scores.to_json() | {
            "folds": self.folds,
            "by_site": self.by_site,
            "repeat_accuracies": [round(accuracy, 4) for accuracy in self.accuracies],
        }


def has_sites(sites: Sequence[str]) -> bool:
    return len(set(sites) - {""}) > 1


def site_folds(
    labels: Sequence[str], sites: Sequence[str], folds: int, seed: int = 0
) -> list[np.ndarray]:
    """The indexes that each fold holds out: whole sites, with the labels spread evenly.

    A page without a site stands alone, and so does every page if there is only one site.
    """
    from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

    groups = [site or f"/{index}" for index, site in enumerate(sites)]
    by_site = has_sites(sites)
    folds = min(folds, max(Counter(labels).values()), len(set(groups)) if by_site else folds)
    if folds < 2:
        raise InputError("Too few examples to cross-validate. Label more pages.")
    splitter = (StratifiedGroupKFold if by_site else StratifiedKFold)(
        folds, shuffle=True, random_state=seed
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # that a rare label cannot be in every fold
        splits = splitter.split(np.zeros(len(labels)), labels, groups if by_site else None)
        return [held_out for _, held_out in splits if len(held_out)]


def cross_validate(
    trainer: Trainer,
    sample: Sample,
    folds: int = 10,
    repeats: int = 1,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> CrossValidation:
    """Seeded: the same sample gives the same folds, whatever the method."""
    said: list[Prediction] = []
    accuracies = []
    plans = [site_folds(sample.labels, sample.sites, folds, seed) for seed in range(repeats)]
    done = count(1)
    total = sum(map(len, plans))
    for plan in plans:
        own = held_out_predictions(trainer, sample, plan, lambda: on_progress(next(done), total))
        accuracies.append(score_predictions(sample.labels, own).accuracy)
        said += own
    scores = score_predictions(sample.labels * repeats, said, repeats)
    return CrossValidation(scores, len(plans[0]), has_sites(sample.sites), tuple(accuracies))


def held_out_predictions(
    trainer: Trainer,
    sample: Sample,
    folds: Sequence[np.ndarray],
    on_fold: Callable[[], None] = lambda: None,
) -> list[Prediction]:
    """For each page in order, by a classifier fitted to the other folds."""
    said: dict[int, Prediction] = {}
    for held_out in folds:
        classifier = trainer.fit(training_part(sample, held_out))
        own = predict_all(classifier, sample.take(held_out).pages)
        said.update(zip(held_out.tolist(), own, strict=True))
        on_fold()
    return [said[index] for index in range(len(sample))]


def training_part(sample: Sample, held_out: np.ndarray) -> Sample:
    """The other pages, less the labels of which too few are left."""
    rest = sample.take(np.setdiff1d(np.arange(len(sample)), held_out))
    counts = Counter(rest.labels)
    enough = [label for label, pages in counts.items() if pages >= _FEWEST_PAGES_IN_A_FOLD]
    if len(enough) < 2:
        raise InputError(
            "Too few examples to cross-validate: with one fold held out, fewer than two labels "
            "are left to learn. Label more pages, and for each label pages of several sites."
        )
    return rest.with_labels(enough)
