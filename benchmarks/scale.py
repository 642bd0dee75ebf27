"""Time, memory and disk for one `index` run of all real pages, and of copies of them.

    python -m benchmarks.scale [--pages 300000] [--folder DIR]

The real pages are those of `corpus`, `training` and `whole`. Each round of copies stands under
hosts of its own, so the sites keep their sizes and their number grows. The crawl of copies needs
about 15 KB a page of disk, beside the index.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from urllib.parse import urlsplit

from genrefacet.indexer.core.records import RawPage

from .data import DATA
from .speed import MEGABYTE, hardware
from .speed_crawls import compressed, raw_pages, warc_record
from .speed_jobs import run_command


def real_crawls() -> list[Path]:
    sets = ("corpus", "training", "whole")
    crawls = [path for name in sets for path in sorted(DATA.glob(f"{name}/*.warc.zst"))]
    return crawls or sys.exit("Set GENREFACET_DATA to the folder of the data sets.")


def copies() -> Iterator[RawPage]:
    for number in count(1):
        for raw in raw_pages(real_crawls()):
            host = urlsplit(raw.url).netloc
            moved = f"{host.partition(':')[0] or 'files'}.copy{number}.example"
            assert isinstance(raw.html, bytes)
            if host:
                html = raw.html.replace(f"//{host}".encode(), f"//{moved}".encode())
                yield replace(raw, url=raw.url.replace(host, moved, 1), html=html)
            else:
                yield replace(raw, url=f"http://{moved}/{raw.url}")


def measure(crawls: list[Path], index: Path) -> str:
    cost, counts = run_command("index", *crawls, "--index", index, "--json")
    pages = json.loads(counts)["indexed"]
    disk = sum(path.stat().st_size for path in index.rglob("*"))
    sizes = (cost.peak_bytes, cost.unmapped_peak_bytes, disk)
    return (
        f"| {pages:,} | {cost.wall:,.0f} s | {1000 * cost.cpu / pages:.1f} ms | "
        f"{' | '.join(f'{size / MEGABYTE:,.0f} MB' for size in sizes)} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=300_000, help="how many copies; 0 for none")
    parser.add_argument("--folder", help="where to put the crawl and the indexes meanwhile")
    arguments = parser.parse_args()
    print(f"{hardware()}. Memory is the writing process's, without its workers'.\n")
    print("| pages | time | CPU a page | peak memory | without mapped files | disk |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
        print(measure(real_crawls(), Path(folder, "real")), flush=True)
        if arguments.pages:
            crawl = Path(folder, "copies.warc.zst")
            with crawl.open("wb") as file:
                pages = islice(copies(), arguments.pages)
                file.writelines(compressed(crawl, warc_record(raw)) for raw in pages)
            print(measure([crawl], Path(folder, "copies")))


if __name__ == "__main__":
    main()
