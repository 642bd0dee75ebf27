"""Li and Liu's classifier: IDF x ICIF x ADFIC-ICF weights, and a vote of the nearest neighbours.

Each step takes a block of documents, so that many machines can share the work: `words_of`,
`ClassStatistics.of` and `.merge`, `TermWeights.of`, `block_of`, then `search`, `merge` and `vote`.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from ...core.errors import InputError
from ...core.page import Page
from ..methods import Weights
from .neighbours import InvertedBlock, key_of, search, vote
from .term_weights import ICIF, TFIDF, ClassStatistics, Counts, TermWeights
from .words import CONTENT, require_positive, strongest, word_counts

PARAMETERS: Mapping[str, Any] = {"k": 15, "weighting": ICIF, "min_pages": 2}


@dataclass(frozen=True, slots=True)
class NearestNeighbours:
    terms: TermWeights
    block: InvertedBlock
    k: int

    @property
    def classes(self) -> tuple[str, ...]:
        return self.terms.classes

    def probabilities(self, pages: Sequence[Page]) -> np.ndarray:
        queries = self.terms.weigh_unlabelled([words_of(page) for page in pages])
        sizes = np.bincount(self.block.classes, minlength=len(self.classes))
        return vote(search(self.block, queries, min(self.k, len(self.block.keys))), sizes)

    def reasons(self, page: Page, label: str) -> list[tuple[str, float]]:
        """Each word's part in the similarity to the neighbours that have the label."""
        [query] = self.terms.weigh_unlabelled([words_of(page)])
        near, _ = self.block.closest(query, self.k)
        voters = near[self.block.classes[near] == self.classes.index(label)]
        lengths, documents, values = self.block.products(query)
        owners = np.repeat(np.arange(len(lengths)), lengths)
        parts = np.bincount(owners, values * np.isin(documents, voters), minlength=len(lengths))
        words = (self.terms.vocabulary[int(term)] for term in query.terms)
        return strongest(zip(words, parts, strict=True))

    def weights(self) -> Weights:
        """ADFIC-ICF is not kept: it is in the training documents' weights already."""
        arrays = {part.name: getattr(self.block, part.name) for part in fields(InvertedBlock)}
        settings = {"k": self.k, "vocabulary": self.terms.vocabulary}
        return Weights(settings, {**arrays, "overall": self.terms.overall})


def words_of(page: Page) -> Counter[str]:
    return word_counts(page, CONTENT)


def block_of(
    terms: TermWeights, urls: Sequence[str], documents: Sequence[Counts], labels: Sequence[str]
) -> InvertedBlock:
    return InvertedBlock.of(
        terms.weigh_labelled(documents, labels),
        [key_of(url) for url in urls],
        [terms.classes.index(label) for label in labels],
        len(terms.vocabulary),
    )


def check(parameters: Mapping[str, Any]) -> None:
    require_positive(parameters, "k", "min_pages")
    if (weighting := parameters["weighting"]) not in (ICIF, TFIDF):
        raise InputError(f"The parameter weighting cannot be '{weighting}'. Use {ICIF} or {TFIDF}.")


def fit(
    pages: Sequence[Page], labels: Sequence[str], parameters: Mapping[str, Any]
) -> NearestNeighbours:
    documents = [words_of(page) for page in pages]
    statistics = ClassStatistics.of(documents, labels)
    terms = TermWeights.of(statistics, parameters["weighting"], parameters["min_pages"])
    block = block_of(terms, [page.url for page in pages], documents, labels)
    return NearestNeighbours(terms, block, parameters["k"])


def restore(classes: tuple[str, ...], weights: Weights) -> NearestNeighbours:
    arrays, settings = weights.arrays, weights.settings
    terms = TermWeights(classes, settings["vocabulary"], arrays["overall"], None)
    block = InvertedBlock(**{part.name: arrays[part.name] for part in fields(InvertedBlock)})
    return NearestNeighbours(terms, block, settings["k"])
