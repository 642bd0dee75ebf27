"""Candidates from another engine's hits. Labelled hits need no model, and no text is segmented."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from ...indexer.core.errors import InputError
from ...indexer.core.schemes import GENRE, TOPIC
from ...indexer.core.selection import Filters
from ...indexer.core.urls import address_of, host_of, is_on_site
from ...indexer.stores.protocol import Candidate, Matches
from ...indexer.text.filters import is_under_label
from ..query.options import SearchOptions
from ..query.passage_choice import PageText
from ..rank.duplicates import signatures
from ..rank.views import sorted_facets
from .given_hits import ForeignHit
from .given_labels import Labels
from .retriever import Retriever, usable_scores

_DAY = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII).match


class GivenRetriever(Retriever):
    def __init__(
        self, hits: Sequence[ForeignHit], labels: Sequence[Labels], options: SearchOptions
    ) -> None:
        self._hits, self._labels = hits, labels
        self._unfiltered = _candidates(hits, labels, options)
        self.matches = self.passing(options.filters)

    def passing(self, filters: Filters) -> Matches:
        def fits(one: Candidate) -> bool:
            hit, own = self._hits[int(one.id)], self._labels[int(one.id)]
            return passes(filters, own, hit.string("url"), hit.string("lang"), one.published)

        found = self._unfiltered if filters == Filters() else list(filter(fits, self._unfiltered))
        return Matches(len(found), found, _facets([self._labels[int(one.id)] for one in found]))

    def title(self, id: str) -> str:
        return self._hits[int(id)].string("title")

    def texts(self, ids: Sequence[str]) -> Mapping[str, PageText]:
        return {id: self._hits[int(id)].page_text() for id in ids}


def _candidates(
    hits: Sequence[ForeignHit], labels: Sequence[Labels], options: SearchOptions
) -> list[Candidate]:
    """An id is a place in `hits`, whose own ids may be missing."""
    candidates = []
    copies = signatures(
        (hit.string("title"), hit.string("text"), hit.string("snippet")) for hit in hits
    )
    scores = usable_scores([hit.score for hit in hits])
    for at, (hit, own, score) in enumerate(zip(hits, labels, scores, strict=True)):
        genre, group, day = own[GENRE], own.get(options.group_by), _DAY(hit.string("published"))
        candidates.append(
            Candidate(
                str(at),
                score,
                genre.value,
                group.value if group else "",
                host_of(hit.string("url")),
                copies[at],
                day[0] if day else None,
                genre.confidence,
            )
        )
    if options.sort == "date":
        candidates.sort(key=lambda one: one.published or "", reverse=True)
    return candidates


def passes(filters: Filters, labels: Labels, url: str, lang: str, day: str | None) -> bool:
    if filters.ranges:
        raise InputError("Features are kept in an index, so hits cannot be filtered by them.")
    if filters.media_types:
        raise InputError("Media types are kept in an index, so hits cannot be filtered by them.")
    lang = lang.lower().replace("_", "-").partition("-")[0]
    return (
        all(
            facet in labels and any(is_under_label(labels[facet].value, one) for one in values)
            for facet, values in filters.labels.items()
        )
        and (not filters.sites or any(is_on_site(address_of(url), one) for one in filters.sites))
        and (not filters.langs or lang in filters.langs)
        and (not filters.since or (day is not None and day >= filters.since))
        and (not filters.until or (day is not None and day <= filters.until))
    )


def _facets(labels: Sequence[Labels]) -> dict[str, dict[str, int]]:
    facets = dict.fromkeys((GENRE, TOPIC, *sorted(set().union(*labels))))
    return sorted_facets(
        {facet: Counter([own[facet].value for own in labels if facet in own]) for facet in facets}
    )
