"""The papers' methods beside the default. Rewrites the generated parts of docs/papers.md.

python -m benchmarks.papers [genres] [dong] [webkb] [sogou]
"""

import re
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from genrefacet.indexer.classify.papers import knn
from genrefacet.indexer.classify.papers.neighbours import search, vote
from genrefacet.indexer.classify.training.cross_validation import (
    held_out_predictions,
    site_folds,
    training_part,
)
from genrefacet.indexer.classify.training.evaluation import Scores, predict_all, score_predictions
from genrefacet.indexer.classify.training.examples import Examples, Sample, read_examples
from genrefacet.indexer.classify.training.trainer import Trainer
from genrefacet.indexer.core.labels import Prediction

from .data import data_file

MANUAL = Path(__file__).parents[1] / "docs" / "papers.md"
WEBKB_RULES = Path(__file__).with_name("webkb.rules")

DEFAULT = "`default`"
GENRE_SVM = "`genre-svm`"
SFC = "`sfc`"
SFC_FLAT = "`sfc`, `zone_weights=false`"
JFC = "`jfc`"
KNN = "`knn`"
KNN_TFIDF = "`knn`, `weighting=tfidf`"
KNN_LEAKING = "`knn`, test documents weighted by their true class (a leak)"

TRAINERS = {
    DEFAULT: Trainer(),
    GENRE_SVM: Trainer("genre-svm"),
    SFC_FLAT: Trainer("sfc", {"zone_weights": False}),
    SFC: Trainer("sfc"),
    JFC: Trainer("jfc"),
    KNN_TFIDF: Trainer("knn", {"weighting": "tfidf"}),
    KNN: Trainer("knn"),
}
CLAIMS = {
    "JFC above SFC": (JFC, SFC),
    "Zone weights above none": (SFC, SFC_FLAT),
    "ICIF above TF-IDF": (KNN, KNN_TFIDF),
    "ICIF above TF-IDF, given the leak": (KNN_LEAKING, KNN_TFIDF),
}
# Precision, recall and F1 in Dong, Lin and Yang, table 1.
DONG = {
    "bulletin": (0.906, 0.941, 0.923),
    "faq": (0.911, 0.804, 0.854),
    "form": (1.000, 0.559, 0.717),
    "homepage": (0.821, 0.418, 0.554),
    "images": (0.945, 0.645, 0.767),
    "knowledge": (0.929, 0.456, 0.612),
    "links": (0.938, 0.581, 0.718),
    "news": (0.867, 0.743, 0.800),
    "personal": (0.800, 0.314, 0.451),
    "product": (0.926, 0.563, 0.700),
    "shop": (0.982, 0.482, 0.647),
}


@dataclass(frozen=True)
class Contest:
    """What several methods said of the same pages."""

    tested: Sample
    said: Mapping[str, Sequence[Prediction]]

    def scores(self, method: str) -> Scores:
        return score_predictions(self.tested.labels, self.said[method])

    def lead(self, method: str, rival: str) -> tuple[float, float, float]:
        """In points of accuracy, with a 95% interval from resampling whole sites."""
        gains = self._right(method) - self._right(rival)
        sites = [site or str(number) for number, site in enumerate(self.tested.sites)]
        names, numbers = np.unique(sites, return_inverse=True)
        if len(names) < 20:  # too few to resample
            numbers = np.arange(len(gains))
        gained, pages = np.bincount(numbers, gains), np.bincount(numbers)
        drawn = np.random.default_rng(0).integers(len(pages), size=(2000, len(pages)))
        low, high = np.percentile(gained[drawn].sum(axis=1) / pages[drawn].sum(axis=1), [2.5, 97.5])
        return 100 * gains.mean(), 100 * low, 100 * high

    def summary(self) -> str:
        scores = {method: self.scores(method) for method in self.said}
        methods = table(
            ["method", "accuracy", "macro-F1", "calibration error"],
            ([m, s.accuracy, s.macro_f1, s.calibration_error] for m, s in scores.items()),
        )
        claims = (
            [claim, *verdict(*self.lead(*pair))]
            for claim, pair in CLAIMS.items()
            if self.said.keys() >= set(pair)
        )
        verdicts = table(["claim", "lead in points (95% interval)", "verdict"], claims)
        return f"{len(self.tested):,} pages tested.\n\n{methods}\n\n{verdicts}"

    def _right(self, method: str) -> np.ndarray:
        pairs = zip(self.said[method], self.tested.labels, strict=True)
        return np.array([said.value == label for said, label in pairs], dtype=float)


def verdict(lead: float, low: float, high: float) -> tuple[str, str]:
    said = "**held**" if low > 0 else "**did not hold**" if high < 0 else "not shown: within chance"
    return f"{lead:+.1f} ({low:+.1f} to {high:+.1f})", said


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = ([f"{c:.3f}" if isinstance(c, float) else str(c) for c in row] for row in rows)
    lines = [header, ["---"] * len(header), *cells]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


@cache
def labelled(labels: str, *crawls: str) -> Examples:
    paths = [str(data_file(name)) for name in crawls]
    return read_examples(data_file(labels), paths, keep_html=True)


def corpus_train() -> Examples:
    return labelled("corpus/train.tsv", *(f"corpus/train-{part}.warc.zst" for part in range(1, 5)))


