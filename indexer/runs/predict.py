"""Labelling a whole index again: the models, and then the pass that revises what they say."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from ..classify.model_file import Model
from ..core.iterators import Progress
from ..core.selection import Selection
from ..relabel.changes import Change
from ..relabel.model_updates import predict
from ..relabel.reprediction import Reprediction
from ..site.site_writer import finish_sites
from ..stores.labelled_index import LabelledIndex, OwnAnalysis
from ..stores.protocol import Store


def predict_and_revise(
    index: LabelledIndex,
    change: Change,
    models: Sequence[Model] = (),
    *,
    shipped: bool = False,
    wait: float = 0,
    progress: Progress | None = None,
) -> Reprediction:
    """As `predict`, but a page counts as changed only if it differs once the pass is over."""
    before = None if isinstance(index, OwnAnalysis) else _label_hashes(index)
    done = predict(index, change, models, shipped=shipped, wait=wait, progress=progress)
    if before is not None:  # an enriched index has no such pass
        finish_sites(cast(Store, index), wait=wait)
        done.changed = _count_changed(index, before) if done.predicted else 0
    return done


def _count_changed(index: LabelledIndex, before: np.ndarray) -> int:
    return int(np.isin(before, _label_hashes(index), invert=True).sum())


def _label_hashes(index: LabelledIndex) -> np.ndarray:
    """A number for each page with its labels, so that millions can be compared with later ones."""
    hashes = (
        hash((card.id, frozenset((facet, label.value) for facet, label in card.labels.items())))
        for card in index.scan_cards(Selection())
    )
    return np.fromiter(hashes, np.int64)
