"""The quality of every clustering method, and how its time grows with the site.

python -m benchmarks.sections [sites|whole|shapes|scaling]
"""

import re
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from statistics import mean

from genrefacet.indexer.core.document import Card, Document
from genrefacet.indexer.core.page import MAIN, TITLE, Page
from genrefacet.indexer.core.records import RawPage, Record
from genrefacet.indexer.core.urls import page_id
from genrefacet.indexer.page.parser import parse_pages
from genrefacet.indexer.runs.document_builder import in_batches
from genrefacet.indexer.site.sections.cluster_options import ClusterMethod, ClusterOptions, Signal
from genrefacet.indexer.site.sections.scores import SectionScores, read_truth, scores_against
from genrefacet.indexer.site.sections.site_map import map_sites
from genrefacet.indexer.site.sections.site_pages import SitePage, latest_pages
from genrefacet.indexer.sources.inputs import read_paths
from genrefacet.indexer.text.analyzer import Analyzer

from .data import data_file
from .synthetic_sites import SHAPES, Shape, synthetic_site

SITES = ("cake-shop", "university-school")
VARIANTS = {
    "default": ClusterOptions(),
    "default, no paths": ClusterOptions(ignored=frozenset({Signal.PATHS})),
    "default, no breadcrumbs": ClusterOptions(ignored=frozenset({Signal.BREADCRUMBS})),
    "default, neither": ClusterOptions(ignored=frozenset(Signal)),
    "links": ClusterOptions(ClusterMethod.LINKS),
    "text": ClusterOptions(ClusterMethod.TEXT),
    "paper": ClusterOptions(ClusterMethod.PAPER),
}
_SIZES = (500, 5_000, 50_000)  # the first pays for the imports
_ARTICLE_SHARE = 15 / 16  # the other pages are lists
_MOST_GROWTH = 15


def read_pages(records: Iterable[Record]) -> list[SitePage]:
    """Not labelled, since genres only describe sections and have no part in finding them."""
    analyzer = Analyzer()
    batches = ([r for r in batch if isinstance(r, RawPage)] for batch in in_batches(records))
    pages = (page for batch in batches for page in parse_pages(batch, analyzer))
    return latest_pages(_unlabelled(page) for page in pages if isinstance(page, Page))


def _unlabelled(page: Page) -> Document:
    return Document(Card(page_id(page.url), page.url, {}, {}), page)


def real_site(name: str) -> tuple[list[SitePage], dict[str, str]]:
    pages = read_pages(read_paths([str(data_file(f"sites/{name}.warc.zst"))]))
    return pages, read_truth(data_file(f"sites/{name}.tsv"))


def made_up_site(shape: Shape, size: int) -> tuple[list[SitePage], dict[str, str]]:
    made = list(synthetic_site(shape, size))
    return read_pages(raw for raw, _ in made), {page_id(raw.url): name for raw, name in made}


def measure(
    pages: Sequence[SitePage], truth: Mapping[str, str], options: ClusterOptions
) -> SectionScores:
    return scores_against(truth, map_sites(pages, options))["scores"]


def _print_scores(name: str, s: SectionScores) -> None:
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


def against_breadcrumbs(pages: Sequence[SitePage]) -> tuple[float, float] | None:
    """B-cubed F without breadcrumbs, and without paths too, if breadcrumbs divide the site."""
    stated = map_sites(pages, ClusterOptions())[0]
    if stated.basis != Signal.BREADCRUMBS:
        return None
    truth = {page.id: section.name for section in stated.sections for page in section.pages}
    return (
        measure(pages, truth, VARIANTS["default, no breadcrumbs"]).bcubed_f,
        measure(pages, truth, VARIANTS["default, neither"]).bcubed_f,
    )


def whole() -> None:
    """These sites have no known sections, so those that have breadcrumbs are scored by them."""
    print("B-cubed F with no breadcrumbs, and with no paths either")
    rows = []
    for crawl in sorted(data_file("whole/sites.tsv").parent.glob("*.warc.zst")):
        if row := against_breadcrumbs(read_pages(read_paths([str(crawl)]))):
            rows.append(row)
            print(f"  {crawl.name.partition('.')[0]:<26}{row[0]:.3f}  {row[1]:.3f}", flush=True)
    print(f"  {'mean':<26}{mean(r[0] for r in rows):.3f}  {mean(r[1] for r in rows):.3f}")


def shapes() -> None:
    print("made-up sites of 600 pages")
    for name, shape in SHAPES.items():
        _print_scores(name, measure(*made_up_site(shape, 600), ClusterOptions()))


def _unparsed(raw: RawPage) -> Document:
    """Parsing takes the same time for every page, and far longer than clustering."""
    html = str(raw.html)
    lines = list(filter(None, re.split("<[^>]*>", html)))
    words = {TITLE: lines[0].lower(), MAIN: max(lines, key=len).rstrip(".")}
    links = tuple(re.findall('href="([^"]*)"', html))
    page = Page(raw.url, lines[0], "\n".join(lines), lang="en", words=words, links=links)
    return _unlabelled(page)


def scaling() -> None:
    """On the default's longest road: no outline, so communities, k-means and all."""
    print(f"CPU seconds to cluster (the last is to be at most {_MOST_GROWTH} times the one before)")
    seconds = []
    for size in _SIZES:
        made = list(synthetic_site(SHAPES["lists, stray links"], round(size * _ARTICLE_SHARE)))
        documents = [_unparsed(raw) for raw, _ in made]
        started = time.process_time()
        found = map_sites(latest_pages(documents), ClusterOptions())
        seconds.append(time.process_time() - started)
        truth = {page_id(raw.url): name for raw, name in made}
        quality = scores_against(truth, found)["scores"].bcubed_f
        print(f"  {len(made):>7,} pages {seconds[-1]:>6.1f}  B-cubed F {quality:.3f}", flush=True)
    print(f"  {seconds[-1] / seconds[-2]:.1f} times")


if __name__ == "__main__":
    parts = {"sites": sites, "whole": whole, "shapes": shapes, "scaling": scaling}
    for part in sys.argv[1:] or parts:
        parts[part]()
