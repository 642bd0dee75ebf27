"""The counts that the page shows beside its results: what each other choice would give."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ...indexer.core.media_types import HTML, SHORT_NAMES
from ...indexer.core.schemes import GENRE
from ...indexer.core.selection import Filters
from ..present.results import Results
from .served_index import ServedIndex

MEDIA_TYPE = "media_type"

_DOCUMENTS = tuple(kind for kind in SHORT_NAMES if kind != HTML)


@dataclass(frozen=True, slots=True)
class PageCounts:
    # Each facet is counted without its own filter, so that a second value can be chosen.
    facets: Mapping[str, Mapping[str, int]]
    of_any_genre: int
    unfiltered: int  # counted only where the filters leave nothing


def count_choices(index: ServedIndex, results: Results, filters: Filters) -> PageCounts:
    wider = {name: filters.without(name) for name in filters.labels if name != GENRE}
    if filters.sites:
        wider["site"] = replace(filters, sites=())
    if filters.langs:
        wider["lang"] = replace(filters, langs=())
    counted = index.count(results.searched, list(wider.values()), by_facet=True)
    found = dict(zip(wider, counted, strict=True))
    facets = {facet: matches.facets.get(facet, {}) for facet, matches in found.items()}
    facets[GENRE] = results.genre_counts
    emptied = not results.total and filters != Filters()
    return PageCounts(
        {**results.facets, **facets, MEDIA_TYPE: _media_types(index, results, filters)},
        sum(results.genre_counts.values()),
        index.count(results.searched, [Filters()])[0].total if emptied else 0,
    )


def _media_types(index: ServedIndex, results: Results, filters: Filters) -> dict[str, int]:
    """No store counts these with the facets. Where all matches are HTML, one count shows that."""
    if not index.count(results.searched, [replace(filters, media_types=_DOCUMENTS)])[0].total:
        return {}
    each = [replace(filters, media_types=(kind,)) for kind in SHORT_NAMES]
    totals = (matches.total for matches in index.count(results.searched, each))
    counts = sorted(zip(SHORT_NAMES.values(), totals, strict=True), key=lambda pair: -pair[1])
    return {name: total for name, total in counts if total}