def train_and_test(trainers: Mapping[str, Trainer], train: Sample, test: Sample) -> Contest:
    said = {name: predict_all(one.fit(train), test.pages) for name, one in trainers.items()}
    return Contest(test, said)


def cross_validated(methods: Sequence[str], sample: Sample, folds: Sequence[np.ndarray]) -> Contest:
    said = {name: held_out_predictions(TRAINERS[name], sample, folds) for name in methods}
    return Contest(sample, said)


def genres() -> str:
    test = labelled("corpus/dev.tsv", "corpus/dev.warc.zst").of("genre")
    return train_and_test(TRAINERS, corpus_train().of("genre"), test).summary()


def dong() -> str:
    chinese = tuple(item for item in corpus_train().items if item.labels.get("lang") == "zh")
    sample = Examples(chinese).of("genre").with_labels(DONG)
    halves = site_folds(sample.labels, sample.sites, 2)
    contest = cross_validated([GENRE_SVM, DEFAULT], sample, halves)
    svm, default = (contest.scores(method).per_class for method in (GENRE_SVM, DEFAULT))
    figures = {
        genre: [own.precision, own.recall, own.f1, default[genre].f1, *DONG[genre]]
        for genre, own in svm.items()
    }
    rows = [[genre, svm[genre].support, *own] for genre, own in figures.items()]
    means = np.mean(list(figures.values()), axis=0).tolist()
    header = ["genre", "pages", "precision", "recall", "F1", "`default`'s F1"]
    header += ["paper's precision", "paper's recall", "paper's F1"]
    return table(header, [*rows, ["**mean**", f"{len(sample):,}", *means]])


def webkb() -> str:
    train, test = (
        labelled(f"facets/webkb-{split}.tsv", f"facets/webkb-{split}.warc.zst").of("kind")
        for split in ("train", "dev")
    )
    trainers = {name: TRAINERS[name] for name in (DEFAULT, GENRE_SVM, SFC_FLAT, SFC)}
    trainers[JFC] = Trainer("jfc", {"rules": str(WEBKB_RULES)})
    contest = train_and_test(trainers, train, test)
    unaddressed = train_and_test({DEFAULT: Trainer()}, without_urls(train), without_urls(test))
    return (
        f"{contest.summary()}\n\nWith every URL hidden, in training and in testing, `default` has "
        f"macro-F1 {unaddressed.scores(DEFAULT).macro_f1:.3f}."
    )


def without_urls(sample: Sample) -> Sample:
    def blank(numbers: Mapping[str, float]) -> dict[str, float]:
        return {k: 0 if k.startswith(("url_", "domain_")) else v for k, v in numbers.items()}

    pages = (
        replace(
            page,
            url="urn:hidden",
            words={**page.words, "url": ""},
            features=blank(page.features),
            signals=blank(page.signals),
        )
        for page in sample.pages
    )
    return replace(sample, pages=tuple(pages))


def sogou() -> str:
    sample = labelled("topics/zh-sogou.jsonl.gz", "topics/zh-sogou.jsonl.gz").of("topic")
    folds = site_folds(sample.labels, sample.sites, 10)
    contest = cross_validated([KNN_TFIDF, KNN], sample, folds)
    return Contest(sample, {**contest.said, KNN_LEAKING: leaking(sample, folds)}).summary()


def leaking(sample: Sample, folds: Sequence[np.ndarray]) -> list[Prediction]:
    """Equation 6 applied to test documents as it is written, which needs the answer."""
    said = {}
    for held_out in folds:
        train, test = training_part(sample, held_out), sample.take(held_out)
        fitted = knn.fit(train.pages, train.labels, knn.PARAMETERS)
        queries = fitted.terms.weigh_labelled([*map(knn.words_of, test.pages)], test.labels)
        shares = vote(search(fitted.block, queries, fitted.k), np.ones(len(fitted.classes)))
        for index, own in zip(held_out, shares, strict=True):
            said[index] = Prediction(fitted.classes[own.argmax()], own.max())
    return [said[index] for index in range(len(sample))]


PARTS: dict[str, Callable[[], str]] = {part.__name__: part for part in (genres, dong, webkb, sogou)}


def with_part(manual: str, name: str, content: str) -> str:
    start, end = f"<!-- generated: {name} -->", "<!-- end -->"
    part = re.compile(f"{start}.*?{end}", re.DOTALL)
    if not part.search(manual):
        sys.exit(f"{MANUAL} has no place for {name}. Put back '{start}' and '{end}'.")
    return part.sub(lambda _: f"{start}\n\n{content}\n\n{end}", manual)


def main(names: Sequence[str]) -> None:
    if unknown := set(names) - PARTS.keys():
        sys.exit(f"No such part: {', '.join(unknown)}. Choose among: {', '.join(PARTS)}.")
    for name in names or PARTS:
        print(f"## {name}", flush=True)
        started = time.process_time()
        content = PARTS[name]()
        manual = with_part(MANUAL.read_text(encoding="utf-8"), name, content)
        MANUAL.write_text(manual, encoding="utf-8")
        print(f"\n{content}\n\n({time.process_time() - started:.0f} s of CPU)\n", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
