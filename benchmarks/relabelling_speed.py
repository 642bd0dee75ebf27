"""The time to put a rule on every page of an index, against the time it took to index them.

The pages are those of a crawl among the data sets, over and over under new URLs.

    python -m benchmarks.relabelling_speed [PAGES] [--crawl NAME] [--index URL]
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

import zstandard

from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.sources.inputs import read_paths

from .data import data_file
from .relabelling import genrefacet
from .timing import children_cpu

TARGET = 0.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=int, nargs="?", default=100_000)
    parser.add_argument("--crawl", default="corpus/dev.warc.zst")
    parser.add_argument("--index", help="a new index on a server, in place of an embedded one")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        crawl = _write_crawl(Path(folder, "crawl.warc.zst"), options.crawl, options.pages)
        index = ("--index", options.index or Path(folder, "index"))
        rule = ("relabel", "rule", "add", "copies.example/*", "--genre", "other", *index)
        indexing = _timed(lambda: genrefacet("index", crawl, *index)["indexed"])
        steps = {
            "index": indexing,
            "relabel rule add": _timed(lambda: genrefacet(*rule)["changed"]),
            "relabel undo": _timed(lambda: genrefacet("relabel", "undo", *index)["changed"]),
        }
    print("| command | pages | seconds | against `index` | CPU seconds | against `index` |")
    print("|---|---|---|---|---|---|")
    for name, (pages, wall, cpu) in steps.items():
        figures = f"{wall:.1f} | {wall / indexing[1]:.2f} | {cpu:.1f} | {cpu / indexing[2]:.2f}"
        print(f"| `{name}` | {pages:,} | {figures} |")
    if steps["relabel rule add"][1] >= TARGET * indexing[1]:
        sys.exit(f"The rule took more than {TARGET} of the time to index.")


def _write_crawl(path: Path, source: str, size: int) -> Path:
    records = read_paths([str(data_file(source))])
    bodies = [
        one.html for one in records if isinstance(one, RawPage) and isinstance(one.html, bytes)
    ]
    with zstandard.open(path, "wb", cctx=zstandard.ZstdCompressor(1)) as file:
        for number, body in enumerate(islice(cycle(bodies), size)):
            header = (
                "WARC/1.0\r\nWARC-Type: resource\r\nContent-Type: text/html\r\n"
                f"WARC-Target-URI: https://copies.example/{number}\r\n"
                f"Content-Length: {len(body)}\r\n\r\n"
            )
            file.write(header.encode() + body + b"\r\n\r\n")
    return path


def _timed(work: Callable[[], int]) -> tuple[int, float, float]:
    """The pages that a command handled, its seconds, and those of CPU, its workers' included."""
    wall, cpu = time.perf_counter(), children_cpu()
    pages = work()
    return pages, time.perf_counter() - wall, children_cpu() - cpu


if __name__ == "__main__":
    main()
