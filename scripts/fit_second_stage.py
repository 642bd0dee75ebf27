"""Training the second stage, for `build_models`.

It learns from what models that had not seen a site said of its pages, as they will of a user's.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple

import numpy as np

from genrefacet.indexer.classify.default.ensemble_trainer import best_mix
from genrefacet.indexer.classify.default.network import Network, fit_network
from genrefacet.indexer.classify.methods import softmax
from genrefacet.indexer.classify.second_stage.evidence import Evidence
from genrefacet.indexer.classify.second_stage.forest import Forest, fit_forest
from genrefacet.indexer.classify.second_stage.reviser import (
    GENRES,
    Reviser,
    evidence_columns,
    genre_voices,
    standardised,
    topic_chances,
    topic_voices,
)
from genrefacet.indexer.classify.second_stage.stage import site_reader
from genrefacet.indexer.core.document import Card, Document
from genrefacet.indexer.core.labels import Prediction
from genrefacet.indexer.core.page import Page
from genrefacet.indexer.core.schemes import GENRE, TOPIC
from genrefacet.indexer.core.urls import page_id
from genrefacet.indexer.site.survey import FEWEST_PAGES, in_context, site_name
from genrefacet.indexer.text.analyzer import Analyzer

MOST_PAGES = 60  # of a site
OTHER_WEIGHT = 0.25  # of a page that is not from the set of sites
UNITS, STEPS, INPUT_DROPOUT, GAIN = 128, 1500, 0.7, 0.6
TREES, FEWEST_IN_A_LEAF = 48, 4


def site_evidence(
    pages: Sequence[Page], said: Sequence[Mapping[str, Prediction]]
) -> tuple[list[int], Evidence]:
    """The places of the pages whose sites have enough others, and the evidence on them."""
    places, parts, analyzer = [], [], Analyzer()
    for rows in _sites(pages):
        cards = (Card(page_id(pages[row].url), pages[row].url, said[row], {}) for row in rows)
        site = in_context(list(map(Document, cards, (pages[row] for row in rows))), analyzer)
        reader = site_reader(site, lambda documents: [one.card.predictions for one in documents])
        places += rows
        parts.append(astuple(reader.evidence(site)))
    return places, Evidence(*map(np.concatenate, zip(*parts, strict=True)))


def _sites(pages: Sequence[Page]) -> Iterator[list[int]]:
    sites = defaultdict(list)
    for row in sorted(range(len(pages)), key=lambda row: page_id(pages[row].url)):
        sites[site_name(pages[row].url)].append(row)
    return (rows[:MOST_PAGES] for rows in sites.values() if len(rows) >= FEWEST_PAGES)


def fit_reviser(
    evidence: Evidence, genres: np.ndarray, topics: np.ndarray, inner: np.ndarray, folds: np.ndarray
) -> Reviser:
    """Labels are places in GENRES and TOPICS. `inner` marks the pages of the set of sites."""
    columns, opinions = evidence_columns(evidence), evidence.opinions
    mean, spread = columns.mean(axis=0), columns.std(axis=0) + 0.05
    columns, weights = standardised(columns, mean, spread), np.where(inner, 1, OTHER_WEIGHT)
    targets = np.eye(len(GENRES))[genres] * weights[:, None]
    tested = [np.flatnonzero(folds == fold) for fold in np.unique(folds)]
    held_out = (
        genre_voices(opinions[rows], columns[rows], *_models(columns, targets, without=rows))
        for rows in tested
    )
    said = np.concatenate(list(held_out))[np.argsort(np.concatenate(tested))]
    genre_blend = _blend(said, genres, weights)
    with_content = (genres != GENRES.index("error")).astype(float)
    revised = softmax(said @ genre_blend)
    on_topic = topic_voices(evidence, revised)
    topic_blend = _blend(on_topic, topics, with_content)
    revised_topics = topic_chances(on_topic, topic_blend, revised)
    for facet, first, last, truth in (
        (GENRE, opinions[:, 0, : len(GENRES)], revised, genres),
        (TOPIC, opinions[:, 0, len(GENRES) :], revised_topics, topics),
    ):
        before, after = (np.mean(one.argmax(axis=1) == truth, where=inner) for one in (first, last))
        print(f"{facet}, cross-validated on the set of sites: {before:.3f}, revised {after:.3f}")
    return Reviser(mean, spread, *_models(columns, targets), genre_blend, topic_blend)


def _blend(voices: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return best_mix(voices, labels, weights, np.full(voices.shape[2], 1 / voices.shape[2]), 1.0)


def _models(
    columns: np.ndarray, targets: np.ndarray, without: np.ndarray | None = None
) -> tuple[Network, Forest]:
    if without is not None:
        columns, targets = np.delete(columns, without, 0), np.delete(targets, without, 0)
    network = fit_network(GAIN * columns, targets, [UNITS], STEPS, input_dropout=INPUT_DROPOUT)
    forest = fit_forest(columns, targets, TREES, FEWEST_IN_A_LEAF)
    return network.scaled(GAIN), forest
