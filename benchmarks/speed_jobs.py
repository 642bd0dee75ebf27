"""The jobs that are timed. genrefacet's own run as the real command, in a fresh process."""

import json
import multiprocessing
import shutil
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from genrefacet.api import Index
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.elastic.connection import Connection
from genrefacet.indexer.stores.server.store import open_server_store

from . import speed_baselines as baselines
from .commands import COMMAND
from .speed_crawls import Crawl
from .timing import children_cpu

_PARSES = 5  # as long as its rivals, since a short job finds a fast spell more easily
_POLL_SECONDS = 0.1
_RULES = 2000


@dataclass(frozen=True, slots=True)
class Cost:
    cpu: float  # seconds, of all threads and workers
    wall: float
    peak_bytes: int = 0
    unmapped_peak_bytes: int = 0


def parse(crawl: Crawl) -> Cost:
    cost = _timed(partial(baselines.parse_with_lxml, crawl.raw_pages() * _PARSES))
    return Cost(cost.cpu / _PARSES, cost.wall / _PARSES)


def usual_tools(crawl: Crawl) -> Cost:
    pipelines = baselines.usual_pipelines(crawl.file)
    return _timed(partial(baselines.label_with_usual_tools, crawl.file, pipelines))


def classify(crawl: Crawl, *options: str, workers: int = 1) -> Cost:
    return run_command("classify", crawl.file, "--workers", workers, *options, keep_output=False)[0]


def classify_twice_at_once(crawl: Crawl) -> Cost:
    """Two commands that share nothing, which is the most that two workers could hope for."""
    with ThreadPoolExecutor(2) as threads:
        return _timed(lambda: list(threads.map(classify, [crawl, crawl])))


def index(crawl: Crawl, *, workers: int = 1, in_parts: bool = False) -> Cost:
    folder = index_folder(crawl) if workers == 1 else crawl.file.with_name("other-index")
    shutil.rmtree(folder, ignore_errors=True)
    return _index(crawl, crawl.in_parts() if in_parts else crawl.file, folder, workers, "indexed")


def index_twice_at_once(crawl: Crawl) -> Cost:
    """One `index` already has a second thread, so it gains less from a core than `classify`."""
    folders = [crawl.file.with_name(f"index-{number}") for number in (1, 2)]
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)
    one = partial(_index, crawl, crawl.file, workers=1, expected="indexed")
    with ThreadPoolExecutor(2) as threads:
        return _timed(lambda: list(threads.map(one, folders)))


def index_under_rules(crawl: Crawl, pattern: str) -> Cost:
    """None of the rules matches, so the two kinds differ only in how they are looked up."""
    folder, rules = crawl.file.with_name("ruled-index"), crawl.file.with_name("rules.tsv")
    shutil.rmtree(folder, ignore_errors=True)
    rows = (f"rule:{pattern.format(number)}\tnews\n" for number in range(_RULES))
    rules.write_text("url\tgenre\n" + "".join(rows))
    Index(folder, create=True).close()
    run_command("relabel", "import", rules, "--index", folder, "--yes")
    return _index(crawl, crawl.file, folder, 1, "indexed")


def add(crawl: Crawl) -> Cost:
    """As a program that holds the pages would, but in a fresh process, as its rival runs."""
    folder = crawl.file.with_name("added-index")
    shutil.rmtree(folder, ignore_errors=True)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        return fresh.submit(_add, crawl, folder).result()


def _add(crawl: Crawl, folder: Path) -> Cost:
    def work() -> None:
        with Index(folder, create=True) as index:
            if index.add(records, workers=1)["failed"]:
                raise RuntimeError("some pages failed")

    records = [{"url": raw.url, "html": raw.html} for raw in crawl.raw_pages()]
    return _timed(work)


def index_again(crawl: Crawl) -> Cost:
    """After `index` with one worker."""
    return _index(crawl, crawl.file, index_folder(crawl), 1, "unchanged")


def index_folder(crawl: Crawl) -> Path:
    return crawl.file.with_name(f"index-of-{crawl.file.name}")


def index_on_server(crawl: Crawl, server: str) -> Cost:
    with _new_index(server) as (url, _):
        return _index(crawl, crawl.file, url, 1, "indexed")


def bulk_load(crawl: Crawl, server: str, prepared: dict[Path, list[bytes]]) -> Cost:
    if crawl.file not in prepared:
        prepared[crawl.file] = baselines.bulk_bodies(crawl.raw_pages())
    with _new_index(server) as (_, connection):
        return _timed(partial(baselines.load_in_bulk, connection, prepared[crawl.file]))


@contextmanager
def _new_index(server: str) -> Iterator[tuple[str, Connection]]:
    name = f"speed-{uuid.uuid4().hex}"
    url = f"{server.rstrip('/')}/{name}"
    store = open_server_store(Location(url), create=True)
    try:
        yield url, store.connection
    finally:
        for part in ("pages", "state"):
            store.connection.request("DELETE", [f"{name}-genrefacet-{part}"], accept=[404])
        store.close()


def _index(crawl: Crawl, source: Path, target: Path | str, workers: int, expected: str) -> Cost:
    cost, output = run_command("index", source, "--index", target, "--workers", workers, "--json")
    counts = json.loads(output)
    if counts["read"] != crawl.pages or counts[expected] + counts["skipped"] != crawl.pages:
        sys.exit(f"Expected {crawl.pages} pages {expected}, but the command reported {counts}.")
    return cost


def _timed(work: Callable[[], object]) -> Cost:
    cpu, wall = time.process_time(), time.perf_counter()
    work()
    return Cost(time.process_time() - cpu, time.perf_counter() - wall)


def run_command(*arguments: object, keep_output: bool = True) -> tuple[Cost, bytes]:
    command = [*COMMAND, *map(str, arguments)]
    output = subprocess.PIPE if keep_output else subprocess.DEVNULL
    cpu, wall = children_cpu(), time.perf_counter()
    peak = unmapped_peak = 0
    with subprocess.Popen(command, stdout=output, stderr=subprocess.PIPE) as process:
        while True:
            with suppress(subprocess.TimeoutExpired):
                printed, errors = process.communicate(timeout=_POLL_SECONDS)
                break
            memory = _memory(process.pid)
            peak = max(peak, memory.get("VmHWM", 0))
            unmapped_peak = max(unmapped_peak, memory.get("RssAnon", 0))
    if process.returncode > 1:  # 1 is a failed record, which the callers count
        sys.exit(f"{' '.join(command)} failed:\n{errors.decode()}")
    return Cost(children_cpu() - cpu, time.perf_counter() - wall, peak, unmapped_peak), printed


def _memory(pid: int) -> dict[str, int]:
    """From Linux's /proc, since getrusage counts the parent's memory in the child's peak."""
    try:
        rows = map(str.split, Path(f"/proc/{pid}/status").read_text().splitlines())
    except OSError:
        return {}
    return {row[0].rstrip(":"): int(row[1]) * 1024 for row in rows if row[-1] == "kB"}
