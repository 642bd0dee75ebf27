"""The speed-up from one Spark executor to two, on topics/zh-sogou.

    python -m benchmarks.spark [--rounds N] [--texts N]

Each cluster first does every job on a few texts, so that start-up is not in the figures.
"""

import argparse
import gzip
import os
import tempfile
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

from genrefacet.indexer.classify.training.cross_validation import cross_validate
from genrefacet.indexer.classify.training.label_sheet import LabelSheet
from genrefacet.indexer.core.tally import Tally
from genrefacet.indexer.runs.document_builder import DocumentBuilder
from genrefacet.indexer.runs.spark.crawl import Crawl
from genrefacet.indexer.runs.spark.distributed_knn import SparkTrainer
from genrefacet.indexer.runs.spark.held_pages import read_examples_on_spark
from genrefacet.indexer.runs.spark.parquet import classify_to_parquet
from genrefacet.indexer.runs.spark.session import spark_context
from genrefacet.indexer.sources.read_options import ReadOptions

from .data import data_file
from .timing import best_of

FOLDS = 2
WARM_UP_TEXTS = 100
_folders = count()


def classify(master: str, texts: Path) -> None:
    with spark_context(master) as context:
        out = str(texts.with_name(f"parquet-{next(_folders)}"))
        classify_to_parquet(
            context, Crawl.of([str(texts)], ReadOptions()), DocumentBuilder(), out, Tally()
        )


def evaluate(master: str, texts: Path) -> None:
    sheet, crawl = LabelSheet.read(texts).only(["topic"]), Crawl.of([str(texts)], ReadOptions())
    with spark_context(master) as context:
        examples, corpus = read_examples_on_spark(context, sheet, crawl)
        cross_validate(SparkTrainer("knn", corpus=corpus), examples.of("topic"), FOLDS)


JOBS: dict[str, Callable[[str, Path], None]] = {
    "`classify`": classify,
    f"`evaluate --method knn --folds {FOLDS}`": evaluate,
}


def seconds_with(executors: int, few: Path, texts: Path, rounds: int) -> dict[str, float]:
    master = f"local-cluster[{executors},1,1024]"
    with spark_context(master):
        for job in JOBS.values():
            job(master, few)
        timed = {name: lambda job=job: job(master, texts) for name, job in JOBS.items()}
        return best_of(timed, rounds, time.perf_counter)


def write_sample(path: Path, lines: list[bytes], most: int) -> Path:
    path.write_bytes(b"".join(lines[:: max(1, len(lines) // most)]))
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description="One Spark executor against two.")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--texts", type=int, help="use about this many, not all")
    options = parser.parse_args()
    with gzip.open(data_file("topics/zh-sogou.jsonl.gz")) as file:
        lines = file.readlines()
    # On few cores, the JVM's optimising compiler would take its share from the executors.
    os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
    with tempfile.TemporaryDirectory() as folder:
        few = write_sample(Path(folder, "few.jsonl"), lines, WARM_UP_TEXTS)
        texts = write_sample(Path(folder, "texts.jsonl"), lines, options.texts or len(lines))
        size = texts.read_bytes().count(b"\n")
        one, two = (seconds_with(executors, few, texts, options.rounds) for executors in (1, 2))
    print(f"| {size:,} texts | one executor | two executors | speed-up |\n|---|---|---|---|")
    for name in JOBS:
        print(f"| {name} | {one[name]:.1f} s | {two[name]:.1f} s | {one[name] / two[name]:.2f} × |")


if __name__ == "__main__":
    main()
