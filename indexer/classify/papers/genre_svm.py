"""Dong, Lin and Yang's classifier: a few dozen numbers on a page's form, scaled, and an SVM.

Page.features holds their fixed features (sections 4.1 to 4.3). Added here are those that they
draw from the corpus: for each class, a bag of its frequent words and one of its URLs' words.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...core.page import Page
from ..compatibility import page_numbers, present_names
from ..methods import Weights, softmax
from .words import CONTENT, is_term, require_positive, strongest, word_counts, words_in

PARAMETERS: Mapping[str, Any] = {"c": 10.0, "class_words": 20, "url_words": 10}

_URL = ("url",)
_ARRAYS = ("least", "most", "typical", "coefficients", "intercepts")
_FEWEST_HOLDERS = 2  # a word of one page says nothing of its class
_SHARPNESSES = np.geomspace(0.5, 8, 25)


@dataclass(frozen=True, slots=True)
class WordBag:
    """One feature: how often any of these words stands in these zones of a page."""

    name: str
    zones: tuple[str, ...]
    words: tuple[str, ...]


@dataclass(frozen=True)
class FormFeatures:
    fixed: tuple[str, ...]  # keys of Page.features
    bags: tuple[WordBag, ...]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return self.fixed + tuple(bag.name for bag in self.bags)

    def of(self, pages: Sequence[Page]) -> np.ndarray:
        rows = [self._row(page) for page in pages]
        return np.array(rows, dtype=float).reshape(len(pages), len(self.names))

    def _row(self, page: Page) -> list[float]:
        counts: dict[tuple[str, ...], Counter[str]] = {
            zones: word_counts(page, zones) for zones in (CONTENT, _URL)
        }
        in_bags = [sum([counts[bag.zones].get(word, 0) for word in bag.words]) for bag in self.bags]
        numbers = page_numbers(page)
        return [numbers.get(name, 0.0) for name in self.fixed] + in_bags


@dataclass(frozen=True, slots=True)
class GenreSvm:
    classes: tuple[str, ...]
    features: FormFeatures
    least: np.ndarray  # of each feature in training
    most: np.ndarray
    typical: np.ndarray  # its mean, scaled
    coefficients: np.ndarray  # a row a class, against the rest
    intercepts: np.ndarray

    def probabilities(self, pages: Sequence[Page]) -> np.ndarray:
        return softmax(self._scaled(pages) @ self.coefficients.T + self.intercepts)

    def reasons(self, page: Page, label: str) -> list[tuple[str, float]]:
        """What raised the label's margin above that of the average page."""
        unusual = self._scaled([page])[0] - self.typical
        parts = unusual * self.coefficients[self.classes.index(label)]
        names = (
            f"{'high' if above > 0 else 'low'} {name}"
            for name, above in zip(self.features.names, unusual, strict=True)
        )
        return strongest(zip(names, parts, strict=True))

    def weights(self) -> Weights:
        bags = [[bag.name, bag.zones, bag.words] for bag in self.features.bags]
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        return Weights({"fixed": self.features.fixed, "bags": bags}, arrays)

    def _scaled(self, pages: Sequence[Page]) -> np.ndarray:
        return min_max(self.features.of(pages), self.least, self.most)


def min_max(values: np.ndarray, least: np.ndarray, most: np.ndarray) -> np.ndarray:
    """Dong, Lin and Yang, equation 5. A value beyond the range seen in training is cut to it."""
    return (values.clip(least, most) - least) / np.where(most > least, most - least, 1)


def class_words(
    documents: Iterable[set[str]], labels: Sequence[str], how_many: int
) -> dict[str, tuple[str, ...]]:
    """For each label, the words whose share of its documents most exceeds that of the rest."""
    sizes = Counter(labels)
    holders = {label: Counter[str]() for label in sorted(sizes)}
    everywhere: Counter[str] = Counter()
    for words, label in zip(documents, labels, strict=True):
        holders[label].update(words)
        everywhere.update(words)
    chosen = {}
    for label, own in holders.items():
        inside, outside = sizes[label], len(labels) - sizes[label]
        leads = (
            (word, count / inside - (everywhere[word] - count) / outside)
            for word, count in own.items()
            if count >= _FEWEST_HOLDERS and is_term(word)
        )
        chosen[label] = tuple(word for word, _ in strongest(leads)[:how_many])
    return chosen


def check(parameters: Mapping[str, Any]) -> None:
    require_positive(parameters, "c")


def fit(pages: Sequence[Page], labels: Sequence[str], parameters: Mapping[str, Any]) -> GenreSvm:
    features = _choose_features(pages, labels, parameters)
    values = features.of(pages)
    least, most = values.min(axis=0), values.max(axis=0)
    scaled = min_max(values, least, most)
    classes = tuple(sorted(set(labels)))
    numbers = np.array([classes.index(label) for label in labels])
    coefficients, intercepts = _fit_svm(scaled, numbers, parameters["c"])
    sharpness = _sharpness(scaled @ coefficients.T + intercepts, numbers)
    return GenreSvm(
        classes,
        features,
        least,
        most,
        scaled.mean(axis=0),
        coefficients * sharpness,
        intercepts * sharpness,
    )


def restore(classes: tuple[str, ...], weights: Weights) -> GenreSvm:
    settings = weights.settings
    bags = (WordBag(name, tuple(zones), tuple(words)) for name, zones, words in settings["bags"])
    features = FormFeatures(present_names(settings["fixed"]), tuple(bags))
    return GenreSvm(classes, features, *(weights.arrays[name] for name in _ARRAYS))


def _choose_features(
    pages: Sequence[Page], labels: Sequence[str], parameters: Mapping[str, Any]
) -> FormFeatures:
    bags = []
    for kind, zones in (("class_words", CONTENT), ("url_words", _URL)):
        chosen = class_words(
            (set(words_in(page, zones)) for page in pages), labels, parameters[kind]
        )
        bags += [WordBag(f"{kind}:{label}", zones, words) for label, words in chosen.items()]
    fixed = sorted(set().union(*(page.features for page in pages)))
    return FormFeatures(tuple(fixed), tuple(bags))


def _fit_svm(scaled: np.ndarray, numbers: np.ndarray, c: float) -> tuple[np.ndarray, np.ndarray]:
    from sklearn.svm import LinearSVC

    svm = LinearSVC(C=c, class_weight="balanced", tol=1e-3)
    svm.set_params(dual=False).fit(scaled, numbers)  # the primal converges for any C, unseeded
    coefficients, intercepts = np.asarray(svm.coef_), np.asarray(svm.intercept_)
    if len(coefficients) > 1:
        return coefficients, intercepts
    return np.vstack([-coefficients, coefficients]), np.hstack([-intercepts, intercepts])


def _sharpness(margins: np.ndarray, numbers: np.ndarray) -> float:
    """The factor with which the softmax of the margins best fits the labels. It changes none."""
    rows = np.arange(len(numbers))
    fits = [np.log(softmax(margins * one)[rows, numbers] + 1e-9).sum() for one in _SHARPNESSES]
    return float(_SHARPNESSES[np.argmax(fits)])
