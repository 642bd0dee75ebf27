"""Training examples as one matrix, of which part is sparse and part dense."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, slots=True)
class Design:
    """A row an example. The columns are `sparse`'s less `centre`, then `dense`'s, times `scale`.

    Every weight has the same prior, so a column's scale is how far it is trusted.
    """

    sparse: "csr_array"
    dense: np.ndarray
    centre: np.ndarray
    scale: np.ndarray

    def take(self, rows: np.ndarray) -> "Design":
        return Design(self.sparse[rows], self.dense[rows], self.centre, self.scale)

    def scores(self, weights: np.ndarray) -> np.ndarray:
        sparse, dense = np.split(weights * self.scale[:, None], [len(self.centre)])
        return self.sparse @ sparse - self.centre @ sparse + self.dense @ dense

    def gradient(self, residuals: np.ndarray) -> np.ndarray:
        sparse = self.sparse.T @ residuals - np.outer(self.centre, residuals.sum(axis=0))
        return np.concatenate([sparse, self.dense.T @ residuals]) * self.scale[:, None]
