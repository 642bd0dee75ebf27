"""Finding the indexed pages that a change or a pattern touches."""

from collections.abc import Iterable, Iterator, Sequence

from ..core.document import Card
from ..core.iterators import batches
from ..core.selection import Filters, Selection
from ..stores.labelled_index import LabelledIndex
from .changes import Change
from .patterns import PageGroup, Pattern, PatternIndex, parse_scope, url_parts

MOST_HOSTS = 500  # a server limits the clauses of a query


def cards_of(index: LabelledIndex, ids: Iterable[str]) -> Iterator[Card]:
    for batch in batches(ids):
        yield from index.cards(batch).values()


def cards_in_groups(index: LabelledIndex, keys: Iterable[str]) -> Iterator[Card]:
    for batch in batches(keys):
        cards = index.scan_cards(Selection(filters=Filters(groups=tuple(batch))))
        yield from (card for card in cards if card.group)  # an enriched index has no groups


def _cards_under(index: LabelledIndex, patterns: Sequence[Pattern]) -> Iterator[Card]:
    """The pages that match any of the patterns."""
    if not patterns:
        return
    hosts, known = {pattern.host for pattern in patterns}, PatternIndex(dict(enumerate(patterns)))
    sites = () if "" in hosts or len(hosts) > MOST_HOSTS else tuple(sorted(hosts))
    for card in index.scan_cards(Selection(filters=Filters(sites=sites))):
        if known.matching(url_parts(card.url)):
            yield card


def pages_named(changes: Sequence[Change]) -> dict[str, None]:
    """Their ids, in order."""
    return dict.fromkeys(
        page
        for change in changes
        for pages in (change.pages, *change.assigned.values())
        for page in pages
    )


def cards_touched(index: LabelledIndex, changes: Sequence[Change]) -> Iterator[Card]:
    """Each page that any of the changes names or has a rule for, once."""
    ids = pages_named(changes)
    yield from cards_of(index, ids)
    scopes = {parse_scope(edit.subject) for change in changes for edit in change.rules}
    groups = {scope.key for scope in scopes if isinstance(scope, PageGroup)}
    yield from (card for card in cards_in_groups(index, groups) if card.id not in ids)
    for card in _cards_under(index, [scope for scope in scopes if isinstance(scope, Pattern)]):
        if card.id not in ids and card.group not in groups:
            yield card
