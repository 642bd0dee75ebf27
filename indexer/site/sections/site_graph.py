"""One host's pages, and what joins them: links, templates and words."""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property

import numpy as np
from scipy import sparse

from ..trails import unpaged_title
from .cluster_options import Signal
from .site_pages import SitePage
from .vectors import Matrix, scale_columns, shared_columns, unit_rows, with_idf

# A link or a line on more of the pages than this belongs to the site, not to a section.
SITE_WIDE = 0.75
_TEMPLATE_LINK = 0.02  # a link on more of the pages than this, and on ten, is part of a template


class Site:
    def __init__(self, pages: Iterable[SitePage], ignored: Collection[Signal] = ()) -> None:
        # Ids are hashes, so neither the order of the input nor the paths show in this order.
        self.pages = sorted(pages, key=lambda page: page.id)
        self.ignored = ignored
        self.size = len(self.pages)
        # Fewer pages than this make no section of their own.
        self.smallest = 2 if self.size < 30 else max(3, round(self.size**0.5 / 8))

    @cached_property
    def links(self) -> Matrix:
        """1 where the row's page links to the column's."""
        if Signal.BREADCRUMBS not in self.ignored:
            return self._all_links
        return scale_columns(self._all_links, ~self._breadcrumb_targets)

    @cached_property
    def telling_links(self) -> Matrix:
        """A link counts for less the more pages carry it, and one in the menus for nothing."""
        carriers = self.links.getnnz(axis=0)
        local = carriers <= max(SITE_WIDE * self.size, 1)
        return scale_columns(self.links, local / carriers.clip(1))

    @cached_property
    def word_counts(self) -> Matrix:
        words, counts = [p.words for p in self.pages], [p.counts for p in self.pages]
        return shared_columns(words, counts, fewest=2, most=self.size - 1)

    @cached_property
    def words(self) -> Matrix:
        damped = self.word_counts.copy()
        damped.data = 1 + np.log(damped.data)
        return unit_rows(with_idf(damped))

    @cached_property
    def templates(self) -> Matrix:
        """Lines, class names and link targets that some of the pages share, but not all."""
        lines, links = [p.template for p in self.pages], [p.links for p in self.pages]
        if Signal.BREADCRUMBS in self.ignored:
            hidden = self._addresses[self._breadcrumb_targets]
            links = [own[~np.isin(own, hidden)] for own in links]
        most = SITE_WIDE * self.size
        # Rarer links stay out, or templates would agree with the link graph of necessity.
        blocks = [
            shared_columns(lines, fewest=self.smallest, most=most),
            shared_columns(links, fewest=max(10, round(_TEMPLATE_LINK * self.size)), most=most),
        ]
        return with_idf(sparse.hstack(blocks, format="csr"))

    @cached_property
    def content(self) -> Matrix:
        return unit_rows(sparse.hstack([unit_rows(self.templates), self.words], format="csr"))

    @cached_property
    def series(self) -> np.ndarray:
        """A number for each page, which the pages of one long list share.

        They link to each other, and have one title but for the page's number.
        """
        titles = [unpaged_title(page.title) for page in self.pages]
        numbers = {title: number for number, title in enumerate(dict.fromkeys(titles))}
        title = np.array([numbers[title] for title in titles])
        # On some sites every page has the same title.
        own = np.array([bool(title) for title in titles]) & (
            np.bincount(title)[title] <= self.size / 4
        )
        source, target = self.telling_links.nonzero()
        same = (title[source] == title[target]) & own[source]
        edges = (np.ones(same.sum()), (source[same], target[same]))
        graph = sparse.csr_matrix(edges, shape=self.links.shape)
        return sparse.csgraph.connected_components(graph, directed=False)[1]

    @cached_property
    def _addresses(self) -> np.ndarray:
        return np.array([page.address for page in self.pages], np.uint64)

    @cached_property
    def _all_links(self) -> Matrix:
        order = np.argsort(self._addresses, kind="stable")
        wanted = np.concatenate([page.links for page in self.pages])
        source = np.repeat(np.arange(self.size), [len(page.links) for page in self.pages])
        target = order[np.searchsorted(self._addresses[order], wanted).clip(max=self.size - 1)]
        found = (self._addresses[target] == wanted) & (self._addresses[source] != wanted)
        edges = (np.ones(found.sum(), np.float32), (source[found], target[found]))
        return sparse.csr_matrix(edges, shape=(self.size, self.size))

    @cached_property
    def _breadcrumb_targets(self) -> np.ndarray:
        """Pages that breadcrumbs lead to: most of the pages below them link to them.

        A stored page does not say which of its links stand in its trail. All links to such a
        page go, since the lack of one on some pages would give the trail away as well.
        """
        trails = [page.breadcrumbs for page in self.pages]
        below = Counter(trail[:depth] for trail in trails for depth in range(1, len(trail)))
        linking = np.zeros(self.size)
        for source, target in zip(*self._all_links.nonzero(), strict=True):
            own, other = trails[source], trails[target]
            linking[target] += 0 < len(other) < len(own) and own[: len(other)] == other
        return linking > np.array([below[trail] for trail in trails]) / 2
