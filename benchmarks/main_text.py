"""How well a page is split: main text against WCXB, and menus on a Chinese site.

python -m benchmarks.main_text [--peer]
"""

import argparse
import gzip
import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from statistics import fmean

from genrefacet.indexer.core.errors import UnusablePageError
from genrefacet.indexer.core.page import Page
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.page.parser import parse_page
from genrefacet.indexer.sources.inputs import read_paths
from genrefacet.indexer.text.analyzer import Analyzer

from .data import data_file
from .timing import best_of

SPLITS = {"train": [f"train-{part}" for part in range(1, 5)], "dev": ["dev"]}
MENU_WORD = "招生"


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def word_f1(found: str, truth: str) -> float:
    ours, theirs = Counter(words_of(found)), Counter(words_of(truth))
    total = ours.total() + theirs.total()
    return 2 * (ours & theirs).total() / total if total else 1.0


def true_main_texts() -> dict[str, str]:
    with gzip.open(data_file("corpus/main-text.jsonl.gz")) as rows:
        return {row["url"]: row["main_text"] for row in map(json.loads, rows)}


def raw_pages(names: list[str]) -> Iterator[RawPage]:
    records = read_paths([str(data_file(f"{name}.warc.zst")) for name in names])
    return (record for record in records if isinstance(record, RawPage))


def parsed(raw: RawPage, analyzer: Analyzer) -> Page:
    with suppress(UnusablePageError):
        return parse_page(raw, analyzer)
    return Page(raw.url)


def split_scores(
    split: str, truths: dict[str, str], analyzer: Analyzer
) -> list[tuple[float, float]]:
    """For each page, the F1 of its main text and the share of the true words that are searched."""
    scores = []
    for raw in raw_pages([f"corpus/{name}" for name in SPLITS[split]]):
        if raw.url in truths:
            page, truth = parsed(raw, analyzer), truths[raw.url]
            visible = set(words_of(truth)) & set(words_of(page.text))
            searched = visible & set(words_of(f"{page.title} {page.main_text} {page.side_text}"))
            kept = len(searched) / len(visible) if visible else 1.0
            scores.append((word_f1(page.main_text, truth), kept))
    return scores


def compare_with_trafilatura(truths: dict[str, str], analyzer: Analyzer) -> None:
    """On `dev`, which neither learnt from. Our time also holds the words, features and date."""
    import trafilatura

    raws = [raw for raw in raw_pages(["corpus/dev"]) if raw.url in truths]
    extractors = {
        "genrefacet": lambda raw: parsed(raw, analyzer).main_text,
        "trafilatura": lambda raw: trafilatura.extract(raw.html) or "",
    }
    texts = {name: list(map(extract, raws)) for name, extract in extractors.items()}
    seconds = best_of(
        {name: partial(lambda one: list(map(one, raws)), one) for name, one in extractors.items()},
        rounds=1,
    )
    for name, found in texts.items():
        f1 = fmean(word_f1(text, truths[raw.url]) for text, raw in zip(found, raws, strict=True))
        cost = 1000 * seconds[name] / len(raws)
        print(f"{name}: word F1 {f1:.3f}, {cost:.1f} ms of CPU a page, on {len(raws)} pages")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", action="store_true", help="compare with trafilatura instead")
    truths, analyzer = true_main_texts(), Analyzer()
    if parser.parse_args().peer:
        compare_with_trafilatura(truths, analyzer)
        return
    scores = {split: split_scores(split, truths, analyzer) for split in SPLITS}
    scores["all"] = scores["train"] + scores["dev"]
    print("split  pages  word F1  true words outside menus")
    for split, rows in scores.items():
        f1, kept = map(fmean, zip(*rows, strict=True))
        print(f"{split:5}  {len(rows):5}  {f1:7.3f}  {kept:.3f}")
    pages = (parsed(raw, analyzer) for raw in raw_pages(["sites/university-school"]))
    found = [(MENU_WORD in p.text, MENU_WORD in p.main_text + p.side_text) for p in pages]
    visible, own = map(sum, zip(*found, strict=True))
    print(f"{MENU_WORD} is visible on {visible} pages of university-school, own content on {own}")


if __name__ == "__main__":
    main()
