"""Speed of `classify` and `index` on the corpus's real pages, as ratios within one run.

    python -m benchmarks.speed [PART ...]

Each job runs on a crawl and on a small part of it. The difference of their best times, over
interleaved rounds, is the cost of the other pages with start-up taken out.
"""

import argparse
import platform
import re
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from genrefacet.indexer.core.errors import GenrefacetError
from genrefacet.indexer.core.limits import all_cores
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.elastic.connection import Connection

from . import speed_jobs as jobs
from .speed_crawls import Crawl, make_crawls

# Each holds every so-manieth page of the corpus, or of two whole sites.
CRAWLS = {
    "main.warc.gz": 7,
    "start.warc.gz": 70,  # enough batches to start both workers
    "few.warc.gz": 770,
    "all.warc.zst": 1,
    "tenth.warc.zst": 10,
    "few.warc.zst": 770,
    "sites.warc.gz": 1,
    "few-of-sites.warc.gz": 100,
}
MAIN, SAMPLE = ("main.warc.gz", "start.warc.gz"), ("start.warc.gz", "few.warc.gz")
ALL, TENTH = ("all.warc.zst", "few.warc.zst"), ("tenth.warc.zst", "few.warc.zst")
SITES = ("sites.warc.gz", "few-of-sites.warc.gz")
MEGABYTE = 1_000_000


@dataclass(frozen=True, slots=True)
class Job:
    run: Callable[[Crawl], jobs.Cost]
    crawls: tuple[str, str] = MAIN


def all_jobs(server: str) -> dict[str, Job]:
    """In the order of a round."""
    return {
        "classify": Job(jobs.classify),
        "parse": Job(jobs.parse),
        "classify json": Job(lambda crawl: jobs.classify(crawl, "--json")),
        "index": Job(jobs.index),
        "index again": Job(jobs.index_again),
        "index, two workers": Job(partial(jobs.index, workers=2)),
        "index parts, two workers": Job(partial(jobs.index, workers=2, in_parts=True)),
        "classify, two workers": Job(partial(jobs.classify, workers=2)),
        "classify twice": Job(jobs.classify_twice_at_once),
        "index twice": Job(jobs.index_twice_at_once),
        "add": Job(jobs.add),
        "fixed hosts": Job(partial(jobs.index_under_rules, pattern="www.site{}.com/*")),
        "open hosts": Job(partial(jobs.index_under_rules, pattern="*.site{}.com/*")),
        "index sites": Job(jobs.index, SITES),
        "parse sites": Job(jobs.parse, SITES),
        "index on server": Job(partial(jobs.index_on_server, server=server)),
        "bulk": Job(partial(jobs.bulk_load, server=server, prepared={})),
        "usual tools": Job(jobs.usual_tools, SAMPLE),
        "parse sample": Job(jobs.parse, SAMPLE),
        "index tenth": Job(jobs.index, TENTH),
        "index all": Job(jobs.index, ALL),
    }


class Results:
    def __init__(self, chosen: dict[str, Job], crawls: dict[str, Crawl]) -> None:
        self._jobs, self.crawls = chosen, crawls
        self._costs: dict[tuple[str, str], list[jobs.Cost]] = {}

    def measure(self, rounds: int) -> None:
        for _ in range(rounds):
            for name, job in self._jobs.items():
                for crawl in job.crawls:
                    cost = job.run(self.crawls[crawl])
                    self._costs.setdefault((name, crawl), []).append(cost)
                    print(
                        f"{name}, {crawl}: {cost.cpu:.2f} s CPU, {cost.wall:.2f} s", file=sys.stderr
                    )

    def cpu(self, name: str) -> float:
        return self._seconds_a_page(name, lambda cost: cost.cpu)

    def wall(self, name: str) -> float:
        return self._seconds_a_page(name, lambda cost: cost.wall)

    def first(self, name: str) -> jobs.Cost:
        return self._costs[name, self._jobs[name].crawls[0]][0]

    def _seconds_a_page(self, name: str, seconds: Callable[[jobs.Cost], float]) -> float:
        large, small = self._jobs[name].crawls
        whole, start = (min(map(seconds, self._costs[name, crawl])) for crawl in (large, small))
        if whole <= start:
            sys.exit(f"'{name}' took no longer on more pages. Run again on a quiet machine.")
        return (whole - start) / (self.crawls[large].pages - self.crawls[small].pages)


def row(
    what: str, ratio: float, detail: str, most: float | None = None, least: float | None = None
) -> str:
    target, verdict = "", ""
    if most is not None:
        target, verdict = f"≤ {most:g}", "met" if ratio <= most else "**missed**"
    if least is not None:
        target, verdict = f"≥ {least:g}", "met" if ratio >= least else "**missed**"
    return f"| {what} | {ratio:.2f} | {target} | {verdict} | {detail} |"


def times(what: str, ours: float, theirs: float, **target: float) -> str:
    return row(what, ours / theirs, f"{ours * 1000:.2f} / {theirs * 1000:.2f} ms a page", **target)


def cpu_rows(got: Results) -> Iterator[str]:
    parse = got.cpu("parse")
    yield times("`classify` / lxml parse, CPU", got.cpu("classify"), parse, most=4)
    yield times("`classify --json` / lxml parse, CPU", got.cpu("classify json"), parse, most=4)
    yield times("`index` / lxml parse, CPU", got.cpu("index"), parse, most=7)


def site_rows(got: Results) -> Iterator[str]:
    what = "`index` of two whole sites, with the pass over each / lxml parse, CPU"
    yield times(what, got.cpu("index sites"), got.cpu("parse sites"), most=7)


def add_rows(got: Results) -> Iterator[str]:
    yield times("speed of `Index.add` / of `index`", got.cpu("index"), got.cpu("add"), least=0.8)


