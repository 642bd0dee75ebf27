"""The proxy's median time, against the same request sent straight to the server.

    python -m benchmarks.proxy [--server http://127.0.0.1:9200] [--rounds 2]

Loads corpus/dev as plain fields, enriches it, and asks the queries of corpus/queries.jsonl through
the official client, each request straight and through the proxy in turn. Exits 1 if a target is
missed.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass

from elasticsearch import Elasticsearch, helpers

from genrefacet.indexer.core.errors import UnusablePageError
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.page.parser import parse_page
from genrefacet.indexer.sources.inputs import read_paths
from genrefacet.indexer.text.analyzer import Analyzer

from .commands import COMMAND, listening
from .data import data_file

FIELDS = "url=link,title=headline,text=body"


@dataclass(frozen=True)
class Case:
    name: str
    view: str | None = None
    target: float | None = None
    repeated: bool = False  # a few queries over and over, which the server's request cache holds
    aggregated: bool = False  # the straight search asks for groups too, as it would without us


FEW = 8
CASES = (
    Case("pass-through", target=1.5),
    Case("groups", "groups", target=2.5),
    Case("groups, repeated queries", "groups", repeated=True),
    Case("groups, against terms and top_hits", "groups", aggregated=True),
    Case("blend", "blend", target=3),
)
GROUPS_BY_AGGREGATION = {
    facet: {"terms": {"field": f"genrefacet.{facet}", "size": 20}}
    | ({"aggs": {"best": {"top_hits": {"size": 3}}}} if facet == "genre" else {})
    for facet in ("genre", "topic", "lang", "site")
}


def plain_documents() -> Iterator[dict[str, str]]:
    """corpus/dev as an application might hold it."""
    analyzer = Analyzer()
    for raw in read_paths([str(data_file("corpus/dev.warc.zst"))]):
        try:
            if isinstance(raw, RawPage):
                page = parse_page(raw, analyzer)
                yield {"link": raw.url, "headline": page.title, "body": page.text}
        except UnusablePageError:
            continue


@contextmanager
def enriched_corpus(server: str) -> Iterator[str]:
    name, client = f"benchmark-{uuid.uuid4().hex[:12]}", Elasticsearch(server, request_timeout=120)
    client.indices.create(index=name, settings={"number_of_replicas": 0})
    try:
        helpers.bulk(client, plain_documents(), index=name, refresh=True)
        enrich = ["enrich", "--index", f"{server}/{name}", "--fields", FIELDS]
        subprocess.run([*COMMAND, *enrich], check=True, stdout=sys.stderr)
        yield name
    finally:
        client.indices.delete(index=[name, f"{name}-genrefacet-state"], ignore_unavailable=True)


def medians(
    case: Case, clients: list[Elasticsearch], index: str, queries: list[str], rounds: int
) -> list[float]:
    """Milliseconds straight and through the proxy, after a round that warms up."""
    ours = {"ext": {"genrefacet": {"view": case.view}}} if case.view else {}
    theirs = {"aggs": GROUPS_BY_AGGREGATION} if case.aggregated else {}
    if case.repeated:
        queries, rounds = queries[:: len(queries) // FEW], rounds * FEW
    seconds: list[list[float]] = [[], []]
    for number, text in enumerate(queries * (rounds + 1)):
        query = {"multi_match": {"query": text, "fields": ["headline", "body"]}}
        for side in (number % 2, 1 - number % 2):
            started = time.perf_counter()
            answer = clients[side].search(
                index=index,
                query=query,
                request_cache=None if case.repeated else False,
                **(ours if side else theirs),
            )
            seconds[side].append(time.perf_counter() - started)
            if side and ours and answer.body.get("genrefacet", {}).get("counts") != "all":
                sys.exit(f"'{text}' was not reranked: {answer.meta.headers.get('warning')}")
    return [1000 * statistics.median(each[len(queries) :]) for each in seconds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--server", default="http://127.0.0.1:9200")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--index", help="one that is enriched already, and has the same fields")
    given = parser.parse_args()
    lines = data_file("corpus/queries.jsonl").read_text(encoding="utf-8").splitlines()
    queries = [json.loads(line)["query"] for line in lines]
    corpus = nullcontext(given.index) if given.index else enriched_corpus(given.server)
    missed = False
    with corpus as index, listening("proxy", "--upstream", given.server) as proxy:
        clients = [Elasticsearch(url, request_timeout=120) for url in (given.server, proxy)]
        print("| request | straight, ms | through the proxy, ms | ratio | target |")
        print("|---|---|---|---|---|")
        for case in CASES:
            straight, through = medians(case, clients, index, queries, given.rounds)
            ratio = through / straight
            target = f"≤ {case.target:g}" if case.target else ""
            print(f"| {case.name} | {straight:.1f} | {through:.1f} | {ratio:.2f} | {target} |")
            missed |= ratio > (case.target or ratio)
    sys.exit(missed)


if __name__ == "__main__":
    main()
