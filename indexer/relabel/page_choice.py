"""The pages that an admin means: by name, or by query, filter and URL pattern."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from heapq import nlargest
from itertools import islice
from typing import cast

from ..core.document import Card
from ..core.errors import InputError, did_you_mean
from ..core.selection import Filters, Selection
from ..core.urls import host_of, id_for, site_of
from ..stores.labelled_index import LabelledIndex, OwnAnalysis
from ..stores.protocol import Store
from ..stores.record_fields import filter_facets
from ..stores.shelved import query_analyzer
from .affected_pages import cards_of
from .known_labels import KnownLabels
from .ledger import Ledger
from .overrides import Correction
from .patterns import parse_pattern, url_parts

_PAGES_COMPARED = 20_000  # a refusal should be quick on a large index too
_FINALISTS = 20


class UnknownPageError(InputError):
    """No indexed page has this URL or id."""


@dataclass(frozen=True, slots=True)
class Choice:
    """A page must meet every condition that is given."""

    query: str | None = None
    filters: Filters = field(default_factory=Filters)
    pattern: str | None = None
    wording: str = field(default="", compare=False)  # as it was asked for, for the history


def check_choice(index: LabelledIndex, ledger: Ledger, choice: Choice) -> None:
    """Refuse a filter on a facet or label that the index does not have."""
    known_labels, own_fields = KnownLabels(index, ledger), filter_facets(index.shelf)
    for facet, values in choice.filters.labels.items():
        if facet in own_fields:
            continue
        known = known_labels.labels(known_labels.known_facet(facet))
        for value in values:
            if value not in known:
                raise InputError(
                    f"No page has the {facet} '{value}'. {did_you_mean(value, known)}"
                    "'genrefacet stats' lists the labels in use."
                )


def chosen_cards(index: LabelledIndex, choice: Choice) -> Iterator[Card]:
    pattern = None if choice.pattern is None else parse_pattern(choice.pattern)
    filters = choice.filters
    if choice.query is None:
        if pattern and pattern.host and filters == Filters():
            filters = Filters(sites=(pattern.host,))
        cards = index.scan_cards(Selection(filters=filters))
    else:
        cards = _matching(index, choice.query, filters)
    return (card for card in cards if not pattern or pattern.matches(url_parts(card.url)))


def _matching(index: LabelledIndex, query: str, filters: Filters) -> Iterator[Card]:
    if not query.strip():
        # An unset shell variable must not choose the whole index.
        raise InputError("The query is empty. Give some words, or --pattern '*' for every page.")
    if isinstance(index, OwnAnalysis):
        return index.cards_matching(query, filters)
    from ..text.queries import parse_query

    analyzer = query_analyzer(cast(Store, index))
    return index.scan_cards(parse_query(query, analyzer, filters=filters))


def named_pages(
    index: LabelledIndex, pages: Sequence[str], corrections: Mapping[str, Correction] | None = None
) -> dict[str, str]:
    """Id to URL for pages given by either. One with a correction need not be indexed."""
    given = {id_for(page.strip()): page for page in pages}
    urls = {page: known.url for page in given if (known := (corrections or {}).get(page))}
    urls |= {card.id: card.url for card in cards_of(index, given)}
    for page, name in given.items():
        if page not in urls and "*" in name:
            raise UnknownPageError(
                f"'{name}' is not in {index.name}. To choose pages by a URL pattern, use "
                "'genrefacet relabel set --pattern' or 'genrefacet relabel rule add'."
            )
        if page not in urls:
            raise UnknownPageError(
                f"'{name}' is not in {index.name}. {_suggestion(index, name.strip())}"
                "Give a page's URL or id, as 'genrefacet search' shows it."
            )
    return {page: urls[page] for page in given}


def _suggestion(index: LabelledIndex, given: str) -> str:
    site = site_of(host_of(given) or host_of(f"http://{given}"))
    cards = _some_cards(index, (site,) if site else ()) or _some_cards(index, ())
    names = [card.url for card in cards]
    if given.isalnum():
        names += [card.id for card in cards]
    nearest = get_close_matches(given[:500], _most_alike(given, names), n=1, cutoff=0.5)
    return f"Did you mean '{nearest[0]}'? " if nearest else ""


def _some_cards(index: LabelledIndex, sites: tuple[str, ...]) -> list[Card]:
    return list(islice(index.scan_cards(Selection(filters=Filters(sites=sites))), _PAGES_COMPARED))


def _most_alike(given: str, names: Iterable[str]) -> list[str]:
    """By shared runs of three characters, since difflib is too slow to try on all."""
    wanted = _trigrams(given)

    def overlap(name: str) -> float:
        own = _trigrams(name)
        return len(own & wanted) / len(own | wanted)

    return nlargest(_FINALISTS, names, key=overlap)


def _trigrams(text: str) -> set[str]:
    return {text[start : start + 3] for start in range(max(1, len(text) - 2))}
