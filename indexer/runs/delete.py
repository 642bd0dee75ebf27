"""Taking pages out of an index, for now or for good."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..core.document import Card
from ..core.iterators import batches
from ..core.selection import Filters, Selection
from ..core.urls import id_for
from ..relabel.affected_pages import cards_of
from ..relabel.labelled_writer import labelled_writer
from ..relabel.page_choice import named_pages
from ..relabel.patterns import UrlFilter
from ..site.site_writer import site_writer
from ..stores.blocklist import Blocklist, save_blocklist, stored_blocklist
from ..stores.protocol import SearchRequest, Store, page_count

_END_OF_TIME = "2200-01-01T00:00:00Z"


@dataclass(frozen=True, slots=True)
class Deletion:
    """The named pages, and those of the selection that match a pattern; or else all of it."""

    pages: Sequence[str]
    selection: Selection
    block: bool = False
    patterns: Sequence[str] = ()

    def count(self, store: Store) -> int:
        if self.patterns:
            return sum(1 for _ in self.cards(store))
        if not self.pages:
            return page_count(store, self.selection)
        if self.block:  # a takedown may come before the page does
            return sum(1 for _ in self.cards(store))
        return len(named_pages(store, self.pages))

    def never_seen(self, store: Store) -> int:
        """The pages that --not-seen-since cannot judge, of those that pass the other filters."""
        if not self.selection.filters.not_seen_since:
            return 0
        with_or_without, with_time = store.search(
            [
                SearchRequest(
                    Selection(filters=replace(self.selection.filters, not_seen_since=time)), size=0
                )
                for time in (None, _END_OF_TIME)
            ]
        )
        return with_or_without.total - with_time.total

    def cards(self, store: Store) -> Iterator[Card]:
        named = dict.fromkeys(map(id_for, self.pages))
        yield from cards_of(store, named)
        if self.patterns or not named:
            urls = UrlFilter.of(self.patterns)
            for card in store.scan_cards(self.selection):
                if card.id not in named and urls.takes(card.url):
                    yield card

    def carry_out(self, store: Store, *, wait: float, defer_sites: bool = False) -> int:
        """Return how many pages went. Their corrections stay in the log."""
        deleted = 0
        with site_writer(store, wait=wait, defer=defer_sites) as writer:
            if self.block:  # first, so that a kill cannot leave pages deleted but free to return
                save_blocklist(store, stored_blocklist(store).plus(self._blocklist(store)))
            for batch in batches(self.cards(store)):
                writer.delete(card.id for card in batch)
                deleted += len(batch)
            deleted -= len(writer.commit())
        return deleted

    def _blocklist(self, store: Store) -> Blocklist:
        sites = self.selection.filters.sites
        if (
            sites
            and not self.patterns
            and self.selection == Selection(filters=Filters(sites=sites))
        ):
            return Blocklist(sites=frozenset(sites))
        named = {id_for(page): page.encode(errors="replace").decode() for page in self.pages}
        return Blocklist(named | {card.id: card.url for card in self.cards(store)})


def pages_and_patterns(store: Store, given: Sequence[str]) -> tuple[list[str], list[str]]:
    """An argument with a star is a pattern, unless it is the very URL of an indexed page."""
    starred = [page for page in given if "*" in page]
    indexed = store.cards(list(map(id_for, starred))) if starred else {}
    patterns = [page for page in starred if id_for(page) not in indexed]
    return [page for page in given if page not in patterns], patterns


def lift_blocks(store: Store, pages: Sequence[str], sites: Sequence[str], *, wait: float) -> int:
    """Return how many entries left the block list."""
    lifted = Blocklist({id_for(page): page for page in pages}, frozenset(sites))
    with labelled_writer(store, wait=wait):
        before = stored_blocklist(store)
        after = before.minus(lifted)
        save_blocklist(store, after)
    return len(before) - len(after)
