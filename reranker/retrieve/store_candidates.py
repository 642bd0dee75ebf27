"""Asking a store for as few candidates as a page of results needs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...indexer.core.schemes import GENRE
from ...indexer.core.selection import Filters, Selection
from ...indexer.stores.protocol import Candidate, Matches, SearchRequest, Store
from ...indexer.text.queries import within
from ..query.options import SearchOptions
from ..rank.ordering import ERROR, Policy, Slot, flooding_hosts
from ..rank.views import Grouping, Listing, group_counts, page_bounds

POOL = 200
INTENT_POOL = 50  # of the wanted genre, fetched beside a pool that may hold none of it
FEW_WANTED = 10  # with fewer matches of that genre, pages that may be of it rise too
DOUBTFUL = 0.9  # a surer label leaves its runner-up too small a chance to matter
SPARE = 10  # candidates fetched beyond a group's need, as some will be copies


@dataclass(frozen=True, slots=True)
class CandidatePool:
    """The best matches of a query with the counts of all, and the way to ask for more."""

    store: Store
    request: SearchRequest
    matches: Matches

    @property
    def complete(self) -> bool:
        return len(self.matches.candidates) >= self.matches.total

    def fetch(self, wanted: Sequence[tuple[Selection, int]]) -> list[Sequence[Candidate]]:
        """The top candidates of each selection, in one round trip."""
        requests = [replace(self.request, selection=s, size=n, count=False) for s, n in wanted]
        return [found.candidates for found in self.store.search(requests)] if requests else []

    def labelled(self, facet: str, values: Sequence[str]) -> Selection:
        return within(self.request.selection, Filters(labels={facet: tuple(values)}))


def fetch_list(pool: CandidatePool, options: SearchOptions, policy: Policy) -> list[Slot]:
    """The flat view or the blend, at least as far as one hit past the page asked for."""
    total, genres = pool.matches.total, pool.matches.facets.get(GENRE, {})
    start, end = page_bounds(options)
    if options.view == "blend" and policy.intent and genres.get(policy.intent, 0) < FEW_WANTED:
        policy = replace(policy, runners_up=_runners_up(pool, policy.intent))
    listing = Listing(options, policy, sound=total - genres.get(ERROR, 0))
    listing.add([*pool.matches.candidates, *_wanted(pool, options, policy)], last=pool.complete)
    fetched, depth = pool.matches.candidates, POOL
    while start < total and len(listing.placed) <= end and depth < total:
        if len(fetched) <= depth:
            reach = _depth_for(max(end + 1, depth + 1), POOL)
            [fetched] = pool.fetch([(pool.request.selection, reach)])
        listing.add(fetched[depth : 2 * depth], last=2 * depth >= total)
        depth *= 2
    return listing.placed


def _wanted(pool: CandidatePool, options: SearchOptions, policy: Policy) -> Sequence[Candidate]:
    if options.view != "blend" or policy.by_date or not policy.intent:
        return ()
    pooled = sum(one.genre == policy.intent for one in pool.matches.candidates)
    if pooled >= min(INTENT_POOL, pool.matches.facets.get(GENRE, {}).get(policy.intent, 0)):
        return ()
    return pool.fetch([(pool.labelled(GENRE, [policy.intent]), INTENT_POOL)])[0]


def _runners_up(pool: CandidatePool, genre: str) -> dict[str, float]:
    """Corrections and rules are sure, so only the model's labels are ever doubted."""
    doubtful = [
        one.id
        for one in pool.matches.candidates
        if one.confidence < DOUBTFUL and one.genre != genre
    ]
    return {
        card.id: said.runner_up_confidence
        for card in pool.store.cards(doubtful).values()
        if (said := card.predictions.get(GENRE)) and said.runner_up == genre
    }


def _depth_for(needed: int, first: int) -> int:
    """Batches end at fixed depths, each twice the last."""
    depth = first
    while depth < needed:
        depth *= 2
    return depth


