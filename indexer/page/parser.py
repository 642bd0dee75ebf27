"""A raw page to a Page: extracted once, split into regions, analysed and measured."""

from collections import Counter
from collections.abc import Sequence
from itertools import repeat
from operator import or_
from typing import Any, Literal

from ..core.errors import UnusablePageError
from ..core.media_types import HTML
from ..core.page import MAIN, MENUS, SIDE, TITLE, Page
from ..core.records import RawPage
from ..core.urls import resolve
from ..text.analyzer import Analyzer
from .content import Content, gather
from .directives import asks_noindex, is_alias, stand_in_reason, translations_key
from .extractors import extract
from .extractors.extraction import Extraction
from .extractors.plain_text import storable
from .features.construction import link_lines, link_texts, markup_names
from .features.dates import date_in_fields, find_published
from .features.excerpts import (
    find_breadcrumbs,
    find_pictures,
    find_questions,
    picture_urls,
)
from .features.keywords import find_keywords
from .features.language import detect_language
from .features.outline import find_outline
from .features.signals import page_signals
from .features.signature import signature
from .features.structure import page_features
from .features.zones import classifier_zones

# Raise it when the same input would give another Page: indexed pages then count as changed.
PAGE_VERSION = 2

# How much of a Page is filled: what classifiers read, also what `Document.to_json` gives, or all.
Purpose = Literal["labels", "json", "index"]

_COUNTED = 5000  # characters of words that keywords and vocabulary ratios are drawn from


def parse_page(raw: RawPage, analyzer: Analyzer) -> Page:
    """Raises UnusablePageError, with the reason, for a record that has neither text nor title."""
    return _describe([(raw, extract(raw))], analyzer)[0]


def parse_pages(
    raws: Sequence[RawPage], analyzer: Analyzer, purpose: Purpose = "index"
) -> list[Page | UnusablePageError]:
    """What `parse_page` gives or raises for each, at a tenth less cost."""
    outcomes: list[tuple[RawPage, Extraction] | UnusablePageError] = []
    for raw in raws:
        try:
            outcomes.append((raw, extract(raw)))
        except UnusablePageError as unusable:
            outcomes.append(unusable.with_traceback(None))  # its frames hold the whole batch
    pages = iter(_describe([one for one in outcomes if isinstance(one, tuple)], analyzer, purpose))
    return [next(pages) if isinstance(one, tuple) else one for one in outcomes]


def _describe(
    batch: list[tuple[RawPage, Extraction]], analyzer: Analyzer, purpose: Purpose = "index"
) -> list[Page]:
    """Each stage runs over all pages in turn, so its code and tables stay in the CPU's cache."""
    raws = [raw for raw, _ in batch]
    contents = [gather(storable(raw.url), extraction) for raw, extraction in batch]
    words = [_searched_words(content, analyzer) for content in contents]
    counts = list(map(_own_word_counts, words))
    breadcrumbs = list(map(find_breadcrumbs, contents))
    outlines = list(map(find_outline, contents, breadcrumbs))
    zones = list(map(classifier_zones, contents, breadcrumbs, outlines, repeat(analyzer)))
    pictures = list(map(find_pictures, contents))
    questions = list(map(find_questions, contents))
    features = list(map(page_features, contents, counts))
    signals = list(map(page_signals, contents, counts, pictures, questions, outlines))
    details: list[dict[str, Any]] = [{} for _ in batch]
    if purpose != "labels":
        details = list(map(_shown_details, raws, contents))
        for own, content, counted, searched in zip(details, contents, counts, words, strict=True):
            own["keywords"] = find_keywords(counted, searched[TITLE], content.own_text, analyzer)
    if purpose == "index":
        details = list(map(or_, details, map(_stored_details, contents, pictures)))
    return [
        Page(
            url=raw.url,
            title=content.metadata.title,
            text=content.lines.text,
            main_text=content.main_text,
            side_text=content.side_text,
            description=content.metadata.description,
            words=words[at] | zones[at],
            features=features[at],
            signals=signals[at],
            questions=tuple(questions[at]),
            breadcrumbs=breadcrumbs[at],
            # A body that is already text is a crawler's rendering of a web page.
            media_type=raw.media_type if isinstance(raw.html, bytes) else HTML,
            page_starts=content.metadata.page_starts,
            has_html=extraction.html is not None,
            html=extraction.html,
            **details[at],
        )
        for at, ((raw, extraction), content) in enumerate(zip(batch, contents, strict=True))
    ]


def _searched_words(content: Content, analyzer: Analyzer) -> dict[str, str]:
    return {
        TITLE: analyzer.joined(content.metadata.title),
        MAIN: analyzer.joined(content.main_text),
        SIDE: analyzer.joined(content.side_text),
        MENUS: analyzer.joined(content.menu_text),
    }


def _own_word_counts(words: dict[str, str]) -> Counter[str]:
    return Counter(f"{words[MAIN][:_COUNTED]} {words[SIDE][: _COUNTED // 4]}".split())


def _shown_details(raw: RawPage, content: Content) -> dict[str, Any]:
    """Fields of the Page that no classifier reads."""
    metadata = content.metadata
    return {
        "lang": detect_language(content.own_text, metadata.lang),
        "published": date_in_fields(raw.extra)
        or find_published(content, raw.captured)
        or metadata.created,
        "noindex": asks_noindex(f"{metadata.robots}{raw.robots}"),
    }


def _stored_details(content: Content, pictures: list[tuple[str, int]]) -> dict[str, Any]:
    """Fields of the Page that only an index has a use for."""
    layout, metadata = content.layout, content.metadata
    base_url = resolve(content.url, metadata.base) if metadata.base else ""
    anchors = link_texts(layout)
    return {
        "signature": signature(metadata.title, content.main_text, content.side_text),
        "images": picture_urls(content, pictures, base_url or content.url),
        "links": tuple(anchors),
        "anchors": tuple(anchors.values()),
        "link_lines": link_lines(content.lines),
        "markup": markup_names(layout),
        "base_url": base_url,
        "is_alias": is_alias(content, base_url),
        "translations": translations_key(content, base_url),
        "stand_in": stand_in_reason(content, base_url),
    }
