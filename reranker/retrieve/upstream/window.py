"""A search's matches once they all have labels, or the window of them does."""

from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass

from ....indexer.core.document import Capture, Card
from ....indexer.core.errors import InputError
from ....indexer.core.fields import Fields
from ....indexer.core.records import RawPage
from ....indexer.core.schemes import GENRE, TOPIC
from ....indexer.core.selection import Filters
from ....indexer.core.urls import host_of, page_id, site_of
from ....indexer.stores.foreign.enrichment import Enrichment
from ....indexer.stores.foreign.filter_dsl import Clause
from ..given_labels import UNKNOWN_LABELS
from ..given_retriever import passes
from .client_search import CannotRerankError, ClientSearch
from .own_documents import STORED_FIELDS, stored_enrichment
from .raw_hits import Members, RawHit, among, any_of, fields_of
from .searcher import UpstreamSearcher
from .survey import SITE, UNENRICHED, Survey, in_play, survey

LabelPages = Callable[[Sequence[RawPage]], Awaitable[list[Enrichment | None]]]


@dataclass(frozen=True, slots=True)
class WindowSettings:
    size: int
    fields: Fields | None  # where the page is in documents without labels
    facets: Collection[str]  # those that can be labelled on the spot


@dataclass(frozen=True, slots=True)
class Window:
    answer: Members  # the upstream's, for all that is not ours to change
    hits: Sequence[RawHit]  # those that lead the list, in the upstream's order
    others: Sequence[RawHit]  # labelled on the spot, and outside the window
    facets: dict[str, Counter[str]]
    all_counted: bool  # otherwise the counts are the window's
    passing: Clause | None  # the options' filters, with the hits that passed them on the spot
    listed: int  # how many hits the list holds
    all_judged: bool  # no match is left that might pass the filters if it had labels
    any_genre: Counter[str] | None  # if a genre is chosen, the counts without that choice
    of_intent: Sequence[RawHit] | None  # beside a window of summaries, all that may join it
    on_hosts: Counter[str]  # some counts of `genre_on_host`, none of them too high

    @property
    def total(self) -> int:
        return self.facets[GENRE].total()


