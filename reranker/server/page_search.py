"""From the page's URL to all that its templates draw."""

from dataclasses import dataclass, replace

from ...indexer.core.errors import InputError
from ...indexer.core.schemes import GENRE
from ...indexer.text.filters import build_filters
from ..present.results import Results
from ..query.options import DATE_FILTERS, PAGE_SIZE, SearchOptions, by_name
from .page_counts import PageCounts, count_choices
from .page_layout import Arrangement, arrange
from .page_state import PageState
from .served_index import ServedIndex


@dataclass(frozen=True, slots=True)
class PageSearch:
    options: SearchOptions
    results: Results
    arrangement: Arrangement
    counts: PageCounts
    date_problem: str | None  # a key of the wording; the search then ran without the dates
    respelling: str | None  # of a query that was searched as typed


def search_for_page(index: ServedIndex, state: PageState, languages: str) -> PageSearch:
    """`languages` are the visitor's, as in an Accept-Language header."""
    if date_problem := _date_problem(state):
        state = state.keeping(lambda name, _: name not in DATE_FILTERS)
    query, options = state.get("q"), _options(index, state, languages)
    results = index.search(query, options)
    return PageSearch(
        options,
        results,
        arrange(results),
        count_choices(index, results, options.filters),
        date_problem,
        None if options.correct else _respelling(index, query, options),
    )


def _options(index: ServedIndex, state: PageState, languages: str) -> SearchOptions:
    given = by_name(pair for pair in state.parameters if pair[0] not in ("q", "ui"))
    options = index.options(given, languages)
    one_group = len(options.filters.labels.get(options.group_by, ())) == 1
    return replace(options, size=options.size or PAGE_SIZE) if one_group else options


def _date_problem(state: PageState) -> str | None:
    try:
        first = build_filters(since=state.get("since")).since
        last = build_filters(until=state.get("until")).until
    except InputError:
        return "dates.unreadable"
    return "dates.reversed" if first and last and first > last else None


def _respelling(index: ServedIndex, query: str, options: SearchOptions) -> str | None:
    least = replace(
        options,
        correct=True,
        semantic=False,
        neural=False,
        view="flat",
        size=1,
        page=1,
        group_by=GENRE,
    )
    return index.search(query, least).corrected
