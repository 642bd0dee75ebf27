"""Writing to an index so that each site that is touched gets its pass afterwards."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from ..core.document import Card, Document
from ..core.iterators import Progress, batches
from ..core.records import Failed
from ..core.selection import Selection
from ..core.urls import site_name
from ..relabel.labelled_writer import LabelledWriter, labelled_writer
from ..relabel.overrides import Overrides
from ..semantic.vector_pass import add_vectors
from ..stores.pending_sites import (
    clear_pending_sites,
    deferred_sites,
    has_pending_sites,
    note_pending_sites,
)
from ..stores.protocol import SearchRequest, Store, page_count
from ..stores.shelved import stored_analyzer, stored_labeller
from .site_pass import GLANCED_PAGES, SitePass
from .survey import FEWEST_PAGES, pages_of

_MOST_IDS = 2000  # remembered of a site; one of so many is likely to be in its sample
_MOST_IDS_IN_ALL = 50_000  # a run of more pages gains little by sparing some sites' other pages
_MOST_SITES = 100_000
_MOST_DEFERRED = 1000
_WORTH_A_PASS = 4  # times the pages that changed, so that passes cost a fixed amount a page
_COUNTED_AT_ONCE = 200


class SiteWriter:
    """A Writer that remembers the sites it touches. After a kill, every site is gone over."""

    def __init__(self, store: Store, writer: LabelledWriter) -> None:
        self._store = store
        self._writer = writer
        deferred = deferred_sites(store.shelf)
        self._everywhere = deferred is None
        self._noted = False
        self._deferred = set(deferred or ())
        self._changed: dict[str, list[str] | None] = {}
        self._touches = 0
        self._shrunk: set[str] = set()
        self._placed: set[str] = set()  # by `put_site`
        self._early_pass: SitePass | None = None

    @property
    def overrides(self) -> Overrides:
        return self._writer.overrides

    def put(self, documents: Iterable[Document]) -> None:
        self._writer.put(self._touching(documents))

    def is_untouched(self, site: str) -> bool:
        return not (self._everywhere or site in self._changed or site in self._placed)

    def put_site(self, site: str, documents: Sequence[Document]) -> None:
        """Pages of one site. If it has no others, they get their pass before they are written."""
        if len(documents) < FEWEST_PAGES or not self._is_new(site):
            self.put(documents)
            return
        self._note()
        self._placed.add(site)
        self._early_pass = self._early_pass or self._site_pass()
        self._writer.put(self._early_pass.placed(site, documents))

    def update(self, cards: Iterable[Card]) -> None:
        for batch in batches(cards):
            for card in batch if self._placed else ():
                if site_name(card.url) in self._placed:  # the card may be from before its pass
                    self._touch(card)
            self._writer.update(batch)

    def delete(self, ids: Iterable[str]) -> None:
        for batch in batches(ids):
            for card in self._store.cards(batch).values():
                self._touch(card)
                if card.group:
                    self._shrunk.add(site_name(card.url))
            self._writer.delete(batch)

    def commit(self) -> list[Failed]:
        repredicted = self._writer.repredicted
        refused = self._writer.commit()
        # A refused page and new models each outdate the pass that `put_site` made.
        outdated = {site_name(page.url) for page in refused} & self._placed
        if self._writer.repredicted is not repredicted:
            outdated = self._placed
            self._early_pass = None
        self._changed.update(dict.fromkeys(outdated))
        self._shrunk |= outdated
        return refused

    @contextmanager
    def helped(self) -> Iterator[set[str]]:
        """While others write on this one's behalf. Add the sites that they touch to the set."""
        self._note()
        sites: set[str] = set()
        yield sites
        self._changed.update(dict.fromkeys(sites))

    def pass_over_sites(self) -> None:
        """Call it after the last commit."""
        if not (self._noted or self._everywhere or self._deferred):
            return
        self._changed.update(dict.fromkeys(self._deferred))
        self._shrunk |= self._deferred
        site_pass = None
        for site in self._all_sites() if self._everywhere else self._touched_sites():
            site_pass = site_pass or self._site_pass()
            site_pass.go_over(site, None if self._everywhere else self._changed[site])
        if site_pass:
            site_pass.commit()
        clear_pending_sites(self._store.shelf)

    def defer_sites(self) -> None:
        """In place of `pass_over_sites`: a site that is far larger than its change waits."""
        if self._everywhere or len(self._deferred) > _MOST_DEFERRED:
            self.pass_over_sites()
        elif self._noted:
            site_pass, waiting = self._site_pass(), set(self._deferred)
            for site, pages in self._touched_sites().items():
                changed = self._changed[site]
                if changed and pages > max(GLANCED_PAGES, _WORTH_A_PASS * len(changed)):
                    site_pass.glance_at(site, changed)
                    waiting.add(site)
                else:
                    site_pass.go_over(site, None if site in waiting else changed)
                    waiting.discard(site)
            site_pass.commit()
            if waiting:
                note_pending_sites(self._store.shelf, waiting)
            else:
                clear_pending_sites(self._store.shelf)

    def _site_pass(self) -> SitePass:
        store = self._store
        return SitePass(store, self._writer, stored_analyzer(store), stored_labeller(store))

    def _is_new(self, site: str) -> bool:
        if not self.is_untouched(site) or len(self._placed) >= _MOST_SITES:
            return False
        return not page_count(self._store, pages_of(site))

    def _touching(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            self._touch(document.card)
            yield document

    def _touch(self, card: Card) -> None:
        self._note()
        self._everywhere |= len(self._changed) >= _MOST_SITES
        site = site_name(card.url)
        if not self._everywhere and (ids := self._changed.setdefault(site, [])) is not None:
            ids.append(card.id)
            self._touches += 1
            if len(ids) > _MOST_IDS or self._touches > _MOST_IDS_IN_ALL:
                self._changed[site] = None

    def _note(self) -> None:
        if not self._noted:
            note_pending_sites(self._store.shelf)
            self._noted = True

    def _touched_sites(self) -> dict[str, int]:
        """Each with its size. Counting first spares a crawl of one-page sites any reading."""
        sizes = {}
        for sites in batches(self._changed, _COUNTED_AT_ONCE):
            found = self._store.search([SearchRequest(pages_of(site), size=0) for site in sites])
            for site, matches in zip(sites, found, strict=True):
                if matches.total >= FEWEST_PAGES or site in self._shrunk:
                    sizes[site] = matches.total
        return sizes

    def _all_sites(self) -> list[str]:
        pages: Counter[str] = Counter()
        for card in self._store.scan_cards(Selection()):
            # A site that deletions have left too small still has contexts to remove.
            pages[site_name(card.url)] += FEWEST_PAGES if card.group else 1
        return [site for site, count in pages.items() if count >= FEWEST_PAGES]


@contextmanager
def site_writer(
    store: Store,
    *,
    wait: float = 0,
    defer: bool = False,
    threads: int | None = None,
    vector_progress: Progress | None = None,
) -> Iterator[SiteWriter]:
    """As `labelled_writer`. Leaving without an error goes over the sites, so commit first.

    With `defer`, a large site may be left to `finish_sites` or the next run.
    Vectors come last, as they are made from the text that the pass leaves.
    """
    with labelled_writer(store, wait=wait) as labelled:
        writer = SiteWriter(store, labelled)
        yield writer
        if defer:
            writer.defer_sites()
        else:
            writer.pass_over_sites()
        add_vectors(store, labelled, threads, vector_progress)


def finish_sites(store: Store, *, wait: float = 0) -> None:
    """Make the pass that a migration, new models, or a killed or deferring run has left."""
    if has_pending_sites(store.shelf):
        with site_writer(store, wait=wait):
            pass
