"""The hits for a ranking's slots, by candidate id."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ...indexer.core.urls import host_of
from ...indexer.stores.protocol import Preview, Store
from ...indexer.stores.vector_texts import vector_texts
from ...indexer.text.analyzer import Analyzer
from ..query.interpretation import Interpretation
from ..query.meaning import QueryVector, page_text
from ..query.options import SearchOptions
from ..query.passage_choice import PageText, best_passages
from ..rank.ordering import Slot
from ..rank.signals import signals_of
from ..retrieve.given_hits import ForeignHit
from ..retrieve.given_labels import Labels
from .explanations import explain
from .highlights import Marker
from .results import Hit, RerankedHit, SimilarPage
from .snippets import best_question, page_number, quick_snippet, snippet

MOST_SIMILAR = 10


def stored_hits(
    slots: Sequence[Slot],
    store: Store,
    query: Interpretation,
    options: SearchOptions,
    analyzer: Analyzer,
    vector: QueryVector | None = None,
) -> dict[str, Hit]:
    """Less any page that was deleted since it matched."""
    if not slots:
        return {}
    ids = [one.id for slot in slots for one in (slot.candidate, *slot.copies[:MOST_SIMILAR])]
    previews = store.previews(ids, menus=options.everywhere)
    if (names := options.return_fields) is not None:
        previews = {id: _with_only(names, preview) for id, preview in previews.items()}
    with_cue = replace(query.selection, required=(*query.selection.required, *query.cue_terms))
    marker = Marker(with_cue, analyzer)
    hits = {}
    for slot in slots:
        if preview := previews.get(slot.candidate.id):
            quoted = preview.text
            if signals_of(slot.candidate).by_meaning_alone:
                quoted = "".join(best_passages(page_text(preview, vector), query, 1))
            hit = _stored_hit(slot, previews, quoted, marker, explain(slot, query, options))
            read = partial(_own_text, store, preview, vector, whole=options.full_text)
            texts = asked_texts(read, query, options)
            hits[preview.id] = replace(hit, **texts) if texts else hit
    return hits


def asked_texts(
    read: Callable[[], PageText], query: Interpretation, options: SearchOptions
) -> dict[str, Any]:
    """A hit's `passages` and `full_text`, where the options ask for them."""
    if not (options.passages or options.full_text):
        return {}
    page = read()
    return {
        "passages": best_passages(page, query, options.passages) if options.passages else None,
        "full_text": page.text if options.full_text else None,
    }


def _own_text(store: Store, preview: Preview, vector: QueryVector | None, whole: bool) -> PageText:
    """A preview holds only the start of a very long text."""
    page = page_text(preview, vector)
    document = store.documents([preview.id], brief=not whole).get(preview.id)
    return replace(page, text=vector_texts(document)[1]) if document else page


def _with_only(names: Sequence[str], preview: Preview) -> Preview:
    wanted = {name.lower() for name in names}
    return replace(preview, extra={k: v for k, v in preview.extra.items() if k.lower() in wanted})


def _stored_hit(
    slot: Slot,
    previews: Mapping[str, Preview],
    quoted: str,
    marker: Marker,
    explanation: tuple[str, ...],
) -> Hit:
    preview = previews[slot.candidate.id]
    copies = filter(None, (previews.get(one.id) for one in slot.copies[:MOST_SIMILAR]))
    marker = marker.in_language(preview.lang)
    passage = snippet(quoted, marker, preview.title, preview.details)
    texts = {"title": preview.title, "snippet": passage}
    if question := best_question(preview.questions, marker):
        texts |= {"question": question.question, "answer": question.answer}
    return Hit(
        id=preview.id,
        url=preview.url,
        title=preview.title,
        snippet=texts["snippet"],
        score=round(slot.candidate.score, 4),
        labels=preview.labels,
        highlights=marker.spans_in_each(texts),
        host=host_of(preview.url),
        lang=preview.lang,
        published=preview.published,
        captured=preview.captured,
        images=preview.images,
        question=question,
        duplicates=slot.duplicates,
        similar=tuple(SimilarPage(copy.url, copy.title, copy.lang) for copy in copies),
        explanation=explanation,
        extra=preview.extra,
        media_type=preview.media_type,
        page_number=page_number(preview.text, preview.page_starts, marker, preview.title),
    )


def reranked_hits(
    slots: Sequence[Slot],
    given: Sequence[ForeignHit],
    labels: Sequence[Labels],
    query: Interpretation,
    options: SearchOptions,
) -> dict[str, Hit]:
    words, hits = query.longest_words, {}
    for slot in slots:
        one = slot.candidate
        hit = given[at := int(one.id)]
        url, score = hit.string("url"), hit.score
        hits[one.id] = RerankedHit(
            id=hit.string("id") or url or one.id,
            url=url,
            title=hit.string("title"),
            snippet=hit.snippet or quick_snippet(hit.string("text"), words),
            score=round(one.score, 4) if score is None else score,
            labels=labels[at],
            host=one.host,
            published=one.published,
            duplicates=slot.duplicates,
            explanation=explain(slot, query, options),
            extra=hit.given,
            **asked_texts(hit.page_text, query, options),
        )
    return hits
