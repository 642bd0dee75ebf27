"""Gu et al.'s classifier: words weighted by tag zone and IDF, joint features, and naive Bayes.

Without joint features it is their single feature categorization, the method `sfc`.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log
from typing import Any

import numpy as np
from selectolax.lexbor import LexborNode

from ...core.page import MAIN, SIDE, TITLE, Page
from ...text.analyzer import Analyzer
from ..methods import Weights, softmax
from .joint_features import MarkupCounts, joint_counter, texts
from .words import is_term, require_positive, strongest, word_counts

PARAMETERS: Mapping[str, Any] = {"top_words": 45, "zone_weights": True}
READS_HTML = True  # for the emphasis zone, which only training weights

ZONE_WEIGHTS = (4, 2, 1)  # Gu et al., equation 2
EQUAL_WEIGHTS = (1, 1, 1)
_HEAD = (TITLE, "meta")
_BODY = (MAIN, SIDE)
_EMPHASIS = "h1, h2, h3, h4, h5, h6, strong, em, b, i"
_ANALYZER = Analyzer()


@dataclass(frozen=True, slots=True)
class ZonedBayes:
    classes: tuple[str, ...]
    words: tuple[str, ...]
    rules: tuple[str, ...]
    log_priors: np.ndarray
    log_likelihoods: np.ndarray  # a row a class; a column for each word, then for each rule

    def probabilities(self, pages: Sequence[Page]) -> np.ndarray:
        """Gu et al., equations 4 and 7."""
        counts = np.array([self._counts(page) for page in pages]).reshape(len(pages), -1)
        return softmax(self.log_priors + counts @ self.log_likelihoods.T)

    def reasons(self, page: Page, label: str) -> list[tuple[str, float]]:
        """By how much each feature raised the label's log-odds against the mean of the classes."""
        lift = self.log_likelihoods[self.classes.index(label)] - self.log_likelihoods.mean(axis=0)
        names = (*self.words, *(f"{{{rule}}}" for rule in self.rules))
        return strongest(zip(names, lift * self._counts(page), strict=True))

    def weights(self) -> Weights:
        return Weights(
            {"words": self.words, "rules": self.rules},
            {"log_priors": self.log_priors, "log_likelihoods": self.log_likelihoods},
        )

    def _counts(self, page: Page) -> list[int]:
        """The paper takes a page to classify as a plain sequence of features, without weights."""
        words = word_counts(page, _HEAD + _BODY)
        joint = joint_counter(self.rules)(page)
        return [words.get(word, 0) for word in self.words] + [joint[rule] for rule in self.rules]


def tag_zones(page: Page) -> tuple[Counter[str], Counter[str], Counter[str]]:
    """Gu et al., table 1: title and meta; headings and emphasis; the rest of the content.

    Without the HTML, the headings that the page keeps stand for the second zone.
    """
    body = word_counts(page, _BODY)
    marked = _emphasised_words(page) if page.html else word_counts(page, ["headings"])
    emphasised = marked & body  # not what the site's menus emphasise
    body -= emphasised
    return word_counts(page, _HEAD), emphasised, body


@MarkupCounts
def _emphasised_words(page: Page, root: LexborNode) -> Counter[str]:
    return Counter(_ANALYZER.words("\n".join(texts(root, _EMPHASIS))))


def weighted_counts(zones: Sequence[Mapping[str, int]], weights: Sequence[int]) -> dict[str, int]:
    """Gu et al., equation 1."""
    counts: dict[str, int] = {}
    for zone, weight in zip(zones, weights, strict=True):
        for word, count in zone.items():
            counts[word] = counts.get(word, 0) + weight * count
    return counts


def compound_weight(frequency: int, holders: int, pages: int) -> float:
    """Gu et al., equation 3."""
    return frequency * log(pages / holders + 0.01)


def likelihoods(weights: np.ndarray) -> np.ndarray:
    """Gu et al., equation 6."""
    return (1 + weights) / (weights.shape[1] + weights.sum(axis=1, keepdims=True))


def priors(word_totals: np.ndarray) -> np.ndarray:
    """Gu et al., equation 5. A class of empty pages counts as one word, so that it has a log."""
    word_totals = np.maximum(word_totals, 1)
    return word_totals / word_totals.sum()


def check(parameters: Mapping[str, Any]) -> None:
    require_positive(parameters, "top_words")


def fit(
    pages: Sequence[Page],
    labels: Sequence[str],
    parameters: Mapping[str, Any],
    rules: tuple[str, ...] = (),
) -> ZonedBayes:
    tallies = {label: _ClassTally() for label in sorted(set(labels))}
    holders: Counter[str] = Counter()
    for page, label in zip(pages, labels, strict=True):
        zones = tag_zones(page)
        tallies[label].add(zones, joint_counter(rules)(page))
        holders.update(set().union(*zones))
    zone_weights = ZONE_WEIGHTS if parameters["zone_weights"] else EQUAL_WEIGHTS
    by_class = [tally.word_weights(zone_weights, holders, len(pages)) for tally in tallies.values()]
    words = sorted({word for own in by_class for word in _top(own, parameters["top_words"])})
    weights = [
        [own.get(word, 0.0) for word in words] + [tally.joint[rule] for rule in rules]
        for own, tally in zip(by_class, tallies.values(), strict=True)
    ]
    return ZonedBayes(
        tuple(tallies),
        tuple(words),
        rules,
        np.log(priors(np.array([tally.word_total() for tally in tallies.values()]))),
        np.log(likelihoods(np.array(weights))),
    )


def restore(classes: tuple[str, ...], weights: Weights) -> ZonedBayes:
    words, rules = tuple(weights.settings["words"]), tuple(weights.settings["rules"])
    joint_counter(rules)  # a damaged rule is found now, not in the middle of a run
    arrays = weights.arrays
    log_likelihoods = arrays["log_likelihoods"].reshape(len(classes), len(words) + len(rules))
    return ZonedBayes(classes, words, rules, arrays["log_priors"], log_likelihoods)


class _ClassTally:
    def __init__(self) -> None:
        self.zones: tuple[Counter[str], ...] = (Counter(), Counter(), Counter())
        self.joint: Counter[str] = Counter()

    def add(self, zones: Sequence[Counter[str]], joint: Counter[str]) -> None:
        for total, zone in zip(self.zones, zones, strict=True):
            total.update(zone)
        self.joint.update(joint)

    def word_weights(
        self, zone_weights: Sequence[int], holders: Counter[str], pages: int
    ) -> dict[str, float]:
        return {
            word: compound_weight(frequency, holders[word], pages)
            for word, frequency in weighted_counts(self.zones, zone_weights).items()
            if is_term(word)
        }

    def word_total(self) -> int:
        return sum(count for zone in self.zones for word, count in zone.items() if is_term(word))


def _top(weights: Mapping[str, float], how_many: int) -> list[str]:
    return sorted(weights, key=lambda word: (-weights[word], word))[:how_many]
