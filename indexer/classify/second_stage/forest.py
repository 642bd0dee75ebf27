"""Extremely randomised trees as arrays: scikit-learn grows them, and NumPy alone reads them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

_DEEPEST = 24
_COLUMNS_TRIED = 0.06  # the share of them, at each split


@dataclass(frozen=True, slots=True)
class Forest:
    """The nodes of all trees in a row, each tree depth first: a node's left child is the next."""

    roots: np.ndarray
    columns: np.ndarray
    thresholds: np.ndarray  # -inf at a leaf, which is its own right child
    right: np.ndarray
    leaves: np.ndarray  # for each node, its row of `votes`
    votes: np.ndarray  # uint8: each class's share, out of 255

    def probabilities(self, rows: np.ndarray) -> np.ndarray:
        nodes = np.tile(self.roots, (len(rows), 1))
        starts = np.arange(len(rows))[:, None] * rows.shape[1]
        for _ in range(_DEEPEST):
            left = rows.take(starts + self.columns.take(nodes)) <= self.thresholds.take(nodes)
            nodes = np.where(left, nodes + 1, self.right.take(nodes))
        votes = self.votes.take(self.leaves.take(nodes), axis=0).sum(axis=1, dtype=np.int32)
        return votes / votes.sum(axis=1, keepdims=True)

    def arrays(self) -> dict[str, np.ndarray]:
        """Jumps are small numbers, and so pack better than places."""
        jumps = self.right - np.arange(len(self.right))
        return {
            "roots": self.roots,
            "columns": self.columns.astype(np.uint16),
            "thresholds": self.thresholds.astype(np.float16),
            "jumps": jumps.astype(np.uint16),
            "votes": self.votes,
        }


def restore_forest(arrays: Mapping[str, np.ndarray]) -> Forest:
    jumps, roots = arrays["jumps"], arrays["roots"]
    right, is_leaf = np.arange(len(jumps), dtype=np.int32) + jumps, jumps == 0
    thresholds = np.where(is_leaf, -np.inf, arrays["thresholds"]).astype(np.float32)
    leaves = is_leaf.cumsum(dtype=np.int32) - 1
    return Forest(roots, arrays["columns"], thresholds, right, leaves, arrays["votes"])


def fit_forest(rows: np.ndarray, targets: np.ndarray, trees: int, fewest: int) -> Forest:
    """A row of `targets` has its weight in its class's column. A leaf has `fewest` rows or more."""
    from sklearn.ensemble import ExtraTreesClassifier

    grown = ExtraTreesClassifier(
        trees,
        max_depth=_DEEPEST,
        min_samples_leaf=fewest,
        max_features=_COLUMNS_TRIED,  # pyright: ignore[reportArgumentType]
        random_state=0,
    ).fit(rows, targets.argmax(axis=1), targets.sum(axis=1))
    parts = [tree.tree_ for tree in grown.estimators_]
    jumps = np.concatenate([(p.children_right - np.arange(p.node_count)).clip(0) for p in parts])
    votes = np.zeros((np.count_nonzero(jumps == 0), targets.shape[1]), np.uint8)
    votes[:, grown.classes_] = np.rint(
        255 * np.concatenate([p.value for p in parts])[jumps == 0, 0]
    )
    arrays = {
        "roots": np.cumsum([0, *(part.node_count for part in parts[:-1])], dtype=np.int32),
        "columns": np.concatenate([part.feature for part in parts]).clip(0),
        "thresholds": np.concatenate([part.threshold for part in parts]).astype(np.float16),
        "jumps": jumps,
        "votes": votes,
    }
    return restore_forest(arrays)
