"""Labelled pages as matrices, with the weight and fold of each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from ...core.page import Page
from ...core.urls import host_of, site_of
from .augmentation import grafted_articles
from .columns import Numbers, Vocabulary, kind_of
from .features import PageBatch, PageFeatures
from .word_table import WordTable

FOLDS = 5
_FEWEST_SITES = 10
_PAGES_OF_A_SITE = 40  # beyond these, a site's pages say less and less that is new
_GRAFT_SHARE = 0.4  # of an article's weight


@dataclass(frozen=True, slots=True)
class TrainingSet:
    classes: tuple[str, ...]
    table: WordTable
    vocabulary: Vocabulary
    numbers: Numbers
    terms: csr_array
    dense: np.ndarray
    labels: np.ndarray  # places in `classes`
    kinds: np.ndarray
    pages: np.ndarray  # for each row, the page that it is, or is a copy of
    grafted: np.ndarray  # true for the copies that `grafted_articles` made, which are never scored
    folds: np.ndarray  # a site's pages, and a page's copies, share one
    weights: np.ndarray  # for scoring: no site counts for more than _PAGES_OF_A_SITE
    emphasis: np.ndarray | float = 1.0  # how like each row is to the pages that will be labelled

    def with_labels(self, labels: Sequence[str]) -> "TrainingSet":
        """The same pages, for another facet."""
        classes, numbered = _numbered(labels)
        return replace(self, classes=classes, labels=numbered[self.pages])

    def targets(self, balance: float) -> np.ndarray:
        """For training, where large sites count somewhat more, and so do rare classes."""
        real = ~self.grafted
        sizes = np.bincount(self.labels, self.weights * real)
        weights = np.sqrt(self.weights) * ((sizes.mean() / sizes) ** balance)[self.labels]
        weights = self.emphasis * weights / np.sqrt(np.bincount(self.pages, real)[self.pages])
        weights[self.grafted] *= _GRAFT_SHARE
        weights[real & np.isin(self.pages, self.pages[self.grafted])] *= 1 - _GRAFT_SHARE
        return (np.eye(len(self.classes))[self.labels] * weights[:, None]).astype(np.float32)


def training_set(
    versions: Sequence[Sequence[Page]],
    labels: Sequence[str],
    table: WordTable,
    most_terms: int,
    grafts: bool,
) -> TrainingSet:
    """For each label, one or more versions of a page."""
    classes, numbered = _numbered(labels)
    firsts = [own[0] for own in versions]
    groups = _groups(firsts, numbered)
    folds = spread_over_folds(groups, numbered)
    rows = [page for own in versions for page in own]
    originals = np.repeat(np.arange(len(versions)), [len(own) for own in versions])
    features = PageBatch(rows).features(table)
    vocabulary = Vocabulary.learn(features, groups[originals], most_terms)
    numbers, real_rows = Numbers.learn(rows), len(rows)
    if grafts and (copies := dict(grafted_articles(firsts, folds.tolist()))):
        rows += copies.values()
        features += PageBatch(copies.values()).features(table)
        originals = np.append(originals, list(copies))
    return TrainingSet(
        classes,
        table,
        vocabulary,
        numbers,
        terms=_term_matrix(vocabulary, features),
        dense=np.hstack([[one.meaning for one in features], [numbers.of(page) for page in rows]]),
        labels=numbered[originals],
        kinds=np.array([kind_of(page) for page in rows]),
        pages=originals,
        grafted=np.arange(len(rows)) >= real_rows,
        folds=folds[originals],
        weights=np.minimum(1, _PAGES_OF_A_SITE / np.bincount(groups)[groups])[originals],
    )


def _numbered(labels: Sequence[str]) -> tuple[tuple[str, ...], np.ndarray]:
    classes = tuple(sorted(set(labels)))
    return classes, np.array(list(map(classes.index, labels)))


def _groups(pages: Sequence[Page], labels: np.ndarray) -> np.ndarray:
    """Each page's site, as a number.

    Where there are few sites, or labels go by site, the model is evidently meant for these very
    sites and may use their habits. Then each page stands alone.
    """
    sites = [site_of(host_of(page.url)) or f"/{number}" for number, page in enumerate(pages)]
    spread = Counter(label for _, label in set(zip(sites, labels.tolist(), strict=True)))
    by_site = len(set(sites)) >= _FEWEST_SITES and np.median(list(spread.values())) >= FOLDS
    return np.unique(sites, return_inverse=True)[1] if by_site else np.arange(len(pages))


def spread_over_folds(groups: np.ndarray, labels: np.ndarray, number: int = FOLDS) -> np.ndarray:
    """Largest group first, each to the fold that has least of its labels."""
    counts = np.zeros((groups.max() + 1, labels.max() + 1))
    np.add.at(counts, (groups, labels), 1)
    shares = counts / counts.sum(axis=0)
    ties = np.random.default_rng(0).random(len(counts))
    filled, folds = np.zeros((number, counts.shape[1])), np.zeros(len(counts), int)
    for group in np.argsort(-counts.sum(axis=1) - ties):
        folds[group] = np.argmin(filled @ (shares[group] + 1e-9))
        filled[folds[group]] += shares[group]
    return folds[groups]


def _term_matrix(vocabulary: Vocabulary, features: Sequence[PageFeatures]) -> csr_array:
    columns, values = zip(*map(vocabulary.weigh, features), strict=True)
    starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
    parts = np.concatenate(values), np.concatenate(columns, dtype=np.int32), starts
    return csr_array(parts, (len(features), len(vocabulary.keys)))
