"""Finding the wanted page on whole sites: how often it is first, and how often in the top 3.

Each site of `whole` is indexed by itself. The default view is read from the top, which is `top`
and then the groups, and each page counts once. Exits 1 if a figure is below its floor.
"""

import argparse
import subprocess
import sys
import tempfile
import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from genrefacet.api import Index

from .commands import COMMAND
from .data import data_file, json_lines

VIEWS = ("groups", "flat")
FIRST_FLOOR = 0.79
TOP_3_FLOORS = {"all": 0.87, "navigational": 0.92, "typo": 0.92, "prefix": 0.97, "spelling": 0.88}


@dataclass(frozen=True, slots=True)
class Outcome:
    query: dict[str, Any]
    hits: dict[str, list[dict[str, Any]]]  # by view, in reading order

    def found(self, view: str, depth: int) -> bool:
        return any(hit["url"] in self.query["relevant"] for hit in self.hits[view][:depth])


def reading_order(results: dict[str, Any]) -> list[dict[str, Any]]:
    grouped = (hit for group in results.get("groups", ()) for hit in group["hits"])
    hits = (*results.get("top", ()), *grouped, *results.get("hits", ()))
    return list({hit["url"]: hit for hit in hits}.values())


def ask(index: Index, query: dict[str, Any]) -> Outcome:
    views = {view: reading_order(index.search(query["query"], view=view)) for view in VIEWS}
    return Outcome(query, views)


def share(outcomes: Sequence[Outcome], view: str, depth: int) -> float:
    return mean(outcome.found(view, depth) for outcome in outcomes)


@contextmanager
def site_index(site: str, kept: Path | None, server: str | None) -> Iterator[Index]:
    def build(location: str) -> None:
        crawl = data_file(f"whole/{site}.warc.zst")
        command = [*COMMAND, "index", crawl, "--index", location, "--workers", "1"]
        subprocess.run(command, check=True, capture_output=True)

    if server:
        from elasticsearch import Elasticsearch

        name = f"benchmark-{uuid.uuid4().hex[:12]}"
        with Elasticsearch(server, request_timeout=120) as client:
            try:
                build(f"{server}/{name}")
                with Index(f"{server}/{name}") as index:
                    yield index
            finally:
                for made in client.indices.get(index=f"*{name}*", expand_wildcards="all").body:
                    client.indices.delete(index=made)
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder = (kept or Path(scratch)) / site
        if not folder.exists():
            build(str(folder))
        with Index(folder) as index:
            yield index


def grouped(outcomes: Sequence[Outcome], key: str) -> dict[str, list[Outcome]]:
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[outcome.query[key]].append(outcome)
    return groups


def print_table(rows: dict[str, Sequence[Outcome]]) -> None:
    print(f"{'first / top 3':20} queries  {'default':13}  flat")
    for name, outcomes in rows.items():
        cells = (
            f"{share(outcomes, view, 1):.3f} / {share(outcomes, view, 3):.3f}" for view in VIEWS
        )
        print(f"{name:20} {len(outcomes):7}  {'  '.join(cells)}")


def print_misses(outcomes: Sequence[Outcome], depth: int) -> None:
    for outcome in outcomes:
        if not outcome.found("groups", depth):
            query = outcome.query
            print(f"{query['site']}, {query['kind']}: {query['query']} -> {query['relevant'][0]}")
            for hit in outcome.hits["groups"][:3]:
                mark = "*" if hit["url"] in query["relevant"] else " "
                print(f"  {mark} {hit['title'][:50]}  {hit['url']}")


def floors_met(rows: dict[str, Sequence[Outcome]]) -> bool:
    every = rows["all"]
    return (
        share(every, "groups", 1) >= FIRST_FLOOR
        and all(share(every, "groups", depth) >= share(every, "flat", depth) for depth in (1, 3))
        and all(share(rows[kind], "groups", 3) >= floor for kind, floor in TOP_3_FLOORS.items())
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--indexes", type=Path, help="keep the indexes here, and reuse them")
    parser.add_argument("--server", help="index on this server, as in http://127.0.0.1:9200")
    parser.add_argument("--kind", nargs="+", help="only queries of these kinds")
    parser.add_argument("--site", nargs="+", help="only these sites")
    parser.add_argument("--by-site", action="store_true", help="also give each site's figures")
    parser.add_argument(
        "--misses", type=int, nargs="?", const=3, metavar="N", help="list the misses of the top N"
    )
    arguments = parser.parse_args()
    by_site = defaultdict(list)
    for query in json_lines(data_file("whole/queries.jsonl")):
        wanted = {"kind": arguments.kind, "site": arguments.site}
        if all(not values or query[key] in values for key, values in wanted.items()):
            by_site[query["site"]].append(query)
    if not by_site:
        sys.exit("No query is of that kind and site.")
    outcomes: list[Outcome] = []
    for site, queries in by_site.items():
        with site_index(site, arguments.indexes, arguments.server) as index:
            outcomes += [ask(index, query) for query in queries]
    if arguments.misses:
        print_misses(outcomes, arguments.misses)
    rows: dict[str, Sequence[Outcome]] = {"all": outcomes, **grouped(outcomes, "kind")}
    print_table(rows | grouped(outcomes, "site") if arguments.by_site else rows)
    if not (arguments.kind or arguments.site or floors_met(rows)):
        sys.exit("A figure is below its floor.")


if __name__ == "__main__":
    main()
