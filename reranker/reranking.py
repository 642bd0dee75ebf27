"""Reranking any engine's hits. Labelled hits need no model, and no text is segmented."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any

from ..indexer.core.errors import InputError
from ..indexer.core.schemes import GENRE, TOPIC
from ..indexer.core.selection import Filters
from ..indexer.core.urls import host_of
from ..indexer.stores.protocol import Candidate
from ..indexer.text.analyzer import Analyzer
from ..indexer.text.filters import is_on_site, is_under_label
from .present.explanations import explain
from .present.results import Group, Hit, RerankedHit, Results
from .present.snippets import quick_snippet
from .query.interpretation import Interpretation, read_query
from .query.options import SearchOptions
from .rank.duplicates import signatures
from .rank.ordering import Slot
from .rank.views import Grouping, Listing, commonest_first, page_bounds
from .retrieve.given_hits import ForeignHit, read_hits
from .retrieve.given_labels import Labels, label_hits

if TYPE_CHECKING:
    from ..indexer.classify.labeller import Labeller

RANK_HALF_LIFE = 20  # without scores, the hit so far down counts as half as good as the first

_DEFAULTS = SearchOptions()
_DAY = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII).match


def rerank(
    query: str,
    hits: Any,
    options: SearchOptions = _DEFAULTS,
    *,
    analyzer: Analyzer | None = None,
    labeller: "Labeller | None" = None,
    fields: Mapping[str, str] | None = None,
) -> Results:
    """`hits` is a list of objects or a whole response. With no size, all of them come back."""
    analyzer = analyzer or _plain_analyzer()
    reading = read_query(query, analyzer, options)
    read = read_hits(hits, fields)
    labels = label_hits(read, options, analyzer, labeller)
    candidates = _candidates(read, labels, options)
    options = replace(options, size=options.size or max(len(candidates), 1))
    facets = _facets([labels[int(one.id)] for one in candidates])
    results = Results(
        query=query.encode(errors="replace").decode(),
        total=len(candidates),
        intent=reading.intent,
        facets=facets,
        view=options.view,
        group_by=options.group_by,
        page=options.page,
        size=options.page_size,
    )
    show = _Presenter(read, labels, reading, options)
    start, end = page_bounds(options)
    if options.view != "groups":
        listing = Listing(options, reading.policy(options), sound=0)
        listing.add(candidates)
        return replace(
            results, hits=show(listing.placed[start:end]), more=len(listing.placed) > end
        )
    grouping = Grouping(options, reading.policy(options))
    grouping.add(candidates)
    counts = Counter(one.group for one in candidates)
    groups = [
        Group(value, counts[value], show(placed[start:end]), more=len(placed) > end)
        for value in grouping.order(counts)
        if len(placed := grouping.placed[value]) > start
    ]
    return replace(results, groups=groups, more=any(group.more for group in groups))


@cache
def _plain_analyzer() -> Analyzer:
    return Analyzer()


def _candidates(
    hits: Sequence[ForeignHit], labels: Sequence[Labels], options: SearchOptions
) -> list[Candidate]:
    """Those that pass the filters. An id is a place in `hits`, whose own ids may be missing."""
    candidates = []
    copies = signatures(
        (hit.string("title"), hit.string("text"), hit.string("snippet")) for hit in hits
    )
    scores = strengths([hit.score for hit in hits])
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
    if options.filters != _DEFAULTS.filters:
        rows = zip(candidates, hits, labels, strict=True)
        candidates = [row[0] for row in rows if _passes(*row, options.filters)]
    if options.sort == "date":
        candidates.sort(key=lambda one: one.published or "", reverse=True)
    return candidates


def strengths(given: Sequence[float | None]) -> list[float]:
    """The engine's scores, unless some are missing or not positive: then only its order tells."""
    scores = [score for score in given if score is not None and score > 0]
    if len(scores) == len(given):
        return scores
    return [RANK_HALF_LIFE / (RANK_HALF_LIFE + rank) for rank in range(len(given))]


def _passes(candidate: Candidate, hit: ForeignHit, labels: Labels, filters: Filters) -> bool:
    if filters.ranges:
        raise InputError("Features are kept in an index, so hits cannot be filtered by them.")
    day, lang = candidate.published, hit.string("lang").lower().replace("_", "-").partition("-")[0]
    return (
        all(
            facet in labels and any(is_under_label(labels[facet].value, one) for one in values)
            for facet, values in filters.labels.items()
        )
        and (not filters.sites or any(is_on_site(candidate.host, one) for one in filters.sites))
        and (not filters.langs or lang in filters.langs)
        and (not filters.since or (day is not None and day >= filters.since))
        and (not filters.until or (day is not None and day <= filters.until))
    )


def _facets(labels: Sequence[Labels]) -> dict[str, dict[str, int]]:
    facets = dict.fromkeys((GENRE, TOPIC, *sorted(set().union(*labels))))
    return commonest_first(
        {facet: Counter([own[facet].value for own in labels if facet in own]) for facet in facets}
    )


@dataclass(frozen=True, slots=True)
class _Presenter:
    hits: Sequence[ForeignHit]
    labels: Sequence[Labels]
    reading: Interpretation
    options: SearchOptions

    def __call__(self, slots: Sequence[Slot]) -> list[Hit]:
        words = self.reading.longest_words
        return [self._hit(slot, words) for slot in slots]

    def _hit(self, slot: Slot, words: Sequence[str]) -> Hit:
        one = slot.candidate
        hit = self.hits[at := int(one.id)]
        url, score = hit.string("url"), hit.score
        return RerankedHit(
            id=hit.string("id") or url or one.id,
            url=url,
            title=hit.string("title"),
            snippet=hit.snippet or quick_snippet(hit.string("text"), words),
            score=round(one.score, 4) if score is None else score,
            labels=self.labels[at],
            host=one.host,
            published=one.published,
            duplicates=slot.duplicates,
            explanation=explain(slot, self.reading, self.options),
            extra=hit.given,
        )
