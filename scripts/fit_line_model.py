"""Fit the model that splits a page into main text, side text and menus, on corpus/train alone.

    python -m scripts.fit_line_model

Main text is learnt from WCXB's English pages. Menus are learnt from sites with several pages, in
any language: a line that stands on most of a site's pages belongs to its template. On those sites,
what is left of an article or a listing also serves as main text, which is all that Chinese has.
"""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from sklearn.neural_network import MLPClassifier

from benchmarks.data import DATA, data_file
from benchmarks.main_text import true_main_texts, words_of
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.core.urls import host_of
from genrefacet.indexer.page.extractors.html_metadata import read_metadata
from genrefacet.indexer.page.extractors.html_tree import parse_html
from genrefacet.indexer.page.regions.layout import lay_out
from genrefacet.indexer.page.regions.line_features import hint_features, text_features
from genrefacet.indexer.page.regions.line_model import MODEL_PATH, LineModel
from genrefacet.indexer.page.regions.lines import Lines, measure_lines
from genrefacet.indexer.sources.inputs import read_paths
from genrefacet.indexer.text.decoding import decode_html

PAGES_A_HOST = 5
ARTICLES = ("news", "knowledge", "blog", "official", "faq", "discussion", "personal")
LISTINGS = ("bulletin", "links", "images")
NAMELESS_SHARE = 0.3  # of pages, shown without their hints, as a page of bare tables would be
HIDDEN_UNITS = 16
PENALTY = 1.0
ROUNDS = 16
ROWS_A_ROUND = 40_000


@dataclass(frozen=True)
class Example:
    """A page. Targets and weights are lines by (main, menu); a weight of 0 means unknown."""

    url: str
    genre: str
    lines: Lines
    features: np.ndarray
    hints: np.ndarray
    targets: np.ndarray
    weights: np.ndarray

    def inputs(self) -> np.ndarray:
        return np.concatenate((self.features, hint_features(self.hints))).T


def read_examples(truths: dict[str, str]) -> Iterator[Example]:
    with data_file("corpus/train.tsv").open(encoding="utf-8") as table:
        genres = {row["url"]: row["genre"] for row in csv.DictReader(table, delimiter="\t")}
    seen: Counter[str] = Counter()
    sizes = Counter(map(host_of, genres))
    for raw in read_paths([str(path) for path in sorted(DATA.glob("corpus/train-*.warc.zst"))]):
        if not isinstance(raw, RawPage) or not isinstance(raw.html, bytes):
            continue
        host = host_of(raw.url)
        seen[host] += 1
        if raw.url not in truths and not (host and sizes[host] > 1 and seen[host] <= PAGES_A_HOST):
            continue
        layout = lay_out(parse_html(decode_html(raw.html).encode(errors="replace")))
        if 0 < len(layout.lines) < 5000:
            lines = measure_lines(layout)
            features = text_features(layout, lines, read_metadata(layout, "").title)
            blank = np.zeros((2, len(layout.lines), 2))
            yield Example(raw.url, genres[raw.url], lines, features, lines.hints, *blank)


def lines_in_truth(texts: list[str], truth: str) -> np.ndarray:
    """Whether each line is part of the true main text."""
    words = words_of(truth)
    running = f" {' '.join(words)} "
    triples = set(zip(words, words[1:], words[2:], strict=False))
    whole_lines = Counter(" ".join(words_of(line)) for line in truth.splitlines())
    found, sure = np.zeros((2, len(texts)), bool)
    for at, line in enumerate(map(words_of, texts)):
        if len(line) >= 4:
            shared = [triple in triples for triple in zip(line, line[1:], line[2:], strict=False)]
            found[at] = sure[at] = np.mean(shared) >= 0.5
        elif line:
            found[at] = f" {' '.join(line)} " in running
            sure[at] = whole_lines[" ".join(line)] >= texts.count(texts[at])
    # A word or two may stand in a menu as well as in the text, so their company decides.
    near_sure = np.convolve(sure, np.ones(7))[3:-3] > 0
    in_run = np.convolve(found, np.ones(5))[2:-2] >= 4
    return sure | (found & (near_sure | in_run))


def label_from_truth(page: Example, truth: str) -> None:
    main = lines_in_truth(page.lines.text.split("\n"), truth)
    size = page.lines.size
    if size[main].sum() < 0.5 * len(truth.encode()):
        return  # the text came from a script, and is not in the page
    page.targets[:, 0] = main
    page.weights[:, 0] = np.minimum((size + 10) / (size[main].sum() + 500), 0.1)
    framing = page.lines.hinted("nav", "footer", "sidebar") & ~main
    page.targets[:, 1] = framing
    page.weights[:, 1] = 0.3 * (main | framing) * _even_weights(size)


