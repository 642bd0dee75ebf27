"""The default method: a linear model over each zone's TF-IDF terms and the page's numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.page import Page
from .protocol import Weights
from .terms import HASH_BITS, ZONES, term_spans

PARAMETERS: Mapping[str, Any] = {"terms": 60_000}


def _numbers(page: Page, names: Sequence[str]) -> np.ndarray:
    known = {**page.features, **page.signals}
    return np.log1p(np.abs([known.get(name, 0.0) for name in names]))


def _terms(keys: np.ndarray, known: np.ndarray, idf: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    keys, counts = np.unique(keys, return_counts=True)
    rows = np.minimum(np.searchsorted(known, keys), len(known) - 1)
    values = (1 + np.log(counts)) * idf[rows] * (known[rows] == keys)
    zones = keys >> HASH_BITS
    return rows, values / np.sqrt(np.bincount(zones, values**2) + 1e-9)[zones]


@dataclass(frozen=True)
class Linear:
    classes: tuple[str, ...]
    stored: Weights

    def probabilities(self, pages: Sequence[Page]) -> np.ndarray:
        arrays = self.stored.arrays
        scores = np.zeros((len(pages), len(self.classes)))
        for row, page in zip(scores, pages, strict=True):
            rows, values = _terms(term_spans(page).keys, arrays["keys"], arrays["idf"])
            row += values @ arrays["terms"][rows] * arrays["scale"] + arrays["bias"]
            if page.has_html:
                numbers = _numbers(page, self.stored.settings["numbers"])
                row += (numbers - arrays["mean"]) @ arrays["numbers"]
        odds = np.exp(8 * (scores - scores.max(axis=1, keepdims=True)))
        return odds / odds.sum(axis=1, keepdims=True)

    def reasons(self, page: Page, label: str) -> list[tuple[str, float]]:
        arrays, spans = self.stored.arrays, term_spans(page)
        keys, first = np.unique(spans.keys, return_index=True)
        rows, values = _terms(spans.keys, arrays["keys"], arrays["idf"])
        said = values * arrays["terms"][rows, self.classes.index(label)] * arrays["scale"]
        words = [spans.text[spans.starts[at] : spans.ends[at]] for at in first]
        return [
            (f"{ZONES[keys[at] >> HASH_BITS]}: {words[at]}", float(said[at]))
            for at in np.argsort(-said)[:20]
            if said[at] > 0
        ]

    def weights(self) -> Weights:
        return self.stored


def fit(pages: Sequence[Page], labels: Sequence[str], parameters: Mapping[str, Any]) -> Linear:
    from scipy import sparse

    classes = tuple(sorted(set(labels)))
    keys = [term_spans(page).keys for page in pages]
    known, counts = np.unique(np.concatenate([np.unique(own) for own in keys]), return_counts=True)
    kept = np.sort(np.argsort(-counts, kind="stable")[: {**PARAMETERS, **parameters}["terms"]])
    known, idf = known[kept], (1 + np.log(len(pages) / counts[kept])).astype(np.float32)
    rows, values = zip(*(_terms(own, known, idf) for own in keys), strict=True)
    starts = np.cumsum([0, *map(len, rows)])
    matrix = sparse.csr_array(
        (np.concatenate(values), np.concatenate(rows), starts), (len(pages), len(known))
    )
    matrix.eliminate_zeros()
    names = sorted({*pages[0].features, *pages[0].signals})
    numbers = np.array([_numbers(page, names) for page in pages])
    mean, spread = numbers.mean(axis=0), (numbers.std(axis=0) + 0.05) / 0.15
    numbers = (numbers - mean) / spread
    targets = np.array(labels)[:, None] == np.array(classes)
    gram = (matrix @ matrix.T).toarray() + numbers @ numbers.T + 4 * np.eye(len(pages))
    duals = np.linalg.solve(gram, targets - targets.mean(axis=0))
    terms = matrix.T @ duals
    scale = np.abs(terms).max() / 127 + 1e-12
    arrays = {
        "keys": known,
        "idf": idf,
        "terms": np.rint(terms / scale).astype(np.int8),
        "scale": np.array(scale),
        "mean": mean,
        "numbers": numbers.T @ duals / spread[:, None],
        "bias": targets.mean(axis=0),
    }
    return Linear(classes, Weights({"numbers": names}, arrays))


def restore(classes: tuple[str, ...], weights: Weights) -> Linear:
    return Linear(classes, weights)
