"""Asking a retriever for as few batches of candidates as a page of results needs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ...indexer.core.schemes import GENRE
from ...indexer.core.selection import Filters
from ...indexer.stores.protocol import Candidate
from ..query.options import SearchOptions
from ..rank.ordering import ERROR, Slot, flooding_hosts
from ..rank.policy import Policy
from ..rank.views import Grouping, Listing, RankedGroup, group_counts
from .retriever import Batch, Retriever

INTENT_POOL = 50  # of the wanted genre, fetched beside a pool that may hold none of it
FEW_WANTED = 10  # with fewer matches of that genre, pages that may be of it rise too
DOUBTFUL = 0.9  # a surer label leaves its runner-up too small a chance to matter
SPARE = 10  # candidates fetched beyond a group's need, as some will be copies


def fill_list(retriever: Retriever, options: SearchOptions, policy: Policy) -> list[Slot]:
    """The flat view or the blend, at least as far as one hit past the page asked for."""
    matches = retriever.matches
    total, genres = matches.total, matches.facets.get(GENRE, {})
    start, end = options.page_bounds
    wanted: Sequence[Candidate] = ()
    if options.view == "blend" and policy.intent and not policy.keeps_order:
        wanted = _of_genre(retriever, policy.intent)
        if genres.get(policy.intent, 0) < FEW_WANTED:
            policy = replace(policy, runners_up=_runners_up(retriever, policy.intent))
    listing = Listing(options, policy, sound=total - genres.get(ERROR, 0))
    pool_only = retriever.complete or retriever.windowed
    listing.add([*matches.candidates, *retriever.beside, *wanted], last=pool_only)
    fetched, depth = matches.candidates, retriever.pool_size
    while not pool_only and start < total and len(listing.placed) <= end and depth < total:
        if len(fetched) <= depth:
            [fetched] = retriever.fetch([Batch(_doubled(2 * depth, until=end + 1))])
        listing.add(fetched[depth : 2 * depth], last=2 * depth >= total)
        depth *= 2
    return listing.placed


def _of_genre(retriever: Retriever, genre: str) -> Sequence[Candidate]:
    """The best matches of the wanted genre, unless the pool holds them already."""
    pooled = sum(one.genre == genre for one in retriever.matches.candidates)
    if pooled >= min(INTENT_POOL, retriever.matches.facets.get(GENRE, {}).get(genre, 0)):
        return ()
    return retriever.fetch([intent_batch(genre)])[0]


def intent_batch(genre: str) -> Batch:
    """The one batch that a list may ask of a windowed retriever."""
    return Batch(INTENT_POOL, Filters(labels={GENRE: (genre,)}))


def _runners_up(retriever: Retriever, genre: str) -> dict[str, float]:
    """Corrections and rules are sure, so only the model's labels are ever doubted."""
    pool = retriever.matches.candidates
    doubtful = [one.id for one in pool if one.confidence < DOUBTFUL and one.genre != genre]
    second = retriever.runners_up(doubtful)
    return {id: chance for id, (runner_up, chance) in second.items() if runner_up == genre}


def _doubled(depth: int, until: int) -> int:
    """Batches end at fixed depths, each twice the last."""
    while depth < until:
        depth *= 2
    return depth


