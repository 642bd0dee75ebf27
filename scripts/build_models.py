"""Train the shipped genre and topic models, and their second stage. This is `make models`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from benchmarks.data import data_file
from genrefacet.indexer.classify.default.augmentation import text_versions
from genrefacet.indexer.classify.default.classifier import PARAMETERS, DefaultClassifier
from genrefacet.indexer.classify.default.ensemble import Ensemble
from genrefacet.indexer.classify.default.ensemble_trainer import EnsembleTrainer
from genrefacet.indexer.classify.default.training_set import (
    TrainingSet,
    spread_over_folds,
    training_set,
)
from genrefacet.indexer.classify.default.word_table import LATEST_TABLE, word_table
from genrefacet.indexer.classify.labeller import SECOND_STAGE, likeliest, shipped_path
from genrefacet.indexer.classify.methods import DEFAULT
from genrefacet.indexer.classify.model_file import make_model
from genrefacet.indexer.classify.second_stage.stage import FACETS
from genrefacet.indexer.classify.training.examples import read_examples
from genrefacet.indexer.commands.output_file import replace_file
from genrefacet.indexer.core.page import Page
from genrefacet.indexer.core.schemes import GENRE, TOPIC
from genrefacet.indexer.text.analyzer import Analyzer

from .fit_second_stage import MOST_PAGES, fit_reviser, site_evidence

SETS = {"sites": "training/sites", "train": "corpus/train", "web": "training/web"}
# All of these were chosen by cross-validation, grouped by site.
SETTINGS = {
    GENRE: {"hidden": 192, "number_units": 256, "steps": 4000, "numbers": 2.0, "balance": 0.4},
    TOPIC: {"hidden": 256, "mixup": True, "steps": 5000, "numbers": 1.0, "balance": 0.15},
}
FOR_HTML = {GENRE: {"specialists": True, "layers": 2}, TOPIC: {"specialists": True}}
FOR_TEXT = {GENRE: {"number_units": 128}, TOPIC: {}}
# Users index inner pages, and only `sites` has many.
EMPHASIS = {
    GENRE: {"sites": 2.5, "train": 1.3, "web": 0.8},
    TOPIC: {"sites": 1.0, "train": 1.0, "web": 1.0},
}
HTML_TERMS, TEXT_TERMS = 120_000, 90_000
FOLDS = 4
ONE_AGENCY = "bl890923/"  # the sites of these sources share their templates
AGENCY_WEIGHT = 0.4  # for genre, which those templates would decide
LANGUAGE_BALANCE = 0.4
# A site's pages mostly share a topic, so each says less the more there are: 1 / pages ** this.
SITE_DISCOUNT = 0.4


class Labelled(NamedTuple):
    page: Page
    labels: Mapping[str, str]  # the row of the label file
    data_set: str


def read_sets() -> list[Labelled]:
    pages = []
    for name, stem in SETS.items():
        sheet = data_file(f"{stem}.tsv")
        archives = sorted(map(str, sheet.parent.glob(f"{sheet.stem}*.warc.zst")))
        examples = read_examples(sheet, archives).items
        pages += [Labelled(one.page, one.labels, name) for one in examples if one.page.has_html]
    return pages


def matrices(pages: Sequence[Labelled], versions: Sequence[Page], terms: int) -> TrainingSet:
    """One for both facets, so that their models share the work of reading a page."""
    genres = [one.labels[GENRE] for one in pages]
    data = training_set([[one] for one in versions], genres, word_table(LATEST_TABLE), terms, False)
    makers = [
        ONE_AGENCY if one.labels["source"].startswith(ONE_AGENCY) else one.labels["site"]
        for one in pages
    ]
    inner = np.array([one.data_set == "sites" for one in pages])
    strata = data.labels + len(data.classes) * inner
    folds = spread_over_folds(np.unique(makers, return_inverse=True)[1], strata, FOLDS)
    return replace(data, folds=folds)


def emphasis(facet: str, pages: Sequence[Labelled], site_weights: np.ndarray) -> np.ndarray:
    if facet == GENRE:
        of_agency = [one.labels["source"].startswith(ONE_AGENCY) for one in pages]
        shares = np.where(of_agency, AGENCY_WEIGHT, 1) * language_balance(pages, site_weights)
    else:
        sizes = Counter(one.labels["site"] for one in pages)
        shares = np.minimum([sizes[one.labels["site"]] for one in pages], MOST_PAGES)
        shares = shares**-SITE_DISCOUNT
    return np.array([EMPHASIS[facet][one.data_set] for one in pages]) * shares / shares.mean()


def language_balance(pages: Sequence[Labelled], weights: np.ndarray) -> np.ndarray:
    """More for a genre that is rare in the page's language, as `blog` is in Chinese."""

    def totals(*columns: str) -> np.ndarray:
        keys = [" ".join(one.labels[column] for column in columns) for one in pages]
        groups = np.unique(keys, return_inverse=True)[1]
        return np.bincount(groups, weights)[groups]

    expected = totals("lang") * totals(GENRE) / weights.sum()
    return (expected / totals("lang", GENRE)).clip(0.3, 4) ** LANGUAGE_BALANCE