class WindowReader:
    def __init__(
        self,
        searcher: UpstreamSearcher,
        search: ClientSearch,
        label: LabelPages,
        settings: WindowSettings,
    ) -> None:
        self._searcher, self._search, self._label, self._settings = (
            searcher,
            search,
            label,
            settings,
        )
        self.fields = settings.fields
        self._read_any = False

    async def read(self, *, summaries: bool) -> Window:
        """With `summaries`, the window holds nothing else wherever they are enough."""
        summarised = summaries and self._needs_only_summaries()
        seen = await survey(
            self._searcher, self._search, self._settings.size, summarised=summarised
        )
        unlabelled = seen.total - seen.labelled
        # A live index always has some new documents. While they are few, all of them are labelled.
        all_counted = not unlabelled or (
            seen.labelled > 0
            and unlabelled <= self._settings.size
            and not self._search.body.keys() & {"collapse", "search_after"}
        )
        window, others = await self._hits(seen, unlabelled, all_counted)
        new = [one for one in (*window, *others) if not one.is_labelled]
        if new and seen.labelled and not self.fields:
            self.fields = fields_of(await self._searcher.any_labelled(), None)
        await self._give_labels(new)
        await self._check_facets(seen, new)
        if new and not (seen.labelled or self._read_any):
            raise CannotRerankError("found no title or text in the hits; name them with --fields")
        filters = self._search.options.filters
        passed = _passing(new, filters)
        if seen.any_genre is not None:
            _count(_passing(new, filters.without(GENRE)), {GENRE: seen.any_genre})
        failed = set(new) - set(passed)
        window, others = ([one for one in some if one not in failed] for some in (window, others))
        listed = seen.labelled + len(passed) if self._search.passing else seen.total
        facets = seen.facets if all_counted else {facet: Counter() for facet in seen.facets}
        if unlabelled:
            _count(passed if all_counted else window, facets)
        passing = self._search.passing and any_of([self._search.passing, among(passed)])
        judged = len(new) >= unlabelled
        return Window(
            seen.answer,
            window,
            others,
            facets,
            all_counted,
            passing,
            listed,
            judged,
            seen.any_genre,
            seen.of_intent if window and window[0].summary else None,
            seen.on_hosts if all_counted else Counter(),
        )

    def _needs_only_summaries(self) -> bool:
        """A page beyond the window is asked for by the ids of the hits that it must leave out."""
        search, options = self._search, self._search.options
        is_list = search.plain and options.view != "groups" and not options.neural
        end = max(search.start + search.size, search.shown[1])
        return is_list and end <= self._settings.size and self._searcher.can_fetch_whole

    async def _hits(
        self, seen: Survey, unlabelled: int, all_counted: bool
    ) -> tuple[list[RawHit], list[RawHit]]:
        size, window = self._settings.size, seen.window
        if seen.summarised:
            enough = all_counted and all(one.summary for one in (*window, *seen.of_intent))
        else:
            enough = all_counted or not seen.sampled
        if not enough:
            window = await self._searcher.top(in_play(self._search), size)
        if not (all_counted and unlabelled):
            return window, []
        known = {one.key for one in window}
        found = await self._searcher.top(UNENRICHED, size)
        return window, [one for one in found if one.key not in known]

    async def label_shown(self, found: Sequence[RawHit]) -> None:
        """One more window's worth at most, or a `size` in the thousands would take minutes."""
        new = [one for one in found if not one.is_labelled]
        await self._give_labels(new[: self._settings.size])
        for one in new[self._settings.size :]:
            one.enrichment = _unknown("")

    async def _give_labels(self, found: Sequence[RawHit]) -> None:
        if not found:
            return
        source = [*self.fields.paths.values(), *STORED_FIELDS] if self.fields else True
        fetched = await self._searcher.documents(among(found), 2 * len(found), source)
        documents = {one.key: one for one in fetched}
        for one in found:
            one.enrichment = stored_enrichment(documents.get(one.key, one))
            self._read_any |= one.enrichment is not None
        found = [one for one in found if not one.enrichment]
        pages = [documents.get(one.key, one).document().raw_page(self.fields) for one in found]
        for one, page, enrichment in zip(found, pages, await self._label(pages), strict=True):
            self._read_any |= enrichment is not None
            one.enrichment = enrichment or _unknown(page.url)

    async def _check_facets(self, seen: Survey, new: Sequence[RawHit]) -> None:
        """A misspelt facet would otherwise look like a search that found nothing."""
        options = self._search.options
        for facet in sorted({options.group_by, *options.filters.labels} - {GENRE, TOPIC}):
            known = seen.facets[facet] or facet in self._settings.facets
            known = known or any(one.label(facet) for one in new)
            if not (known or await self._searcher.any_labelled(facet)):
                raise InputError(
                    f"No document has the facet '{facet}'. Use genre, topic, or the facet of a "
                    "model that was given to enrich."
                )


def _passing(found: Sequence[RawHit], filters: Filters) -> list[RawHit]:
    def fits(enrichment: Enrichment) -> bool:
        labels, url = enrichment.card.labels, enrichment.card.url
        return passes(filters, labels, url, enrichment.lang, enrichment.published)

    return [one for one in found if one.enrichment and fits(one.enrichment)]


def _unknown(url: str) -> Enrichment:
    return Enrichment(
        Card(page_id(url), url, {}, UNKNOWN_LABELS, Capture()), "und", None, 0, "", ""
    )


def _count(found: Sequence[RawHit], facets: dict[str, Counter[str]]) -> None:
    for one in found:
        assert one.enrichment
        beside = {"lang": one.enrichment.lang, SITE: site_of(host_of(one.enrichment.card.url))}
        for facet, counts in facets.items():
            if value := beside.get(facet) or one.label(facet):
                counts[value] += 1