class GroupFetcher:
    """Fills each group from the pool, and asks again only for those left short or flooded."""

    def __init__(self, pool: CandidatePool, options: SearchOptions, policy: Policy) -> None:
        self._pool, self._options, self._policy = pool, options, policy
        self._facet = options.group_by
        self._known = {one.id: one for one in pool.matches.candidates}
        self.counts = group_counts(pool.matches.facets.get(self._facet, {}), pool.matches.total)

    def first_pages(self) -> Grouping:
        """The first batch of every group: the same whichever page is asked for."""
        grouping = self._grouping()
        if self._pool.complete:
            return grouping
        # One query for all short groups is mostly enough, and costs much less than one each.
        if len(labelled := [value for value in self._short(grouping) if value]) > 1:
            grouping = self._grown([(self._pool.labelled(self._facet, labelled), POOL)])
        reach = self._options.page_size + SPARE
        if short := self._short(grouping):
            grouping = self._grown([(self._members(value), reach) for value in short])
        if others := self._other_hosts(grouping):
            grouping = self._grown([(selection, reach) for selection in others])
        return grouping

    def deepen(self, grouping: Grouping) -> None:
        """Add batches, to all groups in step, until each reaches the end of the page asked for."""
        start, end = page_bounds(self._options)
        depth = 0
        while any(start < self.counts[value] for value in self._short(grouping, end, depth)):
            # Were only the short groups fetched, a copy's place would depend on the page.
            unfinished = self._unfinished(depth)
            depth = 2 * depth or POOL
            batches = self._pool.fetch([(self._members(value), depth) for value in unfinished])
            batch = [one for found in batches for one in found]
            self._known.update((one.id, one) for one in batch)
            grouping.add(batch)

    def unfetched(self) -> set[str]:
        """The groups with matches that were not looked at."""
        return set(self._unfinished(0))

    def _grouping(self) -> Grouping:
        grouping = Grouping(self._options, self._policy)
        grouping.add(list(self._known.values()))
        return grouping

    def _grown(self, wanted: Sequence[tuple[Selection, int]]) -> Grouping:
        self._known.update((one.id, one) for found in self._pool.fetch(wanted) for one in found)
        return self._grouping()

    def _unfinished(self, depth: int) -> list[str]:
        known = Counter(one.group for one in self._known.values())
        reach = self._pool.matches.total
        return [v for v, count in self.counts.items() if known[v] < count and depth < reach]

    def _short(self, grouping: Grouping, needed: int = 0, depth: int = 0) -> list[str]:
        needed = needed or self._options.page_size
        return [value for value in self._unfinished(depth) if len(grouping.placed[value]) < needed]

    def _members(self, value: str) -> Selection:
        """A filter finds a label's children too, and no filter finds the lack of a label."""
        selection = self._pool.labelled(self._facet, [value]) if value else None
        below = [v for v in self.counts if v and (not value or v.startswith(f"{value}/"))]
        return _without(selection or self._pool.request.selection, self._facet, below)

    def _other_hosts(self, grouping: Grouping) -> list[Selection]:
        """For each group whose first page a host floods, its matches on other hosts."""
        hosts = {one.host for one in self._known.values()}
        one_host = len(hosts) == 1 and len(self._pool.matches.facets.get("site", ())) <= 1
        if self._policy.by_date or one_host:
            return []
        selections = []
        for value in self._unfinished(0):
            if flooding := flooding_hosts(grouping.placed[value][: self._options.page_size]):
                members = self._members(value)
                exclusions = (*members.exclusions, Filters(sites=flooding))
                selections.append(replace(members, exclusions=exclusions))
        return selections


def _without(selection: Selection, facet: str, values: Sequence[str]) -> Selection:
    if not values:
        return selection
    exclusions = (*selection.exclusions, Filters(labels={facet: tuple(values)}))
    return replace(selection, exclusions=exclusions)
