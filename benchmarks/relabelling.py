"""How many wrong labels an admin meets in the review queue, against pages taken at random.

The admin is played from the labels of corpus/dev.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path
from statistics import mean
from typing import Any

from genrefacet.indexer.core.document import Document
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.page import MAIN
from genrefacet.indexer.core.selection import Selection
from genrefacet.indexer.core.urls import host_of, page_id
from genrefacet.indexer.sources.label_files import read_labels
from genrefacet.indexer.stores.factory import open_store

from .commands import COMMAND
from .data import data_file

PAGES = 100
TARGET = 2.5
_RANDOM_DRAWS = 20
_NEAR_COPY = 0.5  # the share of their words that two pages have in common


def genrefacet(*arguments: object) -> Any:
    """What the command prints with --json."""
    command = [*COMMAND, *map(str, arguments), "--json"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def indexed_documents(index: Path) -> list[Document]:
    with open_store(Location(str(index))) as store:
        return list(store.scan(Selection()))


def dev_labels() -> dict[str, Mapping[str, str]]:
    return {page_id(row.url): row.labels for row in read_labels(data_file("corpus/dev.tsv")).rows}


def main() -> None:
    truth = dev_labels()
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder, "index")
        genrefacet("index", data_file("corpus/dev.warc.zst"), "--index", index)
        documents = {one.card.id: one for one in indexed_documents(index)}
        print("| facet | 100 pages | wrong labels | against random | hosts | near copies |")
        print("|---|---|---|---|---|---|")
        ratios = [_compare(index, facet, documents, truth) for facet in ("genre", "topic")]
    if min(ratios) < TARGET:
        sys.exit(f"The queue is below its target of {TARGET} times random.")


def _compare(
    index: Path,
    facet: str,
    documents: Mapping[str, Document],
    truth: Mapping[str, Mapping[str, str]],
) -> float:
    def wrong(pages: Sequence[Document]) -> int:
        return sum(one.card.labels[facet].value != truth[one.card.id][facet] for one in pages)

    everything = list(documents.values())
    queue = genrefacet("relabel", "review", "--facet", facet, "--size", PAGES, "--index", index)
    reviewed = [documents[page["id"]] for page in queue["pages"]]
    by_doubt = sorted(everything, key=lambda one: one.card.labels[facet].confidence)
    seeded = random.Random(0)
    expected = wrong(everything) * PAGES / len(everything)
    ways = {
        "at random": [seeded.sample(everything, PAGES) for _ in range(_RANDOM_DRAWS)],
        "least sure": [by_doubt[:PAGES]],
        "review queue": [reviewed],
    }
    for name, draws in ways.items():
        found = expected if len(draws) > 1 else wrong(draws[0])
        hosts, copies = mean(map(_hosts, draws)), mean(map(_near_copies, draws))
        figures = f"{found:.0f} | {found / expected:.2f} | {hosts:.0f} | {copies:.0f}"
        print(f"| {facet} | {name} | {figures} |")
    return wrong(reviewed) / expected


def _hosts(pages: Sequence[Document]) -> int:
    """A page whose address is unknown counts as a host of its own."""
    return len({host_of(one.card.url) or one.card.url for one in pages})


def _near_copies(pages: Sequence[Document]) -> int:
    """Pairs of pages that share half of the words of their main texts."""
    words = [set(one.page.words[MAIN].split()) for one in pages]
    pairs = ((len(one & other), len(one) + len(other)) for one, other in combinations(words, 2))
    return sum(shared > _NEAR_COPY * (both - shared) for shared, both in pairs)


if __name__ == "__main__":
    main()
