"""The labels of whole sites, as `export` gives them after `index`, each site by itself.

python -m benchmarks.whole_labels [--indexes FOLDER] [--site NAME ...]
"""

import argparse
import csv
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from genrefacet.indexer.core.document import Card
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.urls import page_id
from genrefacet.indexer.stores.factory import open_store

from .data import data_file
from .labels import FACETS, Outcome, commonest_errors
from .whole import site_index

FLOORS = {"genre": 0.73, "topic": 0.815}


class LabelledCard(NamedTuple):
    card: Card
    labels: Mapping[str, str]


def labels_by_site() -> dict[str, dict[str, Mapping[str, str]]]:
    sites = defaultdict(dict)
    with data_file("whole/labels.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            sites[row["site"]][page_id(row["url"])] = row
    return sites


def labelled_cards(site: str, folder: Path) -> Iterator[LabelledCard]:
    """The site's index is made in `folder`, unless it is there."""
    labels = labels_by_site()[site]
    with site_index(site, folder, None), open_store(Location(str(folder / site))) as store:
        cards = store.cards(list(labels))
    return (LabelledCard(cards[key], labels[key]) for key in labels if key in cards)


def outcome(cards: Sequence[LabelledCard], facet: str, alone: bool = False) -> Outcome:
    """`alone` scores what the models said before the pass over the site."""
    said = [{**card.predictions, **(card.unrevised if alone else {})}[facet] for card, _ in cards]
    return Outcome([labels[facet] for _, labels in cards], said, [""] * len(cards))


def report(by_site: Mapping[str, Sequence[LabelledCard]]) -> None:
    cards = [card for own in by_site.values() for card in own]
    print(f"{len(cards)} pages of {len(by_site)} sites")
    print("| facet | labelled by | accuracy | macro-F1 | surest half | ECE |")
    for facet in FACETS:
        for command, alone in (("index", False), ("classify", True)):
            result = outcome(cards, facet, alone)
            scores, surest = result.scores(), result.confident_accuracy(0.5)
            figures = scores.accuracy, scores.macro_f1, surest, scores.calibration_error
            print(f"| {facet} | `{command}` | {' | '.join(f'{one:.3f}' for one in figures)} |")
    for facet in FACETS:
        print(f"\n{facet}: {commonest_errors(outcome(cards, facet).scores())}")
        accuracies = {site: outcome(own, facet).scores().accuracy for site, own in by_site.items()}
        print(", ".join(f"{site} {accuracy:.2f}" for site, accuracy in accuracies.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--indexes", type=Path, help="keep the indexes here, and reuse them")
    parser.add_argument("--site", nargs="+", choices=labels_by_site(), help="only these sites")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.indexes or Path(scratch)
        sites = arguments.site or labels_by_site()
        by_site = {site: list(labelled_cards(site, folder)) for site in sites}
    report(by_site)
    cards = [card for own in by_site.values() for card in own]
    if not arguments.site and any(outcome(cards, f).scores().accuracy < FLOORS[f] for f in FACETS):
        sys.exit("A figure is below its floor.")


if __name__ == "__main__":
    main()
