"""The shipped models on sites that they never saw: the figures of docs/models.md.

    python -m benchmarks.labels

A page that the parser refuses, for having no text and no title, is not scored.
"""

import csv
import random
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from lxml import etree

from genrefacet.indexer.classify.default.augmentation import SNIPPET_LENGTH, without_markup
from genrefacet.indexer.classify.labeller import Labeller
from genrefacet.indexer.classify.training.evaluation import Scores, score_predictions
from genrefacet.indexer.classify.training.examples import read_examples
from genrefacet.indexer.core.labels import Prediction
from genrefacet.indexer.core.page import Page
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.core.schemes import GENRE, TOPIC
from genrefacet.indexer.core.urls import page_id
from genrefacet.indexer.page.parser import parse_page
from genrefacet.indexer.sources.inputs import read_paths
from genrefacet.indexer.text.analyzer import Analyzer

from .data import data_file
from .timing import best_of

FACETS = (GENRE, TOPIC)
# Model-labelled from each page's title, URL and opening, without sight of any prediction.
UNIVERSITY_LABELS = Path(__file__).with_name("university_labels.tsv")
CONFIDENT_SHARE = 0.7

ANALYZER = Analyzer()
INPUTS: dict[str, Callable[[Page], Page]] = {
    "HTML": lambda page: page,
    "HTML, no URL": lambda page: parse_page(RawPage("urn:page", page.html), ANALYZER),
    "URL, title, text": lambda page: without_markup(page, page.text, ANALYZER),
    "URL, title, snippet": lambda page: without_markup(
        page, (page.main_text or page.text)[:SNIPPET_LENGTH], ANALYZER
    ),
}


@dataclass(frozen=True, slots=True)
class Outcome:
    """One facet's predictions, with each page's label and language."""

    truth: Sequence[str]
    said: Sequence[Prediction]
    languages: Sequence[str]

    def scores(self, language: str = "") -> Scores:
        rows = [row for row, own in enumerate(self.languages) if language in ("", own)]
        return score_predictions([self.truth[r] for r in rows], [self.said[r] for r in rows])

    def confident_accuracy(self, share: float = CONFIDENT_SHARE) -> float:
        order = np.argsort([-one.confidence for one in self.said], kind="stable")
        top = order[: round(share * len(order))]
        return float(np.mean([self.said[row].value == self.truth[row] for row in top]))


Labelled = Sequence[tuple[Page, dict[str, str]]]


def dev_pages() -> Labelled:
    paths = [str(data_file("corpus/dev.warc.zst"))]
    examples = read_examples(data_file("corpus/dev.tsv"), paths, keep_html=True)
    return [(example.page, dict(example.labels)) for example in examples.items]


def university_pages() -> Labelled:
    with UNIVERSITY_LABELS.open(encoding="utf-8") as file:
        labels = {row["id"]: row | {"lang": "zh"} for row in csv.DictReader(file, delimiter="\t")}
    return [
        (parse_page(raw, ANALYZER), labels[page_id(raw.url)])
        for raw in read_paths([str(data_file("sites/university-school.warc.zst"))])
        if isinstance(raw, RawPage) and page_id(raw.url) in labels
    ]


def outcomes(labelled: Labelled, given: str = "HTML") -> dict[str, Outcome]:
    said = Labeller().predict([INPUTS[given](page) for page, _ in labelled])
    languages = [labels["lang"] for _, labels in labelled]
    return {
        facet: Outcome(
            [labels[facet] for _, labels in labelled], [s[facet] for s in said], languages
        )
        for facet in FACETS
    }


def summary_row(facet: str, given: str, outcome: Outcome) -> str:
    scores = outcome.scores()
    figures = (
        scores.accuracy,
        scores.macro_f1,
        *(outcome.scores(language).accuracy for language in ("zh", "en", "other")),
        outcome.confident_accuracy(),
        scores.calibration_error,
    )
    return _row(facet, given, *(f"{figure:.3f}" for figure in figures))


def class_table(facet: str, outcome: Outcome) -> Iterator[str]:
    by_language = [outcome.scores(language).per_class for language in ("", "zh", "en", "other")]
    yield from _head(facet, "all", "Chinese", "English", "other")
    for label in by_language[0]:
        scores = [table.get(label) for table in by_language]
        cells = (f"{one.f1:.2f} ({one.support})" if one and one.support else "-" for one in scores)
        yield _row(f"`{label}`", *cells)


def speed(pages: Sequence[Page]) -> str:
    labeller, parser = Labeller(), etree.HTMLParser(encoding="utf-8")
    sources = [(page.html or "").encode(errors="replace") for page in pages]
    pages = [replace(page, html=None) for page in pages]
    seconds = best_of(
        {
            "parse": lambda: deque((etree.fromstring(s, parser) for s in sources), maxlen=0),
            "batches": lambda: [
                labeller.predict(pages[start : start + 32]) for start in range(0, len(pages), 32)
            ],
            "singly": lambda: [labeller.predict([page]) for page in pages],
        }
    )
    batches, singly = (seconds[name] / seconds["parse"] for name in ("batches", "singly"))
    return (
        f"Both facets: {seconds['batches'] / len(pages) * 1000:.2f} ms a page in batches of 32, "
        f"which is {batches:.2f} of a bare lxml parse; {singly:.2f} one page at a time."
    )


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _head(*names: str) -> tuple[str, str]:
    return "\n" + _row(*names), "|---" * len(names) + "|"


def main() -> None:
    dev = dev_pages()
    results = {given: outcomes(dev, given) for given in INPUTS}
    print(f"corpus/dev: {len(dev):,} pages")
    columns = ("accuracy", "macro-F1", "Chinese", "English", "other", "surest 70%", "ECE")
    print(*_head("facet", "input", *columns), sep="\n")
    for facet in FACETS:
        for given, outcome in results.items():
            print(summary_row(facet, given, outcome[facet]))
    for facet, outcome in results["HTML"].items():
        print(*class_table(facet, outcome), sep="\n")
        print("\nCommonest errors:", commonest_errors(outcome.scores()))
    print("\nsites/university-school")
    for facet, outcome in outcomes(university_pages()).items():
        scores = outcome.scores()
        print(
            f"{facet}: accuracy {scores.accuracy:.3f} on {scores.pages}; {commonest_errors(scores)}"
        )
    print("\n" + speed(random.Random(0).sample([page for page, _ in dev], 400)))


def commonest_errors(scores: Scores) -> str:
    return ", ".join(f"{one.label} as {one.predicted} {one.pages}" for one in scores.confusions[:5])


if __name__ == "__main__":
    main()
