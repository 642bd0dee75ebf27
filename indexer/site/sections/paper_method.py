"""Dykhanov and Guk's method: modularity on the links, then k-means on the mixed clusters' text."""

import numpy as np
from scipy.spatial.distance import pdist

from .site_graph import Site
from .vectors import (
    Matrix,
    communities,
    k_means,
    members_of,
    renumbered,
    squared_lengths,
    summing,
    unit_rows,
    with_idf,
)

_MOST_CLUSTERS = 20
_WORTHWHILE_GAIN = 1.02
_SAMPLED = 2000  # pages on which k is chosen
_TRIES = 3


def by_links(site: Site, resolution: float = 1.0) -> np.ndarray:
    """All links count alike, as in the paper. Pages that have none make one cluster."""
    graph = (site.links + site.links.T).sign()
    return renumbered(np.where(graph.getnnz(axis=1), communities(graph, resolution), -1))


def by_text(site: Site, resolution: float = 1.0) -> np.ndarray:
    return _text_clusters(_tf_idf(site), resolution)


def split_mixed(site: Site, by_links: np.ndarray, resolution: float = 1.0) -> np.ndarray:
    labels, texts = by_links.copy(), _tf_idf(site)
    for rows in _mixed(texts, labels):
        labels[rows] = labels.max() + 1 + _text_clusters(texts[rows], resolution)
    return renumbered(labels)


def _tf_idf(site: Site) -> Matrix:
    """The paper's tf × idf, at unit length, as scikit-learn gave it to the authors."""
    return unit_rows(with_idf(site.word_counts))


def _mixed(texts: Matrix, labels: np.ndarray) -> list[np.ndarray]:
    """The authors pick by eye. Here: of average size or more, and as diverse as the median."""
    sizes, spreads = np.bincount(labels), _spreads(texts, labels)
    mixed = (sizes >= sizes.mean()) & (spreads >= np.median(spreads))
    return [rows for rows, chosen in zip(members_of(labels), mixed, strict=True) if chosen]


def _spreads(texts: Matrix, labels: np.ndarray) -> np.ndarray:
    """Each cluster's root mean square distance between two of its texts."""
    sizes = np.bincount(labels)
    scatter = np.bincount(labels, squared_lengths(texts))
    scatter -= squared_lengths(summing(labels) @ texts) / sizes
    return np.sqrt(2 * scatter.clip(0) / (sizes - 1).clip(1))


def _text_clusters(texts: Matrix, resolution: float) -> np.ndarray:
    return k_means(texts, round(_choose_k(texts[:_SAMPLED]) * resolution), tries=_TRIES)


def _choose_k(texts: Matrix) -> int:
    """Add clusters while that raises the ratio of between- to within-cluster distance."""
    k, ratio = 1, 0.0
    while k < min(_MOST_CLUSTERS, round(texts.shape[0] ** 0.5)):
        following = _ratio(texts, k_means(texts, k + 1, tries=_TRIES))
        if following <= _WORTHWHILE_GAIN * ratio:
            break
        k, ratio = k + 1, following
    return k


def _ratio(texts: Matrix, labels: np.ndarray) -> float:
    sizes = np.bincount(labels)
    if len(sizes) < 2:
        return 0.0
    centres = (summing(labels) @ texts).toarray() / sizes[:, None]
    within = np.average(_spreads(texts, labels), weights=sizes)
    return float(pdist(centres).mean() / max(within, 1e-2))
