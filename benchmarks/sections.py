"""The quality of every clustering method, and how its time grows with the site.

python -m benchmarks.sections [sites|shapes|scaling]
"""

import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from genrefacet.indexer.clustering.options import ClusterOptions, Method, Signal
from genrefacet.indexer.clustering.scoring import Scores
from genrefacet.indexer.clustering.sections import map_sites
from genrefacet.indexer.clustering.site_pages import SitePage, latest_pages
from genrefacet.indexer.clustering.truth import read_truth, scores_against
from genrefacet.indexer.core.document import Document
from genrefacet.indexer.core.records import Record
from genrefacet.indexer.core.urls import page_id
from genrefacet.indexer.enricher import Enricher, classify_records
from genrefacet.indexer.sources.reading import read_paths

from .data import data_file
from .synthetic_sites import SHAPES, Shape, synthetic_site
from .timing import best_of

SITES = ("cake-shop", "university-school")
VARIANTS = {
    "default": ClusterOptions(),
    "default, no paths": ClusterOptions(ignored=frozenset({Signal.PATHS})),
    "default, no breadcrumbs": ClusterOptions(ignored=frozenset({Signal.BREADCRUMBS})),
    "default, neither": ClusterOptions(ignored=frozenset(Signal)),
    "links": ClusterOptions(Method.LINKS),
    "text": ClusterOptions(Method.TEXT),
    "paper": ClusterOptions(Method.PAPER),
}
_SIZES = (5_000, 50_000)
_MOST_GROWTH = 15


def read_pages(records: Iterable[Record]) -> list[SitePage]:
    outcomes = classify_records(records, Enricher(), workers=1)
    return latest_pages(outcome for outcome in outcomes if isinstance(outcome, Document))


def real_site(name: str) -> tuple[list[SitePage], dict[str, str]]:
    pages = read_pages(read_paths([str(data_file(f"sites/{name}.warc.zst"))]))
    return pages, read_truth(data_file(f"sites/{name}.tsv"))


def made_up_site(shape: Shape, size: int) -> tuple[list[SitePage], dict[str, str]]:
    made = list(synthetic_site(shape, size))
    return read_pages(raw for raw, _ in made), {page_id(raw.url): name for raw, name in made}


def measure(pages: Sequence[SitePage], truth: Mapping[str, str], options: ClusterOptions) -> Scores:
    return scores_against(truth, map_sites(pages, options))["scores"]


def _print_scores(name: str, s: Scores) -> None:
    print(
        f"  {name:<26}{s.clusters:>4} clusters  precision {s.precision:.3f}  "
        f"recall {s.recall:.3f}  B-cubed F {s.bcubed_f:.3f}"
    )


def sites() -> None:
    for site in SITES:
        print(site)
        pages, truth = real_site(site)
        for name, options in VARIANTS.items():
            _print_scores(name, measure(pages, truth, options))


def shapes() -> None:
    print("made-up sites of 600 pages")
    for name, shape in SHAPES.items():
        _print_scores(name, measure(*made_up_site(shape, 600), ClusterOptions()))


def scaling() -> None:
    """On the default's longest road: no outline, so communities, k-means and all."""
    pages, reading = {}, {}
    made_up_site(SHAPES["lists"], 50)  # loads the models
    for size in _SIZES:
        started = time.process_time()
        pages[size], truth = made_up_site(SHAPES["lists, stray links"], size)
        reading[size] = time.process_time() - started
    rivals = {str(size): partial(map_sites, pages[size], ClusterOptions()) for size in _SIZES}
    clustering = list(best_of(rivals, rounds=2).values())
    whole = [sum(both) for both in zip(reading.values(), clustering, strict=True)]
    print(f"CPU seconds for {_SIZES[0]:,} and {_SIZES[1]:,} pages (at most {_MOST_GROWTH} times)")
    for name, (small, large) in {"clustering": clustering, "with parsing": whole}.items():
        print(f"  {name:<14}{small:>7.1f}{large:>7.1f}{large / small:>7.1f} times")
    _print_scores("the larger", measure(pages[_SIZES[1]], truth, ClusterOptions()))  # pyright: ignore


if __name__ == "__main__":
    parts = {"sites": sites, "shapes": shapes, "scaling": scaling}
    for part in sys.argv[1:] or parts:
        parts[part]()
