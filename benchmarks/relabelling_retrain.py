"""What 50 corrections on one site teach the genre model, and what that costs on other sites.

Nobody labelled the site's pages: their genres follow from their URLs. The site keeps each column
of its menu under info/NUMBER/, and the column's name gives the genre. Every page outside info/
lists a column. Columns that mix genres are left out, as are the few descriptive pages.
"""

import random
import re
import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from genrefacet.indexer.classify.training.evaluation import evaluate_classifier
from genrefacet.indexer.core.document import Document
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.stores.shelved import stored_labeller

from .data import data_file
from .relabelling import dev_labels, genrefacet, indexed_documents

CORRECTIONS = 50
ERRORS_REMOVED = 0.3
POINTS_LOST = 1.0

_COLUMNS = {
    "news": (1038, 1094, 1104),  # 学院新闻, 党建动态, 团学动态
    "personal": (1018, 1019),  # 博士生导师, 硕士生导师
    # 通知公告, 院务公开, 全国统一报名, 文件汇编, two of 招生信息, two of 人才引进
    "official": (1039, 1091, 1071, 1046, 1031, 1032, 1108, 1109),
}
_GENRE_OF_COLUMN = {column: genre for genre, columns in _COLUMNS.items() for column in columns}
_DESCRIPTIVE = re.compile(r"/(index(-3)?\.htm|xygk/|kxyj/kypt/|kxyj/xksz)")


def genre_of(url: str) -> str | None:
    if column := re.search(r"/info/(\d+)/", url):
        return _GENRE_OF_COLUMN.get(int(column[1]))
    return None if _DESCRIPTIVE.search(url) else "bulletin"


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        site, dev = Path(name, "site"), Path(name, "dev")
        genrefacet("index", data_file("sites/university-school.warc.zst"), "--index", site)
        genrefacet("index", data_file("corpus/dev.warc.zst"), "--index", dev)
        met = compare(site, indexed_documents(dev))
    if not met:
        sys.exit(
            f"Below the target: {ERRORS_REMOVED:.0%} of the errors removed, for at most "
            f"{POINTS_LOST} point."
        )


def compare(site: Path, dev: Sequence[Document]) -> bool:
    said = _genres(site)
    truth = {url: genre for url in sorted(said) if (genre := genre_of(url))}
    queue = genrefacet("relabel", "review", "--size", 4 * CORRECTIONS, "--index", site)["pages"]
    wrong = [url for url in truth if said[url] != truth[url]]
    ways = {
        "the review queue": [page["url"] for page in queue if page["url"] in truth][:CORRECTIONS],
        "any pages": random.Random(0).sample(list(truth), CORRECTIONS),
        "wrong pages alone": random.Random(0).sample(wrong, min(CORRECTIONS, len(wrong) // 2)),
    }
    dev_before = _dev_accuracy(site, dev)
    print(f"{len(truth):,} of the site's {len(said):,} pages have a genre.\n")
    print(
        "| corrected | errors on the rest, before | after | removed | corpus/dev before | after |"
    )
    print("|---|---|---|---|---|---|")
    met = []
    for way, urls in ways.items():
        copy = shutil.copytree(site, site.with_name(way))
        _correct_and_retrain(copy, {url: truth[url] for url in urls})
        rest, now = truth.keys() - set(urls), _genres(copy)
        before, after = (sum(one[url] != truth[url] for url in rest) for one in (said, now))
        removed, dev_after = 1 - after / before, _dev_accuracy(copy, dev)
        figures = f"{before} | {after} | {removed:.0%} | {dev_before:.3f} | {dev_after:.3f}"
        print(f"| {len(urls)} from {way} | {figures} |")
        met.append(removed >= ERRORS_REMOVED and 100 * (dev_before - dev_after) <= POINTS_LOST)
    return all(met)


def _correct_and_retrain(index: Path, genres: Mapping[str, str]) -> None:
    file = index.with_suffix(".tsv")
    rows = "".join(f"{url}\t{genre}\n" for url, genre in genres.items())
    file.write_text(f"url\tgenre\n{rows}", encoding="utf-8")
    for command in (("import", file), ("retrain",), ("predict",)):
        genrefacet("relabel", *command, "--index", index)


def _genres(index: Path) -> dict[str, str]:
    return {one.card.url: one.card.labels["genre"].value for one in indexed_documents(index)}


def _dev_accuracy(index: Path, dev: Sequence[Document]) -> float:
    with open_store(Location(str(index))) as store:
        classifier = stored_labeller(store).model("genre").classifier
    truth = dev_labels()
    genres = [truth[one.card.id]["genre"] for one in dev]
    return evaluate_classifier(classifier, [one.page for one in dev], genres).accuracy


if __name__ == "__main__":
    main()
