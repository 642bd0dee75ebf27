"""A classifier of any method, with what an index's corrections taught laid over its scores.

Most of what a correction teaches holds for its own site alone: that the pages under one menu are
notices, or that what the model takes for news there is opinion. So each site has features of its
own, and another site's pages are touched only by terms that the corrections of many sites share.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import xxhash

from ..core.page import Page
from ..core.urls import host_of, site_of
from .default.features import PageBatch
from .default.reasons import strongest, term_names
from .default.terms import HASH_BITS, find_keys
from .methods import Classifier, Weights, method_named, softmax

# A key is a site's hash, or 0 for all sites, above a term's key. This zone holds the site's own
# leaning, then the base model's probability of each class.
OPINION_ZONE = 31
_LEAST_PROBABILITY = 1e-3  # so that a class that the base model lacks or rules out can still win
_BASE = "base."

_Entries = tuple[np.ndarray, np.ndarray]  # keys, and the value of each


def base_opinions(base: Classifier, classes: tuple[str, ...], pages: Sequence[Page]) -> np.ndarray:
    """The base model's probabilities, in the columns of `classes`."""
    return _widened(base.probabilities(pages), base.classes, classes)


def _widened(
    probabilities: np.ndarray, own: tuple[str, ...], classes: tuple[str, ...]
) -> np.ndarray:
    opinions = np.zeros((len(probabilities), len(classes)))
    opinions[:, [classes.index(label) for label in own]] = probabilities
    return np.maximum(opinions, _LEAST_PROBABILITY)


def site_features(batch: PageBatch, opinions: np.ndarray) -> list[_Entries]:
    """Each page's terms for all sites, the same for its own site, then the base model's opinion."""
    return list(map(_entries, batch, batch.terms, opinions))


def _entries(page: Page, terms: _Entries, opinion: np.ndarray) -> _Entries:
    keys, values = terms
    zones = keys >> HASH_BITS
    values = values / np.sqrt(np.bincount(zones, values * values))[zones]
    site = xxhash.xxh32_intdigest(site_of(host_of(page.url)).encode(errors="replace")) | 1
    opinion_keys = OPINION_ZONE << HASH_BITS | np.arange(len(opinion) + 1, dtype=np.uint64)
    own_keys = np.uint64(site << 32) | np.concatenate([keys, opinion_keys])
    return np.concatenate([keys, own_keys]), np.concatenate([values, values, [1], opinion])


@dataclass(frozen=True, slots=True)
class CorrectionLayer:
    classes: tuple[str, ...]
    base_method: str
    base: Classifier
    keys: np.ndarray  # sorted
    changes: np.ndarray  # for each key, what it adds to each class's score

    def probabilities(self, pages: Sequence[Page]) -> np.ndarray:
        batch = PageBatch.of(pages)
        return self.over(self.base.probabilities(batch), batch)

    def over(self, probabilities: np.ndarray, pages: Sequence[Page]) -> np.ndarray:
        """The layer over these probabilities: the base model's, or those that a site revised."""
        batch = PageBatch.of(pages)
        opinions = _widened(probabilities, self.base.classes, self.classes)
        scores = np.log(opinions)
        for (keys, values), row in zip(site_features(batch, opinions), scores, strict=True):
            rows, found = find_keys(self.keys, keys)
            row += values[found] @ self.changes[rows[found]]
        return softmax(scores)

    def reasons(self, page: Page, label: str) -> list[tuple[str, float]]:
        batch = PageBatch([page])
        [(keys, values)] = site_features(batch, base_opinions(self.base, self.classes, batch))
        rows, found = find_keys(self.keys, keys)
        said = values[found] * self.changes[rows[found], self.classes.index(label)]
        on_site = keys[found] >> 32 > 0
        names = term_names(page)
        shared = [names[key] for key in keys[found][~on_site].tolist()]
        return strongest(
            [
                *(self.base.reasons(page, label) if label in self.base.classes else ()),
                *zip(shared, said[~on_site].tolist(), strict=True),
                ("corrections on this site", float(said[on_site].sum())),
            ]
        )

    def weights(self) -> Weights:
        base = self.base.weights()
        return Weights(
            {"method": self.base_method, "classes": self.base.classes, "settings": base.settings},
            {"keys": self.keys, "changes": self.changes.astype(np.float16)} | base.prefixed(_BASE),
        )


def restore(classes: tuple[str, ...], weights: Weights) -> CorrectionLayer:
    settings, arrays = weights.settings, weights.arrays
    base = method_named(settings["method"]).restore(
        tuple(settings["classes"]), weights.inner(_BASE, settings["settings"])
    )
    keys, changes = arrays["keys"], arrays["changes"].astype(np.float32)
    if changes.shape != (len(keys), len(classes)) or not set(base.classes) <= set(classes):
        raise ValueError("the arrays do not fit the classes")
    return CorrectionLayer(classes, settings["method"], base, keys, changes)
