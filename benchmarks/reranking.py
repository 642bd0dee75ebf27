"""Speed of the reranker, as ratios to a baseline in the same run. Exits 1 if one is over target.

- rerank: 100 labelled hits, against fetching them from the server that `make servers` starts.
- process: `genrefacet search`, against a Python that imports only what a search cannot do without.
- snippet: the snippet of a 2 MB text, against segmenting that text. It has no target.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from elasticsearch import Elasticsearch, helpers

from genrefacet.api import rerank
from genrefacet.indexer.text.analyzer import Analyzer
from genrefacet.indexer.text.queries import parse_query
from genrefacet.reranker.present.highlights import Marker
from genrefacet.reranker.present.snippets import snippet

from .commands import COMMAND
from .data import data_file, json_lines
from .timing import best_of, children_cpu

RERANK_TARGET = 1 / 5
PROCESS_TARGET = 1.5
HITS = 100
QUERIES = ("time", "people", "work", "information", "new photos", "year news", "help", "world")
BARE_PYTHON = "import numpy, tantivy, typer, rjieba; rjieba.cut('禽流感')"


@contextmanager
def plain_index(client: Elasticsearch, documents: list[dict[str, Any]]) -> Iterator[str]:
    """An index of the server's own making, as a user of `rerank` has."""
    name = f"benchmark-{uuid.uuid4().hex[:12]}"
    kept = ("url", "title", "text", "genre", "topic")
    try:
        helpers.bulk(client, ({key: each[key] for key in kept} for each in documents), index=name)
        client.indices.refresh(index=name)
        yield name
    finally:
        client.indices.delete(index=name, ignore_unavailable=True)


def rerank_ratio(server: str, documents: list[dict[str, Any]]) -> float:
    ratios: dict[str, list[float]] = {"blend": [], "groups": []}
    seconds = []
    client = Elasticsearch(server, request_timeout=300)
    with client, plain_index(client, documents) as name:
        for query in QUERIES:
            fetch = partial(client.search, index=name, query={"match": {"text": query}}, size=HITS)
            response = fetch().body
            if len(response["hits"]["hits"]) < HITS:
                sys.exit(f"'{query}' has fewer than {HITS} hits.")
            rivals = {view: partial(rerank, query, response, view=view) for view in ratios}
            best = best_of({"fetch": fetch, **rivals}, rounds=30, clock=time.perf_counter)
            seconds.append(best["fetch"])
            for view, found in ratios.items():
                found.append(best[view] / best["fetch"])
    for view, found in ratios.items():
        print(f"rerank, {view}: {median(found):.3f} x a fetch of {median(seconds) * 1000:.1f} ms")
    return max(map(median, ratios.values()))


def process_ratio(index: str, scratch: str) -> float:
    commands = {
        "bare": [sys.executable, "-c", BARE_PYTHON],
        "Chinese": [*COMMAND, "search", "大学新闻", "--index", index],
        "English": [*COMMAND, "search", "university news", "--index", index],
    }
    # An installed package has its bytecode, which a checkout may be set never to write.
    cached = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": scratch}
    run = partial(subprocess.run, check=True, capture_output=True, env=cached)
    best = best_of({name: partial(run, each) for name, each in commands.items()}, 7, children_cpu)
    bare = best.pop("bare")
    for name, seconds in best.items():
        print(f"process, {name}: {seconds / bare:.2f} x a bare Python's {bare * 1000:.0f} ms")
    return max(best.values()) / bare


def report_snippet() -> None:
    analyzer = Analyzer()
    texts = [row["text"] for row in json_lines(data_file("retrieval/cmrc2018-docs.jsonl.gz"))]
    text = ("\n".join(texts) * 2).encode()[: 2**21].decode(errors="ignore") + "禽流感"
    marker = Marker(parse_query("禽流感", analyzer), analyzer)
    best = best_of({"snippet": lambda: snippet(text, marker), "cut": lambda: analyzer.words(text)})
    ratio, milliseconds = best["snippet"] / best["cut"], best["snippet"] * 1000
    print(f"snippet at the end of 2 MB: {ratio:.3f} x segmenting it ({milliseconds:.0f} ms)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--server", default="http://127.0.0.1:9200")
    parser.add_argument("--index", help="an index of corpus/dev, to save building one")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        index, exported = arguments.index or f"{folder}/index", Path(folder) / "documents.jsonl"
        if not arguments.index:
            crawl = data_file("corpus/dev.warc.zst")
            subprocess.run([*COMMAND, "index", crawl, "--index", index], check=True)
        with exported.open("wb") as output:
            subprocess.run([*COMMAND, "export", "--index", index], check=True, stdout=output)
        met = [
            rerank_ratio(arguments.server, json_lines(exported)) <= RERANK_TARGET,
            process_ratio(index, folder) <= PROCESS_TARGET,
        ]
    report_snippet()
    sys.exit(0 if all(met) else "A ratio is over its target.")


if __name__ == "__main__":
    main()
