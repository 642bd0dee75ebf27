"""Quality of search: nDCG@10 on two retrieval sets, and coverage and P@3 on corpus/dev.

Exits 1 if a figure is below its floor. `--only NAME` runs one of cmrc2018, cranfield and dev.
"""

import argparse
import csv
import math
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import mean

from genrefacet.api import Index

from .commands import COMMAND
from .data import data_file, json_lines

NDCG_FLOORS = {"cmrc2018": 0.975, "cranfield": 0.37}
MOST_LOST_BY_BLEND = 0.01
COVERAGE_FLOOR = 7.5
PRECISION_FLOOR = 0.78


@contextmanager
def indexed(path: Path) -> Iterator[Index]:
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder) / "index"
        command = [*COMMAND, "index", path, "--index", index]
        subprocess.run(command, check=True, capture_output=True)
        with Index(index) as opened:
            yield opened


def top(index: Index, query: str, view: str, size: int = 10) -> list[str]:
    return [hit["url"] for hit in index.search(query, view=view, size=size)["hits"]]


def ndcg(urls: Sequence[str], relevant: Sequence[str]) -> float:
    gained = sum(1 / math.log2(rank + 2) for rank, url in enumerate(urls[:10]) if url in relevant)
    return gained / sum(1 / math.log2(rank + 2) for rank in range(min(len(relevant), 10)))


def retrieval(name: str, index: Index) -> bool:
    queries = json_lines(data_file(f"retrieval/{name}-queries.jsonl.gz"))
    flat, blend = (
        mean(ndcg(top(index, row["query"], view), row["relevant"]) for row in queries)
        for view in ("flat", "blend")
    )
    print(f"{name}: nDCG@10 flat {flat:.4f}, blend {blend:.4f} ({len(queries):,} queries)")
    return flat >= NDCG_FLOORS[name] and flat - blend <= MOST_LOST_BY_BLEND


def blending(index: Index) -> bool:
    with data_file("corpus/dev.tsv").open(encoding="utf-8") as table:
        rows = csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
        genres = {row["url"]: row["genre"] for row in rows}
    queries = json_lines(data_file("corpus/queries.jsonl"))
    broad = [row["query"] for row in queries if "intent" not in row]
    cued = [row for row in queries if "intent" in row]
    coverage, precision = {}, {}
    for view in ("flat", "blend"):
        tops = (top(index, query, view) for query in broad)
        coverage[view] = mean(len({genres[url] for url in urls} - {"error"}) for urls in tops)
        precision[view] = mean(
            len(set(top(index, row["query"], view, 3)) & set(row["relevant"])) / 3 for row in cued
        )
        print(f"dev, {view}: coverage {coverage[view]:.2f}, P@3 with a cue {precision[view]:.3f}")
    kept = sum(top(index, query, "flat", 1) == top(index, query, "blend", 1) for query in broad)
    understood = sum(index.search(row["query"])["intent"] == row["intent"] for row in cued)
    print(f"dev: first hit kept for {kept} of {len(broad)}; {understood} of {len(cued)} cues read")
    floors_met = coverage["blend"] >= COVERAGE_FLOOR and precision["blend"] >= PRECISION_FLOOR
    return floors_met and kept == len(broad)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=[*NDCG_FLOORS, "dev"])
    only = parser.parse_args().only
    met = []
    for name in NDCG_FLOORS:
        if only in (None, name):
            with indexed(data_file(f"retrieval/{name}-docs.jsonl.gz")) as index:
                met.append(retrieval(name, index))
    if only in (None, "dev"):
        with indexed(data_file("corpus/dev.warc.zst")) as index:
            met.append(blending(index))
    sys.exit(0 if all(met) else "A figure is below its floor.")


if __name__ == "__main__":
    main()
