"""Quality of search by words alone, with the word table, with vectors and the cross-encoder.

The weights were searched for on four sites of `whole` and every other query of the retrieval sets,
so each figure is also given for the other half. Exits 1 if one is below its floor.
"""

import argparse
import math
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from genrefacet.api import Index

from .commands import COMMAND
from .data import data_file, json_lines, whole_queries
from .whole import reading_order

WAYS: dict[str, dict[str, Any]] = {
    "words": {"semantic": False},
    "table": {},  # the default on an index without vectors, so it is measured on one
    "vectors": {},
    "neural": {"neural": True, "neural_budget": 60},
}
TUNED_SITES = ("hospital", "tourism", "laptop-forum", "foundation")
# Each with the step between the queries that are asked.
RETRIEVAL_SETS = {"captions-zh": 1, "captions-en": 1, "cranfield": 1, "cmrc2018": 10}
FLOORS = {
    ("captions-zh", "nDCG@10"): {"vectors": 0.78, "neural": 0.78},
    ("captions-en", "nDCG@10"): {"vectors": 0.78, "neural": 0.78},
    ("paraphrase", "top 3"): {"vectors": 0.72, "neural": 0.80},
    ("question", "first"): {"neural": 0.90},
    ("whole", "top 3"): {"vectors": 0.90, "neural": 0.93},
}
MOST_LOST = {"nDCG@10": 0.005, "top 3": 0.02}

Row = tuple[str, str]  # some queries, and what is measured


@dataclass(frozen=True, slots=True)
class Score:
    row: Row
    way: str
    held_out: bool
    value: float


def graded_ndcg(urls: Sequence[str], query: dict[str, Any]) -> float:
    def gained(gains: Sequence[float]) -> float:
        return sum(gain / math.log2(rank + 2) for rank, gain in enumerate(gains[:10]))

    grades = query.get("grades") or [1] * len(query["relevant"])
    gains = dict(zip(query["relevant"], grades, strict=True))
    return gained([gains.get(url, 0) for url in urls]) / gained(sorted(grades, reverse=True))


def site_scores(index: Index, query: dict[str, Any], way: str) -> Iterator[Score]:
    hits = reading_order(index.search(query["query"], **WAYS[way]))
    for measure, depth in (("first", 1), ("top 3", 3)):
        found = any(hit["url"] in query["relevant"] for hit in hits[:depth])
        for kind in ("whole", query["kind"]):
            yield Score((kind, measure), way, query["site"] not in TUNED_SITES, found)


def retrieval_scores(index: Index, name: str, way: str) -> Iterator[Score]:
    queries = json_lines(data_file(f"retrieval/{name}-queries.jsonl.gz"))
    for number, query in enumerate(queries[:: RETRIEVAL_SETS[name]]):
        urls = [
            hit["url"] for hit in index.search(query["query"], view="flat", **WAYS[way])["hits"]
        ]
        yield Score((name, "nDCG@10"), way, number % 2 == 1, graded_ndcg(urls, query))


def opened(name: str, folder: Path, flags: Sequence[str]) -> Index:
    crawl = (
        f"retrieval/{name}-docs.jsonl.gz" if name in RETRIEVAL_SETS else f"whole/{name}.warc.zst"
    )
    if not (folder / name).exists():
        command = [*COMMAND, "index", data_file(crawl), "--index", folder / name, *flags]
        subprocess.run(command, check=True, capture_output=True)
    return Index(folder / name)


def report(scores: Sequence[Score], ways: Sequence[str]) -> list[str]:
    """Print the table, and return what is below its floor."""
    rows: dict[Row, list[Score]] = defaultdict(list)
    for score in scores:
        rows[score.row].append(score)
    print(f"{'all (held out)':24}" + "".join(f"{way:16}" for way in ways))
    misses = []
    for (kind, measure), own in rows.items():
        every = {way: mean(one.value for one in own if one.way == way) for way in ways}
        held = ([one.value for one in own if one.way == way and one.held_out] for way in ways)
        cells = (
            f"{every[way]:.3f} ({mean(half or [math.nan]):.3f})   "
            for way, half in zip(ways, held, strict=True)
        )
        print(f"{kind:14}{measure:10}" + "".join(cells))
        least = every.get("words", 0) - MOST_LOST.get(measure, 1)
        floors = FLOORS.get((kind, measure), {})
        low = (way for way in ways if every[way] < max(least, floors.get(way, 0)))
        misses += [f"{kind} {measure} with {way}" for way in low]
    return misses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--indexes", type=Path, help="keep the indexes here, and reuse them")
    parser.add_argument("--encoder", help="another than the default, such as word-table")
    parser.add_argument("--only", nargs="+", choices=["whole", *RETRIEVAL_SETS])
    parser.add_argument("--ways", nargs="+", choices=list(WAYS), default=list(WAYS))
    arguments = parser.parse_args()
    chosen, ways = arguments.only or ["whole", *RETRIEVAL_SETS], arguments.ways
    by_site = whole_queries() if "whole" in chosen else {}
    flags = ["--semantic", *(["--encoder", arguments.encoder] if arguments.encoder else [])]
    scores: list[Score] = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.indexes or Path(scratch)
        for name in (*by_site, *(name for name in RETRIEVAL_SETS if name in chosen)):
            for way in ways:
                where = (folder / "plain", []) if way == "table" else (folder, flags)
                with opened(name, *where) as index:
                    for query in by_site.get(name, ()):
                        scores += site_scores(index, query, way)
                    if name in RETRIEVAL_SETS:
                        scores += retrieval_scores(index, name, way)
    if misses := report(scores, ways):
        sys.exit(f"Below the floor: {'; '.join(misses)}.")


if __name__ == "__main__":
    main()
