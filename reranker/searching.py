"""Searching an index: from a query to a page of results."""

from collections.abc import Sequence
from dataclasses import replace

from ..indexer.core.errors import InputError, did_you_mean
from ..indexer.core.schemes import GENRE, TOPIC
from ..indexer.core.selection import Filters, Range, Selection
from ..indexer.core.urls import host_of
from ..indexer.stores.protocol import Preview, SearchRequest, Store
from ..indexer.text.analyzer import Analyzer
from ..indexer.text.queries import relaxations, within
from .present.explanations import explain
from .present.highlights import Marker
from .present.results import Group, Hit, Results
from .present.snippets import best_question, snippet
from .query.interpretation import Interpretation, read_query
from .query.options import SearchOptions
from .rank.ordering import Slot
from .rank.views import page_bounds
from .retrieve.store_candidates import POOL, CandidatePool, GroupFetcher, fetch_list

_DEFAULTS = SearchOptions()


def search(
    store: Store, analyzer: Analyzer, query: str, options: SearchOptions = _DEFAULTS
) -> Results:
    reading = read_query(query, analyzer, options)
    pool = _pool(store, reading, options)
    relaxed = None if pool.matches.total else _relaxed(store, reading.selection, options)
    if relaxed:
        reading = replace(reading, selection=relaxed)
        pool = _pool(store, reading, options)
    _check_facets(pool, options)
    _check_features(pool, options)
    results = Results(
        query=query.encode(errors="replace").decode(),
        total=pool.matches.total,
        intent=reading.intent,
        facets=pool.matches.facets,
        view=options.view,
        group_by=options.group_by,
        page=options.page,
        size=options.page_size,
        relaxed=bool(relaxed and pool.matches.total),
    )
    fill = _with_groups if options.view == "groups" else _with_hits
    return fill(results, pool, reading, options, analyzer)


def _pool(store: Store, reading: Interpretation, options: SearchOptions) -> CandidatePool:
    by_score = reading.has_words and options.sort == "relevance"
    request = SearchRequest(
        within(reading.selection, options.filters),
        size=POOL,
        sort="score" if by_score else "date",
        count=True,
        facet=options.group_by,
    )
    return CandidatePool(store, request, store.search([request])[0])


def _relaxed(store: Store, selection: Selection, options: SearchOptions) -> Selection | None:
    """The most of the words that any page has, filters aside: they only ever narrow a search."""
    steps = relaxations(selection)
    if not steps:
        return None
    if options.filters != Filters():
        steps.insert(0, selection)
    found = store.search([SearchRequest(step, size=0) for step in steps])
    best = next((step for step, matches in zip(steps, found, strict=True) if matches.total), None)
    return None if best is selection else best


def _check_facets(pool: CandidatePool, options: SearchOptions) -> None:
    """A misspelt facet would otherwise look like a search that found nothing."""
    named = {options.group_by, *options.filters.labels} - {GENRE, TOPIC}
    if not (unseen := [facet for facet in sorted(named) if not pool.matches.facets.get(facet)]):
        return
    [everything] = pool.store.search([SearchRequest(Selection(), size=0, count=True)])
    known = [f for f, counts in everything.facets.items() if counts and f not in ("site", "lang")]
    for facet in unseen:
        if everything.total and facet not in known:
            raise InputError(
                f"{pool.store.name} has no facet '{facet}'. {did_you_mean(facet, known)}"
                f"Use one of: {', '.join(known)}. To filter by a feature, write >= or <=."
            )


def _check_features(pool: CandidatePool, options: SearchOptions) -> None:
    if pool.matches.total or not options.filters.ranges:
        return
    names = [bounds.feature for bounds in options.filters.ranges]
    having = [Selection(filters=Filters(ranges=(Range(name),))) for name in names]
    everything, *found = pool.store.search(
        [SearchRequest(one, size=0) for one in (Selection(), *having)]
    )
    for name, matches in zip(names, found, strict=True):
        if everything.total and not matches.total:
            raise InputError(
                f"No page of {pool.store.name} has the feature '{name}'. "
                "'genrefacet show PAGE --json' lists the features."
            )


def _with_hits(
    results: Results,
    pool: CandidatePool,
    reading: Interpretation,
    options: SearchOptions,
    analyzer: Analyzer,
) -> Results:
    start, end = page_bounds(options)
    placed = fetch_list(pool, options, reading.policy(options))
    hits = _hits(placed[start:end], pool.store, reading, options, analyzer)
    return replace(results, hits=list(hits.values()), more=len(placed) > end)


def _with_groups(
    results: Results,
    pool: CandidatePool,
    reading: Interpretation,
    options: SearchOptions,
    analyzer: Analyzer,
) -> Results:
    start, end = page_bounds(options)
    fetcher = GroupFetcher(pool, options, reading.policy(options))
    grouping = fetcher.first_pages()
    order = grouping.order(fetcher.counts)
    fetcher.deepen(grouping)
    shown = {value: grouping.placed[value][start:end] for value in order}
    slots = [slot for members in shown.values() for slot in members]
    hits = _hits(slots, pool.store, reading, options, analyzer)
    unfetched = fetcher.unfetched()
    groups = [
        Group(
            value,
            fetcher.counts[value],
            [hits[slot.candidate.id] for slot in members if slot.candidate.id in hits],
            more=len(grouping.placed[value]) > end or value in unfetched,
        )
        for value, members in shown.items()
        if members
    ]
    return replace(results, groups=groups, more=any(group.more for group in groups))


def _hits(
    slots: Sequence[Slot],
    store: Store,
    reading: Interpretation,
    options: SearchOptions,
    analyzer: Analyzer,
) -> dict[str, Hit]:
    """Hits by id, in order, less any page that was deleted since it matched."""
    if not slots:
        return {}
    previews = store.previews([slot.candidate.id for slot in slots], menus=options.everywhere)
    marker = Marker(reading.selection, analyzer)
    return {
        preview.id: _hit(slot, preview, marker, explain(slot, reading, options))
        for slot in slots
        if (preview := previews.get(slot.candidate.id))
    }


def _hit(slot: Slot, preview: Preview, marker: Marker, explanation: tuple[str, ...]) -> Hit:
    texts = {"title": preview.title, "snippet": snippet(preview.text, marker, preview.title)}
    if question := best_question(preview.questions, marker):
        texts |= {"question": question.question, "answer": question.answer}
    return Hit(
        id=preview.id,
        url=preview.url,
        title=preview.title,
        snippet=texts["snippet"],
        score=round(slot.candidate.score, 4),
        labels=preview.labels,
        highlights={name: marker.spans(text) for name, text in texts.items()},
        host=host_of(preview.url),
        lang=preview.lang,
        published=preview.published,
        captured=preview.captured,
        images=preview.images,
        question=question,
        duplicates=slot.duplicates,
        explanation=explanation,
        extra=preview.extra,
    )
