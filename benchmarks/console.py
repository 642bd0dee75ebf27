"""An admin's first ten decisions on each site of `whole`, and the genre errors that they remove.

For each of a site's first ten groups, the admin sees up to three of its labelled pages, and gives
the group their genre if they agree. Errors are counted on the labelled pages that were not shown.
Exits 1 if the share removed is below its floor.

python -m benchmarks.console [--indexes FOLDER]
"""

import argparse
import csv
import random
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.schemes import GENRE
from genrefacet.indexer.core.selection import Selection
from genrefacet.indexer.relabel.ledger import Ledger
from genrefacet.indexer.relabel.proposals import labelling_group
from genrefacet.indexer.site.group_review import SAMPLES, review_groups
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.stores.protocol import Store

from .data import data_file
from .whole import site_index

GROUPS = 10
FLOOR = 0.4


def play(store: Store, genres: Mapping[str, str], rounds: int) -> Iterator[Counter[str]]:
    """Each round draws other samples. Its decisions are rules in a ledger that is not saved."""
    cards = [card for card in store.scan_cards(Selection()) if card.url in genres]
    groups = review_groups(store, size=GROUPS)
    for seed in range(rounds):
        chance, ledger, shown = random.Random(seed), Ledger(), set()
        for group in groups:
            members = [card.url for card in cards if card.group == group.key]
            shown.update(seen := chance.sample(members, min(SAMPLES, len(members))))
            if len({genres[url] for url in seen}) == 1:
                label = {GENRE: genres[seen[0]]}
                ledger = ledger.followed_by(labelling_group(store, ledger, group.key, label, "me"))
        unseen = [card for card in cards if card.url not in shown]
        before, after = (
            sum(card.labels[GENRE].value != genres[card.url] for card in labelled)
            for labelled in (unseen, map(ledger.overrides.apply, unseen))
        )
        yield Counter(decisions=ledger.last, unseen=len(unseen), before=before, after=after)


def print_row(name: str, counts: Counter[str], rounds: int) -> None:
    columns = ("decisions", "unseen", "before", "after")
    print(f"{name:20}", *(f"{counts[column] / rounds:9.1f}" for column in columns))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--indexes", type=Path, help="keep the indexes here, and reuse them")
    parser.add_argument("--rounds", type=int, default=40, help="how often the samples are drawn")
    arguments = parser.parse_args()
    by_site: dict[str, dict[str, str]] = defaultdict(dict)
    with data_file("whole/labels.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            by_site[row["site"]][row["url"]] = row["genre"]
    rounds = [Counter[str]() for _ in range(arguments.rounds)]
    print(f"{'mean of the rounds':20} decisions not shown    errors     after")
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.indexes or Path(scratch)
        for site, genres in sorted(by_site.items()):
            own: Counter[str] = Counter()
            with site_index(site, folder, None), open_store(Location(str(folder / site))) as store:
                for total, counts in zip(rounds, play(store, genres, len(rounds)), strict=True):
                    own += counts
                    total += counts
            print_row(site, own, len(rounds))
    every = sum(rounds, Counter[str]())
    print_row("all", every, len(rounds))
    removed = 1 - every["after"] / every["before"]
    each = [1 - one["after"] / one["before"] for one in rounds]
    print(f"Errors removed: {removed:.3f} (a round: {min(each):.2f} to {max(each):.2f})")
    if removed < FLOOR:
        sys.exit("That is below the floor.")


if __name__ == "__main__":
    main()
