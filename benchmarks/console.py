"""An admin's first ten decisions on each site of `whole`, and the genre errors that they remove.

For each of a site's first ten groups, the admin sees up to three of its labelled pages, and gives
the group their genre if they agree. Errors are counted on the labelled pages that were not shown.
Exits 1 if the share removed is below its floor.

python -m benchmarks.console [--indexes FOLDER]
"""

import argparse
import csv
import random
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

from genrefacet.indexer.core.document import Card
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.schemes import GENRE
from genrefacet.indexer.core.selection import Selection
from genrefacet.indexer.relabel.ledger import read_ledger
from genrefacet.indexer.relabel.proposals import labelling_group
from genrefacet.indexer.relabel.transactions import carry_out, foresee
from genrefacet.indexer.site.group_review import SAMPLES, review_groups
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.stores.protocol import Store

from .data import data_file
from .whole import site_index

GROUPS = 10
FLOOR = 0.4


def labelled_cards(store: Store, genres: Mapping[str, str]) -> list[Card]:
    return [card for card in store.scan_cards(Selection()) if card.url in genres]


def play(store: Store, genres: Mapping[str, str], chance: random.Random) -> Counter[str]:
    """The decisions go through the log, as the console's do."""
    before, shown, counts = labelled_cards(store, genres), set(), Counter[str]()
    for group in review_groups(store, size=GROUPS):
        members = [card.url for card in before if card.group == group.key]
        seen = chance.sample(members, min(SAMPLES, len(members)))
        shown.update(seen)
        if len({genres[url] for url in seen}) == 1:
            ledger = read_ledger(store)
            change = labelling_group(store, ledger, group.key, {GENRE: genres[seen[0]]}, "admin")
            counts["pages"] += carry_out(store, change, foresee(store, ledger, change)).changed
            counts["decisions"] += 1
    for when, cards in (("before", before), ("after", labelled_cards(store, genres))):
        unseen = [card for card in cards if card.url not in shown]
        counts[when] = sum(card.labels[GENRE].value != genres[card.url] for card in unseen)
        counts["unseen"] = len(unseen)
    return counts


def print_row(name: str, counts: Counter[str], rounds: int) -> None:
    columns = ("decisions", "pages", "unseen", "before", "after")
    print(f"{name:20}", *(f"{counts[column] / rounds:9.1f}" for column in columns))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--indexes", type=Path, help="keep the indexes here, and reuse them")
    parser.add_argument("--rounds", type=int, default=5, help="how often the samples are drawn")
    arguments = parser.parse_args()
    by_site: dict[str, dict[str, str]] = defaultdict(dict)
    with data_file("whole/labels.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            by_site[row["site"]][row["url"]] = row["genre"]
    rounds = [Counter[str]() for _ in range(arguments.rounds)]
    print(f"{'mean of the rounds':20} decisions     pages not shown    errors     after")
    with tempfile.TemporaryDirectory() as scratch:
        folder, copy = arguments.indexes or Path(scratch), Path(scratch) / "copy"
        for site, genres in sorted(by_site.items()):
            own: Counter[str] = Counter()
            with site_index(site, folder, None):
                for seed, total in enumerate(rounds):
                    with open_store(Location(str(shutil.copytree(folder / site, copy)))) as store:
                        counts = play(store, genres, random.Random(seed))
                    shutil.rmtree(copy)
                    own += counts
                    total += counts
            print_row(site, own, len(rounds))
    every = sum(rounds, Counter[str]())
    print_row("all", every, len(rounds))
    removed = 1 - every["after"] / every["before"]
    each = ", ".join(f"{1 - one['after'] / one['before']:.2f}" for one in rounds)
    print(f"Errors removed: {removed:.3f} (by round: {each})")
    if removed < FLOOR:
        sys.exit("That is below the floor.")


if __name__ == "__main__":
    main()