def label_from_site(page: Example, others: list[Example]) -> None:
    texts, size = page.lines.text.split("\n"), page.lines.size
    shared = np.array([[text in lines for text in texts] for lines in map(_line_set, others)])
    # A page of another template, or a copy of this one, shows nothing.
    shared = shared[(shared.sum(axis=1) >= 5) & (shared @ size < 0.9 * size.sum())]
    if not len(shared):
        return
    repeated = shared.mean(axis=0) >= 0.5
    # Inside a post or a table, labels such as "Reply" repeat too; a menu is a run of such lines.
    in_run = np.convolve(repeated, np.ones(5))[2:-2] >= np.convolve(size > 0, np.ones(5))[2:-2] - 1
    template = repeated & in_run
    fresh = ~shared.any(axis=0) & ~page.lines.hinted("nav", "footer", "sidebar")
    linked = page.lines.link_size > 0.5 * size
    teaser = linked & (page.genre in ARTICLES)
    page.targets[:, 1] = template
    page.weights[:, 1] = (template | (fresh & ~teaser)) * _even_weights(size)
    if page.weights[:, 0].any() or page.genre not in ARTICLES + LISTINGS:
        return
    main = fresh & ~teaser & ~page.lines.hinted("comment", "related")
    if page.genre in ARTICLES:
        main &= np.convolve(main * size, np.ones(3))[1:-1] >= 150
    known = main | template | teaser
    page.targets[:, 0] = main
    page.weights[:, 0] = 0.3 * known * np.minimum((size + 10) / (size[main].sum() + 500), 0.1)


def _line_set(page: Example) -> set[str]:
    return set(page.lines.text.split("\n"))


def _even_weights(size: np.ndarray) -> np.ndarray:
    return np.sqrt(size) / (np.sqrt(size).sum() + 100)


def label(pages: list[Example], truths: dict[str, str]) -> None:
    by_host = defaultdict(list)
    for page in pages:
        by_host[host_of(page.url)].append(page)
        if page.url in truths:
            label_from_truth(page, truths[page.url])
    for host, site in by_host.items():
        for page in site if host and len(site) > 1 else ():
            label_from_site(page, [other for other in site if other is not page][:8])


def fit_network(inputs: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> LineModel:
    """A network for each of the two targets, set side by side as one."""
    mean, scale = inputs[::7].mean(axis=0), inputs[::7].std(axis=0) + 0.1
    inputs -= mean
    inputs /= scale
    main, menu = (_fit_target(inputs, targets[:, at], weights[:, at]) for at in range(2))
    hidden = np.hstack((main[0], menu[0])) / scale[:, None]
    parts = (
        hidden,
        np.hstack((main[1], menu[1])) - mean @ hidden,
        np.block([[main[2], 0 * main[2]], [0 * menu[2], menu[2]]]),
        np.hstack((main[3], menu[3])),
    )
    return LineModel(*(part.astype(np.float32) for part in parts))


def _fit_target(inputs: np.ndarray, target: np.ndarray, weight: np.ndarray) -> list[np.ndarray]:
    """The parts of a LineModel, averaged over the later rounds to steady them."""
    random = np.random.default_rng(0)
    network = MLPClassifier((HIDDEN_UNITS,), alpha=PENALTY, batch_size=512, random_state=0)
    rounds = []
    for rows in random.choice(len(inputs), (ROUNDS, ROWS_A_ROUND), p=weight / weight.sum()):
        network.partial_fit(inputs[rows], target[rows], classes=[0, 1])
        layers = zip(network.coefs_, network.intercepts_, strict=True)
        rounds.append([part.copy() for layer in layers for part in layer])
    return [np.mean(parts, axis=0) for parts in zip(*rounds[ROUNDS // 2 :], strict=True)]


def fit(pages: list[Example]) -> LineModel:
    pages = [page for page in pages if page.weights.any()]
    chosen = np.random.default_rng(0).random(len(pages)) < NAMELESS_SHARE
    pages += [
        replace(page, hints=page.hints * 0) for page, c in zip(pages, chosen, strict=True) if c
    ]
    targets = np.concatenate([page.targets for page in pages]).astype(int)
    weights = np.concatenate([page.weights for page in pages])
    return fit_network(np.concatenate([page.inputs() for page in pages]), targets, weights)


def main() -> None:
    truths = true_main_texts()
    pages = list(read_examples(truths))
    label(pages, truths)
    fit(pages).save(MODEL_PATH)
    print(f"Wrote {MODEL_PATH} from {sum(page.weights.any() for page in pages)} pages.")


if __name__ == "__main__":
    main()
