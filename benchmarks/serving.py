"""Whether `serve` answers 50 clients for a minute, during an index run, without an error.

    python -m benchmarks.serving [--seconds 60] [--clients 50]

The index starts as corpus/dev. While the clients ask, a second `index` adds copies of its pages
under new URLs. Exits 1 on any error, or if the server never saw the index grow.
"""

import argparse
import http.client
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import cycle
from urllib.parse import urlencode

from .commands import COMMAND, listening
from .data import data_file

PAGES_A_SECOND = 30


def keep_indexing(index: str, documents: list[dict], deadline: float) -> int:
    """The exit status of an index run that is fed until the deadline."""
    arguments = ["index", "-", "--index", index, "--workers", "1"]
    with subprocess.Popen([*COMMAND, *arguments], stdin=subprocess.PIPE, text=True) as run:
        for number, document in enumerate(cycle(documents)):
            if time.monotonic() > deadline:
                break
            page = {"title": document["title"], "text": document["main_text"]}
            print(json.dumps(page | {"url": f"http://copy.example/{number}"}), file=run.stdin)
            time.sleep(1 / PAGES_A_SECOND)
    return run.returncode


def a_request(dice: random.Random, documents: list[dict]) -> tuple[str, str, str | None]:
    """Method, path and body: the API's three views, the web page and rerank, alike in number."""
    query = dice.choice(dice.choice(documents)["keywords"][:3])
    kind = dice.choice(["groups", "blend", "flat", "page", "rerank"])
    if kind == "page":
        return "GET", f"/?{urlencode({'q': query})}", None
    if kind == "rerank":
        fields = ("id", "url", "title", "genre", "topic")
        hits = [{name: hit[name] for name in fields} for hit in dice.sample(documents, 100)]
        return "POST", "/api/rerank", json.dumps({"query": query, "hits": hits, "size": 3})
    return "GET", f"/api/search?{urlencode({'q': query, 'view': kind})}", None


def client(port: int, seed: int, documents: list[dict], deadline: float) -> list[tuple[str, float]]:
    """The outcome and seconds of each request, sent one after another with no pause."""
    dice, outcomes = random.Random(seed), []
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        while (started := time.monotonic()) < deadline:
            try:
                connection.request(*a_request(dice, documents))
                response = connection.getresponse()
                response.read()
                outcome = str(response.status)
            except (OSError, http.client.HTTPException) as error:
                connection.close()
                outcome = type(error).__name__
            outcomes.append((outcome, time.monotonic() - started))
    return outcomes


def pages_served(port: int) -> int:
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request("GET", "/health")
        return json.load(connection.getresponse())["pages"]


def indexed_corpus(index: str) -> list[dict]:
    subprocess.run(
        [*COMMAND, "index", data_file("corpus/dev.warc.zst"), "--index", index], check=True
    )
    lines = subprocess.check_output([*COMMAND, "export", "--index", index, "--json"]).splitlines()
    return [page for page in map(json.loads, lines) if page["keywords"] and page["main_text"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--clients", type=int, default=50)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(given.clients + 1) as threads:
        index = f"{folder}/index"
        documents = indexed_corpus(index)
        with listening("serve", "--index", index) as address:
            port = int(address.rpartition(":")[2])
            before, deadline = pages_served(port), time.monotonic() + given.seconds
            indexing = threads.submit(keep_indexing, index, documents, deadline)
            clients = [
                threads.submit(client, port, seed, documents, deadline)
                for seed in range(given.clients)
            ]
            outcomes = [outcome for one in clients for outcome in one.result()]
            after = pages_served(port)
            status = indexing.result()
    errors = Counter(outcome for outcome, _ in outcomes if outcome != "200")
    percentiles = statistics.quantiles([seconds for _, seconds in outcomes], n=100)
    print(f"{given.clients} clients for {given.seconds} s: {len(outcomes):,} requests")
    print(f"errors: {dict(errors) or 0}; the index run's exit status: {status}")
    print(f"pages that the server saw: {before:,} before, {after:,} after")
    print(f"seconds a request: median {percentiles[49]:.2f}, 99th percentile {percentiles[98]:.2f}")
    sys.exit(1 if errors or status or after <= before else 0)


if __name__ == "__main__":
    main()