def trainer(
    facet: str, pages: Sequence[Labelled], data: TrainingSet, settings: Mapping[str, Any]
) -> EnsembleTrainer:
    data = data.with_labels([one.labels[facet] for one in pages])
    data = replace(data, emphasis=emphasis(facet, pages, data.weights))
    return EnsembleTrainer(data, {**PARAMETERS, **SETTINGS[facet], **settings})


def for_html(
    facet: str, pages: Sequence[Labelled], data: TrainingSet
) -> tuple[Ensemble, np.ndarray]:
    """The ensemble, and each page's probabilities by one that had not seen its site."""
    fitting = trainer(facet, pages, data, FOR_HTML[facet])
    return fitting.ensemble(every_fold=True), fitting.held_out


def for_text(pages: Sequence[Labelled]) -> dict[str, Ensemble]:
    """From the text of three pages in five, and a snippet of the others."""
    analyzer = Analyzer()
    versions = [
        text_versions(one.page, number, analyzer)[-1 if number % 5 < 2 else 0]
        for number, one in enumerate(pages)
    ]
    data = matrices(pages, versions, TEXT_TERMS)
    return {facet: trainer(facet, pages, data, FOR_TEXT[facet]).ensemble() for facet in SETTINGS}


def save(facet: str, html: Ensemble, text: Ensemble) -> None:
    model = make_model(facet, DEFAULT, DefaultClassifier(html.classes, (html, text)))
    replace_file(shipped_path(facet), model.content)
    print(f"{facet}: {len(model.content) / 1e6:.1f} MB", flush=True)


def second_stage(
    pages: Sequence[Labelled], held_out: Mapping[str, np.ndarray], folds: np.ndarray
) -> bytes:
    """The shipped models must be the new ones by now."""
    classes = {facet: tuple(sorted({one.labels[facet] for one in pages})) for facet in FACETS}
    by_facet = (likeliest(held_out[facet], classes[facet]) for facet in FACETS)
    said = [dict(zip(FACETS, row, strict=True)) for row in zip(*by_facet, strict=True)]
    rows, evidence = site_evidence([one.page for one in pages], said)
    genres, topics = (
        np.array([classes[facet].index(pages[row].labels[facet]) for row in rows])
        for facet in FACETS
    )
    inner = np.array([pages[row].data_set == "sites" for row in rows])
    return fit_reviser(evidence, genres, topics, inner, folds[rows]).packed()


def main() -> None:
    pages = read_sets()
    text = for_text(pages)
    data = matrices(pages, [one.page for one in pages], HTML_TERMS)
    held_out = {}
    for facet in FACETS:
        html, held_out[facet] = for_html(facet, pages, data)
        save(facet, html, text[facet])
    replace_file(SECOND_STAGE, second_stage(pages, held_out, data.folds))
    print("Now run benchmarks.labels and benchmarks.whole_labels, and update docs/models.md.")


if __name__ == "__main__":
    main()
