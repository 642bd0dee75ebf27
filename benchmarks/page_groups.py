"""How pure the groups of pages built alike are, and how well a kept group lasts, on `whole`.

python -m benchmarks.page_groups [--indexes FOLDER]
"""

import argparse
import csv
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from genrefacet.indexer.core.document import Document
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.page import Page
from genrefacet.indexer.core.selection import Selection
from genrefacet.indexer.site.groups import PageGroups, examples
from genrefacet.indexer.stores.factory import open_store

from .data import data_file
from .whole import site_index

_LARGEST = 10


def grouped(pages: Iterable[Page], groups: PageGroups) -> list[tuple[str, list[Page]]]:
    """The largest first."""
    members = defaultdict(list)
    for page in pages:
        members[groups.key(page)].append(page)
    return sorted(members.items(), key=lambda group: -len(group[1]))


def measure(documents: Sequence[Document], genres: Mapping[str, str]) -> dict[str, float]:
    pages = [document.page for document in documents]
    counts = defaultdict[str, float](float, pages=len(pages))
    plain = PageGroups("", pages)
    for rank, (_, members) in enumerate(grouped(pages, plain)):
        counts["in the largest"] += len(members) * (rank < _LARGEST)
        labels = Counter(genres[page.url] for page in members if page.url in genres)
        if labels.total() > 1:
            counts["labelled"] += labels.total()
            counts["agree"] += sum(n * (n - 1) for n in labels.values()) / (labels.total() - 1)
    half = pages[::2]
    early = PageGroups("", half)
    largest = grouped(half, early)[:_LARGEST]
    kept = {key: examples(members) for key, members in largest}
    later = PageGroups("", pages, kept)
    for page in pages[1::2]:
        if (key := early.key(page)) in kept:
            counts["later"] += 1
            counts["same key"] += plain.key(page) == key
            counts["same kept key"] += later.key(page) == key
        else:
            counts["drawn in"] += later.key(page) in kept
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--indexes", type=Path, help="keep the indexes here, and reuse them")
    kept = parser.parse_args().indexes
    with data_file("whole/labels.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    genres = {row["url"]: row["genre"] for row in rows}
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        folder = kept or Path(scratch)
        for site in sorted({row["site"] for row in rows}):
            with site_index(site, folder, None), open_store(Location(str(folder / site))) as store:
                total.update(measure(list(store.scan(Selection())), genres))
    for what, part, whole in (
        ("pages in their site's ten largest groups", "in the largest", "pages"),
        ("another page of the group has the same genre", "agree", "labelled"),
        ("the site doubles, and a new page has its group's key", "same key", "later"),
        ("the same, if the group is kept", "same kept key", "later"),
        ("new pages of other groups that then get a kept key", "drawn in", "later"),
    ):
        print(f"{total[part] / total[whole]:.3f}  {what}")


if __name__ == "__main__":
    main()
