"""genrefacet beside Meilisearch on the sites of `whole`: quality, indexing time and query time.

    micromamba create --prefix ./peer --channel conda-forge meilisearch
    python -m benchmarks.peers --meilisearch ./peer/bin/meilisearch

Meilisearch has its default ranking, and is given the titles and main texts that we extract. So its
indexing time holds no parsing, and ours is also given for those same records. Both are asked over
HTTP on loopback.
"""

import argparse
import socket
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import orjson
import urllib3

from genrefacet.api import Index

from .commands import COMMAND, listening
from .data import data_file, whole_queries
from .timing import best_of
from .whole import Outcome, grouped, reading_order, share

OURS, THEIRS = "genrefacet", "Meilisearch"
_http = urllib3.PoolManager(retries=False, timeout=600)


class Meilisearch:
    def __init__(self, address: str) -> None:
        self.address = address

    def load(self, site: str, records: Sequence[dict[str, str]]) -> None:
        self._finish("POST", "/indexes", {"uid": site, "primaryKey": "id"})
        searched = {"searchableAttributes": ["title", "text"]}
        self._finish("PATCH", f"/indexes/{site}/settings", searched)
        self._finish("POST", f"/indexes/{site}/documents", records)

    def search(self, site: str, query: str) -> list[dict[str, Any]]:
        """Ten hits with marked snippets, as a results page needs."""
        body = {"q": query, "limit": 10, "attributesToRetrieve": ["url", "title"]}
        body |= {"attributesToCrop": ["text"], "attributesToHighlight": ["title", "text"]}
        return self._ask("POST", f"/indexes/{site}/search", body)["hits"]

    def _finish(self, method: str, path: str, body: object) -> None:
        task = f"/tasks/{self._ask(method, path, body)['taskUid']}"
        while (state := self._ask("GET", task))["status"] != "succeeded":
            if state["status"] == "failed":
                raise RuntimeError(state["error"])
            time.sleep(0.01)

    def _ask(self, method: str, path: str, body: object = None) -> dict[str, Any]:
        return _http.request(method, self.address + path, json=body).json()


@contextmanager
def meilisearch(program: str, folder: str) -> Iterator[Meilisearch]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = [Path(program).absolute(), "--http-addr", address, "--no-analytics"]
    quiet: Any = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, **quiet) as process:
        try:
            while process.poll() is None:
                with suppress(urllib3.exceptions.HTTPError):
                    _http.request("GET", f"http://{address}/health")
                    break
                time.sleep(0.1)
            yield Meilisearch(f"http://{address}")
        finally:
            process.terminate()


@contextmanager
def served(folder: Path) -> Iterator[Callable[[str], list[dict[str, Any]]]]:
    def search(query: str) -> list[dict[str, Any]]:
        answer = _http.request("GET", f"{address}/api/search", fields={"q": query})
        return reading_order(orjson.loads(answer.data))

    with listening("serve", "--index", folder) as address:
        yield search


def seconds_for(work: Callable[[], object]) -> float:
    return best_of({"": work}, rounds=1, clock=time.perf_counter)[""]


def load_site(site: str, folder: Path, peer: Meilisearch) -> dict[str, float]:
    """The seconds of each way to index it."""
    command = [*COMMAND, "index", data_file(f"whole/{site}.warc.zst"), "--index", folder]
    crawled = seconds_for(partial(subprocess.run, command, check=True, capture_output=True))
    with Index(folder) as index:
        records = [
            {name: page[name] for name in ("id", "url", "title")} | {"text": page["main_text"]}
            for page in index
        ]
    with Index(f"{folder}-text", create=True) as plain:
        added = seconds_for(partial(plain.add, records))
    theirs = seconds_for(partial(peer.load, site, records))
    return {f"{OURS}, from the crawl": crawled, f"{OURS}, from the text": added, THEIRS: theirs}


def print_quality(outcomes: Sequence[Outcome]) -> None:
    print(f"| first / top 3 | {OURS} | {THEIRS} |\n|---|---|---|")
    for kind, own in {"all": outcomes, **grouped(outcomes, "kind")}.items():
        cells = (f"{share(own, one, 1):.2f} / {share(own, one, 3):.2f}" for one in (OURS, THEIRS))
        print(f"| {kind} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--meilisearch", required=True, metavar="PROGRAM")
    program = parser.parse_args().meilisearch
    by_site, outcomes = whole_queries(), []
    indexing: dict[str, float] = defaultdict(float)
    searching: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch, meilisearch(program, scratch) as peer:
        for site, queries in by_site.items():
            for name, seconds in load_site(site, Path(scratch, site), peer).items():
                indexing[name] += seconds
            with served(Path(scratch, site)) as search:
                engines = {OURS: search, THEIRS: partial(peer.search, site)}
                for query in queries:
                    asks = {name: partial(one, query["query"]) for name, one in engines.items()}
                    outcomes.append(Outcome(query, {name: ask() for name, ask in asks.items()}))
                    for name, seconds in best_of(asks, clock=time.perf_counter).items():
                        searching[name].append(seconds)
    print_quality(outcomes)
    for name, seconds in indexing.items():
        print(f"Indexing, {name}: {seconds:.1f} s, {seconds / indexing[THEIRS]:.2f} x")
    for name, each in searching.items():
        ratio = median(each) / median(searching[THEIRS])
        print(f"Median query, {name}: {1000 * median(each):.1f} ms, {ratio:.2f} x")


if __name__ == "__main__":
    main()
