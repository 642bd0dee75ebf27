"""Train the shipped genre and topic models, and their second stage. This is `make models`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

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

from .fit_second_stage import fit_reviser, site_evidence

SETS = {"sites": "training/sites", "train": "corpus/train", "web": "training/web"}
# All of these were chosen by cross-validation, grouped by site.
SETTINGS = {
    GENRE: {"hidden": 192, "number_units": 128, "steps": 3000, "numbers": 2.2, "balance": 0.4},
    TOPIC: {"hidden": 256, "mixup": True, "steps": 4000, "numbers": 1.0, "balance": 0.15},
}
# Users index inner pages, and only `sites` has many.
EMPHASIS = {
    GENRE: {"sites": 2.5, "train": 1.0, "web": 0.8},
    TOPIC: {"sites": 1.0, "train": 1.0, "web": 1.0},
}
HTML_TERMS, TEXT_TERMS = 120_000, 90_000
FOLDS = 4
ONE_AGENCY = "bl890923/"  # the sites of these sources share their templates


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


def trainer(
    facet: str, pages: Sequence[Labelled], data: TrainingSet, specialists: bool
) -> EnsembleTrainer:
    emphasis = np.array([EMPHASIS[facet][one.data_set] for one in pages])
    data = replace(data.with_labels([one.labels[facet] for one in pages]), emphasis=emphasis)
    return EnsembleTrainer(data, {**PARAMETERS, **SETTINGS[facet], "specialists": specialists})


def for_html(
    facet: str, pages: Sequence[Labelled], data: TrainingSet
) -> tuple[Ensemble, np.ndarray]:
    """The ensemble, and each page's probabilities by one that had not seen its site."""
    fitting = trainer(facet, pages, data, specialists=True)
    return fitting.ensemble(every_fold=True), fitting.held_out


def for_text(pages: Sequence[Labelled]) -> dict[str, Ensemble]:
    """From the text of three pages in five, and a snippet of the others."""
    analyzer = Analyzer()
    versions = [
        text_versions(one.page, number, analyzer)[-1 if number % 5 < 2 else 0]
        for number, one in enumerate(pages)
    ]
    data = matrices(pages, versions, TEXT_TERMS)
    return {facet: trainer(facet, pages, data, specialists=False).ensemble() for facet in SETTINGS}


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
    print("Now run `python -m benchmarks.labels`, and put its figures in docs/models.md.")


if __name__ == "__main__":
    main()
