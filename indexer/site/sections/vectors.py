"""Pages as sparse rows: how alike they are, and grouping them, with no pages-by-pages matrix."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

Matrix = Any  # scipy.sparse.csr_matrix, whose operators have no useful types

_MOST_COLUMNS = 30_000


def shared_columns(
    keys: Sequence[np.ndarray],
    values: Sequence[np.ndarray] | None = None,
    *,
    fewest: int,
    most: float,
) -> Matrix:
    """A row a page, and a column for each key that from `fewest` to `most` pages hold."""
    _, columns, holders = np.unique(np.concatenate(keys), return_inverse=True, return_counts=True)
    data = np.concatenate(values) if values else np.ones(len(columns))
    starts = np.cumsum([0, *map(len, keys)])
    shape = (len(keys), len(holders))
    matrix = sparse.csr_matrix((data.astype(np.float32), columns, starts), shape=shape)
    kept = np.flatnonzero((holders >= fewest) & (holders <= most))
    commonest = kept[np.argsort(-holders[kept], kind="stable")[:_MOST_COLUMNS]]
    return matrix[:, np.sort(commonest)]


def scale_columns(matrix: Matrix, weights: np.ndarray) -> Matrix:
    scaled = matrix.copy()
    scaled.data *= weights[scaled.indices]
    scaled.eliminate_zeros()
    return scaled


def with_idf(matrix: Matrix) -> Matrix:
    return scale_columns(matrix, np.log(matrix.shape[0] / matrix.getnnz(axis=0).clip(1)))


def squared_lengths(matrix: Matrix) -> np.ndarray:
    return np.asarray(matrix.power(2).sum(axis=1, dtype=float)).ravel()


def unit_rows(matrix: Matrix) -> Matrix:
    scaled = matrix.copy()
    scaled.data /= np.repeat(np.sqrt(squared_lengths(matrix)).clip(1e-12), np.diff(matrix.indptr))
    return scaled


def renumbered(labels: np.ndarray) -> np.ndarray:
    return np.unique(labels, return_inverse=True)[1]


def members_of(labels: np.ndarray) -> list[np.ndarray]:
    """The rows of each label, in the order of the labels."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)


def summing(labels: np.ndarray) -> Matrix:
    """The matrix that adds up the rows of each label, numbered from 0."""
    ones = np.ones(len(labels), np.float32)
    return sparse.csr_matrix((ones, (labels, np.arange(len(labels)))))


def cohesion(matrix: Matrix, labels: np.ndarray) -> float:
    """How many times more alike two rows of one group are than two of different groups.

    It is 1 for groups that have nothing to do with the rows.
    """
    labels = renumbered(labels)
    sizes = np.bincount(labels).astype(float)
    pairs_within, pairs_between = sizes @ (sizes - 1), len(labels) ** 2 - sizes @ sizes
    if not (pairs_within and pairs_between):
        return 1.0
    grouped = squared_lengths(summing(labels) @ matrix).sum()
    within = (grouped - squared_lengths(matrix).sum()) / pairs_within
    between = (np.square(matrix.sum(axis=0, dtype=float)).sum() - grouped) / pairs_between
    return float((within + 1e-4) / (between + 1e-4))


def main_directions(matrix: Matrix, count: int) -> Matrix:
    """Rows by their first singular vectors. Two short texts on a subject share too few words."""
    from sklearn.utils.extmath import randomized_svd
    from threadpoolctl import threadpool_limits

    if not 0 < count < min(matrix.shape) or not matrix.nnz:
        return matrix
    with threadpool_limits(1):
        directions = randomized_svd(matrix, count, n_iter=4, random_state=0)[2]  # pyright: ignore[reportArgumentType]
    return unit_rows(sparse.csr_matrix(matrix @ directions.T))


def k_means(matrix: Matrix, k: int, *, tries: int = 1) -> np.ndarray:
    """At most k clusters, fewer if there are not as many different rows."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from threadpoolctl import threadpool_limits

    k = min(k, matrix.shape[0])
    if k < 2 or not matrix.nnz:
        return np.zeros(matrix.shape[0], int)
    # Threads add up in no fixed order, and the last digit can move a page.
    with warnings.catch_warnings(), threadpool_limits(1):
        warnings.simplefilter("ignore", ConvergenceWarning)
        means = KMeans(k, n_init=tries, max_iter=15, random_state=0)  # pyright: ignore[reportArgumentType]
        return renumbered(means.fit_predict(matrix))


def communities(graph: Matrix, resolution: float = 1.0) -> np.ndarray:
    """Louvain's community for each node of a symmetric graph. A node with no edge has its own."""
    import networkx

    edges = sparse.triu(graph, format="coo")
    weights = edges.data / (1 + (edges.row == edges.col))  # networkx counts a loop twice
    network = networkx.Graph()
    network.add_weighted_edges_from(
        zip(edges.row.tolist(), edges.col.tolist(), weights.tolist(), strict=True)
    )
    labels = np.arange(graph.shape[0])
    for nodes in networkx.community.louvain_communities(network, resolution=resolution, seed=0):
        labels[list(nodes)] = min(nodes)
    return renumbered(labels)