class GroupFiller:
    """Fills each group from the pool, and asks again only for those left short or flooded."""

    def __init__(self, retriever: Retriever, options: SearchOptions, policy: Policy) -> None:
        self._retriever, self._options, self._policy = retriever, options, policy
        matches = retriever.matches
        self._counts = group_counts(matches.facets.get(options.group_by, {}), matches.total)
        self._known = {one.id: one for one in (*matches.candidates, *retriever.beside)}
        self._exhausted: set[str] = set()  # a cluster may count matches that it never returns
        self._looked_at = Counter(one.group for one in self._known.values())
        self._grouping = self._regrouped()

    def groups(self) -> list[RankedGroup]:
        if not self._retriever.complete:
            self._fill_first_pages()
        order = self._grouping.order(self._counts)  # the same whichever page is asked for
        self._deepen()
        placed, unfinished = self._grouping.placed, self._unfinished()
        _, end = self._options.page_bounds
        return [
            RankedGroup(
                value,
                self._counts[value],
                placed[value],
                more=len(placed[value]) > end or value in unfinished,
            )
            for value in order
        ]

    def _fill_first_pages(self) -> None:
        size = self._options.page_size
        # One query for all short groups is mostly enough, and costs much less than one each.
        if len(labelled := [value for value in self._lacking_sound_hits() if value]) > 1:
            self._fetch([Batch(self._retriever.pool_size, self._labelled(labelled))])
            self._grouping = self._regrouped()
        if short := self._lacking_sound_hits():
            self._fetch_members(short, size + SPARE)
            self._grouping = self._regrouped()
        if batches := self._on_other_hosts():
            self._fetch(batches)
            self._grouping = self._regrouped()

    def _deepen(self) -> None:
        """Add batches, to all groups in step, until each reaches the end of the page asked for."""
        start, end = self._options.page_bounds
        depth = self._retriever.group_step
        while any(start < self._counts[value] for value in self._short(end)):
            # Were only the short groups fetched, a copy's place would depend on the page.
            self._grouping.add(self._fetch_members(self._unfinished(), depth))
            depth *= 2

    def _on_other_hosts(self) -> list[Batch]:
        """For each group whose first page a host floods, its matches on other hosts."""
        hosts = {one.host for one in self._known.values()}
        one_host = len(hosts) == 1 and len(self._retriever.matches.facets.get("site", ())) <= 1
        if self._policy.keeps_order or one_host:
            return []
        size = self._options.page_size
        return [
            self._members(value, size + SPARE, Filters(sites=flooding))
            for value in self._unfinished()
            if (flooding := flooding_hosts(self._grouping.placed[value][:size]))
        ]

    def _fetch(self, batches: Sequence[Batch]) -> list[Sequence[Candidate]]:
        fetched = self._retriever.fetch(batches)
        self._known.update((one.id, one) for batch in fetched for one in batch)
        self._looked_at = Counter(one.group for one in self._known.values())
        return fetched

    def _fetch_members(self, values: Sequence[str], size: int) -> list[Candidate]:
        fetched = self._fetch([self._members(value, size) for value in values])
        self._exhausted.update(v for v, got in zip(values, fetched, strict=True) if len(got) < size)
        return [one for batch in fetched for one in batch]

    def _regrouped(self) -> Grouping:
        grouping = Grouping(self._options, self._policy)
        grouping.add(list(self._known.values()))
        return grouping

    def _unfinished(self) -> list[str]:
        """The groups with matches that were not looked at."""
        if self._retriever.complete:
            return []
        known = self._looked_at
        return [v for v, n in self._counts.items() if known[v] < n and v not in self._exhausted]

    def _short(self, needed: int) -> list[str]:
        return [value for value in self._unfinished() if len(self._grouping.placed[value]) < needed]

    def _lacking_sound_hits(self) -> list[str]:
        """An error page does not fill a first page, as a sound one may wait beyond the pool."""
        size, placed = self._options.page_size, self._grouping.placed
        if self._policy.keeps_order or self._options.group_by == GENRE:
            return self._short(size)
        return [
            value
            for value in self._unfinished()
            if sum(slot.candidate.genre != ERROR for slot in placed[value]) < size
        ]

    def _members(self, value: str, size: int, *exclusions: Filters) -> Batch:
        """A filter finds a label's children too, and no filter finds the lack of a label."""
        if below := [v for v in self._counts if v and (not value or v.startswith(f"{value}/"))]:
            exclusions = (self._labelled(below), *exclusions)
        return Batch(size, self._labelled([value]) if value else None, exclusions)

    def _labelled(self, values: Sequence[str]) -> Filters:
        return Filters(labels={self._options.group_by: tuple(values)})
