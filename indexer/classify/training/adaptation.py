"""Adapting a model to corrections, without the pages that it was trained on."""

from collections.abc import Sequence

import numpy as np

from ...core.page import Page
from ..correction_layer import OPINION_ZONE, CorrectionLayer, base_opinions, site_features
from ..default.features import PageBatch
from ..default.solvers import DesignMatrix, fit_logistic
from ..default.terms import HASH_BITS, find_keys
from ..methods import ADAPTED
from ..model_file import Model, make_model

# How far each kind of feature is trusted: the standard deviation of its weights.
_SITE_TERMS = 3.0
_SITE_LEANING = 1.0
_SITE_OPINION = 2.5
_SHARED_TERMS = 1.0
_FEWEST_SITES = 4  # that have a term, for it to count on sites that have no corrections
_MOST_TERMS = 60_000


def adapt(model: Model, pages: Sequence[Page], labels: Sequence[str]) -> Model:
    """The labels may all be one, and may be unknown to the model."""
    from scipy.sparse import csr_array

    if not pages:
        return model
    classes = tuple(sorted({*model.classifier.classes, *labels}))
    batch = PageBatch(pages)
    opinions = base_opinions(model.classifier, classes, batch)
    features = site_features(batch, opinions)
    keys, values = map(np.concatenate, zip(*features, strict=True))
    known, scale = _columns(keys)
    rows = np.repeat(np.arange(len(pages)), [len(own) for own, _ in features])
    columns, found = find_keys(known, keys)
    matrix = csr_array(
        (values[found], (rows[found], columns[found])), (len(pages), len(known)), dtype=np.float32
    )
    design = DesignMatrix(
        matrix, np.zeros((len(pages), 0), np.float32), np.zeros_like(scale), scale
    )
    changes = fit_logistic(design, np.array(labels)[:, None] == classes, np.log(opinions))
    adapted = CorrectionLayer(classes, model.method, model.classifier, known, changes)
    return make_model(model.facet, ADAPTED, adapted)


def _columns(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of every page's keys, those worth a weight, and their scales."""
    keys, pages = np.unique(keys, return_counts=True)
    sites, terms = keys >> 32, keys & 0xFFFFFFFF
    shared, opinion = sites == 0, terms >> HASH_BITS == OPINION_ZONE
    _, site_numbers = np.unique(sites, return_inverse=True)
    site_pages = np.zeros(site_numbers.max() + 1)
    np.maximum.at(site_pages, site_numbers, pages)
    # What all of a site's pages have is its template, which the site's leaning already covers.
    rarity = np.sqrt(np.log((site_pages[site_numbers] + 1) / pages))
    scale = np.select(
        [terms == OPINION_ZONE << HASH_BITS, opinion, shared],
        [_SITE_LEANING, _SITE_OPINION, _SHARED_TERMS * rarity],
        _SITE_TERMS * rarity,
    )
    site_terms, site_counts = np.unique(terms[~shared], return_counts=True)
    widespread = site_counts[np.searchsorted(site_terms, terms)] >= _FEWEST_SITES
    useful = np.flatnonzero(~opinion & np.where(shared, widespread, pages > 1))
    commonest = useful[np.argsort(-pages[useful], kind="stable")[:_MOST_TERMS]]
    kept = np.union1d(commonest, np.flatnonzero(opinion))
    return keys[kept], scale[kept].astype(np.float32)