def rule_rows(got: Results) -> Iterator[str]:
    what = "`index` under 2,000 rules `*.site.com/*` / as many with fixed hosts, CPU"
    yield times(what, got.cpu("open hosts"), got.cpu("fixed hosts"), most=1.1)


def usual_rows(got: Results) -> Iterator[str]:
    # They are timed on a sample, whose pages may be larger or smaller.
    usual = got.cpu("usual tools") * got.cpu("parse") / got.cpu("parse sample")
    what = "`index` / warcio, trafilatura, jieba and scikit-learn, CPU"
    yield times(what, got.cpu("index"), usual, most=0.25)


def worker_rows(got: Results) -> Iterator[str]:
    for job, sharings in (
        ("classify", {"one file": "classify, two workers"}),
        ("index", {"one file": "index, two workers", "several files": "index parts, two workers"}),
    ):
        one, separate = got.wall(job), got.wall(f"{job} twice") / 2
        yield times(f"one `{job}` / two separate ones at once", one, separate)
        for files, two in sharings.items():
            least = round(0.9 * one / separate, 2)
            yield times(f"one worker / two: `{job}`, {files}", one, got.wall(two), least=least)


def again_rows(got: Results) -> Iterator[str]:
    what = "`index` of an unchanged crawl / the first run"
    yield times(what, got.wall("index again"), got.wall("index"), most=0.25)


def server_rows(got: Results) -> Iterator[str]:
    enriching, loading = got.wall("classify json"), got.wall("bulk")
    what = "`index` into Elasticsearch / the longer of `classify --json` and `_bulk`"
    yield times(what, got.wall("index on server"), max(enriching, loading), most=1.25)
    yield times("plain `_bulk` / `classify --json`", loading, enriching)


def scale_rows(got: Results) -> Iterator[str]:
    large, small = got.wall("index all"), got.wall("index tenth")
    detail = f"{large * 1000:.2f} / {small * 1000:.2f} ms a page"
    yield row("ten times the pages: time", 10 * large / small, detail, most=11)
    many, few = got.first("index all"), got.first("index tenth")
    for what, high, low in (
        ("peak memory", many.peak_bytes, few.peak_bytes),
        ("peak memory without mapped files", many.unmapped_peak_bytes, few.unmapped_peak_bytes),
    ):
        if low:
            detail = f"{high / MEGABYTE:.0f} / {low / MEGABYTE:.0f} MB"
            yield row(f"ten times the pages: {what}", high / low, detail, most=1.5)


def size_rows(got: Results) -> Iterator[str]:
    crawl = got.crawls[MAIN[0]]
    size = sum(path.stat().st_size for path in jobs.index_folder(crawl).rglob("*"))
    for what, whole in (("its HTML", crawl.html_bytes), ("as .warc.gz", crawl.file.stat().st_size)):
        detail = f"{size / crawl.pages / 1000:.1f} / {whole / crawl.pages / 1000:.1f} KB a page"
        yield row(f"size of the index / the crawl, {what}", size / whole, detail)


PARTS: dict[str, tuple[Callable[[Results], Iterable[str]], set[str]]] = {
    "cpu": (cpu_rows, {"parse", "classify", "classify json", "index"}),
    "sites": (site_rows, {"index sites", "parse sites"}),
    "add": (add_rows, {"index", "add"}),
    "rules": (rule_rows, {"fixed hosts", "open hosts"}),
    "usual": (usual_rows, {"parse", "index", "usual tools", "parse sample"}),
    "workers": (
        worker_rows,
        {"classify", "classify, two workers", "classify twice"}
        | {"index", "index, two workers", "index parts, two workers", "index twice"},
    ),
    "again": (again_rows, {"index", "index again"}),
    "server": (server_rows, {"classify json", "index on server", "bulk"}),
    "scale": (scale_rows, {"index tenth", "index all"}),
    "size": (size_rows, {"index"}),
}


def hardware() -> str:
    about = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", about.read_text()) if about.exists() else None
    processor = model[1] if model else platform.machine()
    software = f"{platform.system()}, Python {platform.python_version()}"
    return f"{all_cores()} cores of {processor}, {software}"


def is_up(server: str) -> bool:
    connection = Connection(Location(f"{server.rstrip('/')}/speed"))
    try:
        connection.request_once("GET", ["_cluster", "health"])
    except GenrefacetError:
        return False
    return True


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {' '.join(PARTS)}")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--server", default="http://127.0.0.1:9200")
    arguments = parser.parse_args()
    parts = arguments.parts or list(PARTS)
    if not PARTS.keys() >= set(parts) or arguments.rounds < 1:
        parser.error(f"give one round or more, and parts among {', '.join(PARTS)}")
    if "server" in parts and not is_up(arguments.server):
        print(f"Not measured: server. Nothing answers at {arguments.server}; see `make servers`.\n")
        parts.remove("server")
    needed = {name for part in parts for name in PARTS[part][1]}
    chosen = {name: job for name, job in all_jobs(arguments.server).items() if name in needed}
    names = sorted({name for job in chosen.values() for name in job.crawls})
    with tempfile.TemporaryDirectory() as folder:
        crawls = make_crawls({Path(folder, name): CRAWLS[name] for name in names})
        results = Results(chosen, dict(zip(names, crawls, strict=True)))
        results.measure(arguments.rounds)
        sizes = ", ".join(f"{crawl.file.name} {crawl.pages:,}" for crawl in crawls)
        print(f"{hardware()}. Best of {arguments.rounds}. Pages: {sizes}.\n")
        print("| what | ratio | target | | from |\n|---|---|---|---|---|")
        for part in parts:
            print(*PARTS[part][0](results), sep="\n")


if __name__ == "__main__":
    main()
