"""A raw page to a Page: decoded, parsed once, split into regions, analysed and measured."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import repeat
from typing import Any

from ..core.errors import UnusablePageError
from ..core.page import MAIN, MENUS, SIDE, TITLE, Page
from ..core.records import RawPage
from ..text.analyzer import Analyzer
from ..text.binary import binary_kind
from ..text.decoding import decode_html
from .content import Content, gather
from .extractors.html_tree import close_raw_text, has_self_closed_frame, parse_html
from .extractors.metadata import Metadata, read_metadata
from .features.dates import date_in_fields, find_published
from .features.excerpts import (
    find_breadcrumbs,
    find_pictures,
    find_questions,
    picture_urls,
    resolve,
)
from .features.keywords import find_keywords
from .features.language import detect_language
from .features.signals import page_signals
from .features.signature import signature
from .features.structure import page_features
from .features.zones import classifier_zones
from .regions.layout import Layout, lay_out, lay_out_text
from .regions.lines import measure_lines
from .regions.main_text import all_main, find_regions

# Raise it when the same input would give another Page: indexed pages then count as changed.
PAGE_VERSION = 1

_CLEARLY_UTF8 = 16  # continuation bytes; fewer may be another encoding that is valid by chance
_COUNTED = 5000  # characters of words that keywords and vocabulary ratios are drawn from


@dataclass(frozen=True, slots=True)
class _Parsed:
    raw: RawPage
    html: str | None
    html_size: int
    layout: Layout
    metadata: Metadata


def parse_page(raw: RawPage, analyzer: Analyzer) -> Page:
    """Raises UnusablePageError, with the reason, for a record that has neither text nor title."""
    return _describe([_parse(raw)], analyzer)[0]


def parse_pages(
    raws: Sequence[RawPage], analyzer: Analyzer, *, labels_only: bool = False
) -> list[Page | UnusablePageError]:
    """What `parse_page` gives or raises for each, at a tenth less cost.

    `labels_only` leaves out what no classifier reads: language, date, keywords, signature,
    images and links.
    """
    outcomes: list[_Parsed | UnusablePageError] = []
    for raw in raws:
        try:
            outcomes.append(_parse(raw))
        except UnusablePageError as unusable:
            outcomes.append(unusable.with_traceback(None))  # its frames hold the whole batch
    pages = iter(
        _describe([one for one in outcomes if isinstance(one, _Parsed)], analyzer, labels_only)
    )
    return [next(pages) if isinstance(one, _Parsed) else one for one in outcomes]


def _parse(raw: RawPage) -> _Parsed:
    html, encoded = _decoded(raw)
    parsed = _Parsed(raw, html, len(encoded), *_read_html(raw, encoded)) if encoded else None
    if parsed is None or (raw.text and not parsed.layout.lines):
        parsed = _Parsed(raw, None, 0, lay_out_text(_valid(raw.text)), Metadata())
    parsed.metadata.title = parsed.metadata.title or " ".join(_valid(raw.title).split())
    if not parsed.layout.lines and not parsed.metadata.title:
        empty = not (parsed.html or "").strip()
        raise UnusablePageError("the page is empty" if empty else "no visible text and no title")
    return parsed


def _decoded(raw: RawPage) -> tuple[str | None, bytes]:
    """The HTML as text, and in UTF-8 for the parser."""
    body = raw.html
    if not isinstance(body, bytes):
        return body, (body or "").removeprefix("\ufeff").encode(errors="replace")
    if kind := binary_kind(body):
        raise UnusablePageError(f"{kind}, not a page")
    with suppress(UnicodeDecodeError):
        html = body.decode()
        # Most pages are plainly UTF-8 already, and encoding them again is a sixth of a parse.
        if len(body) - len(html) > _CLEARLY_UTF8 and b"\0" not in body and html[0] != "\ufeff":
            return html, body
    html = decode_html(body, raw.content_type)
    return html, html.encode(errors="replace")


def _read_html(raw: RawPage, encoded: bytes) -> tuple[Layout, Metadata]:
    root = parse_html(encoded)
    layout = lay_out(root)
    is_suspect = not layout.lines or "xhtml" in raw.content_type or has_self_closed_frame(encoded)
    if is_suspect and (closed := close_raw_text(encoded)) != encoded:
        root = parse_html(closed)
        layout = lay_out(root)
    metadata = read_metadata(layout, root.attributes.get("lang") or "")
    layout.unseen.clear()  # frees the tree, whose memory the next page then takes
    return layout, metadata


def _valid(text: str) -> str:
    """Without NUL and lone surrogates, which JSON can carry and the stores cannot."""
    return text.encode(errors="replace").decode().replace("\0", "")


def _describe(batch: list[_Parsed], analyzer: Analyzer, labels_only: bool = False) -> list[Page]:
    """Each stage runs over all pages in turn, so its code and tables stay in the CPU's cache."""
    contents = _contents(batch)
    words = [_searched_words(content, analyzer) for content in contents]
    counts = list(map(_own_word_counts, words))
    breadcrumbs = list(map(find_breadcrumbs, contents))
    zones = list(map(classifier_zones, contents, breadcrumbs, repeat(analyzer)))
    pictures = list(map(find_pictures, contents))
    questions = list(map(find_questions, contents))
    features = list(map(page_features, contents, counts))
    signals = list(map(page_signals, contents, counts, pictures, questions))
    details: list[dict[str, Any]] = [{} for _ in batch]
    if not labels_only:
        details = list(map(_details, batch, contents, pictures))
        for own, content in zip(details, contents, strict=True):
            own["signature"] = signature(
                content.metadata.title, content.main_text, content.side_text
            )
        for own, content, counted, searched in zip(details, contents, counts, words, strict=True):
            own["keywords"] = find_keywords(counted, searched[TITLE], content.own_text, analyzer)
    return [
        Page(
            url=parsed.raw.url,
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
            has_html=parsed.html is not None,
            html=parsed.html,
            **details[at],
        )
        for at, (parsed, content) in enumerate(zip(batch, contents, strict=True))
    ]


def _contents(batch: list[_Parsed]) -> list[Content]:
    lines = [measure_lines(one.layout) for one in batch]
    regions = [
        find_regions(one.layout, measured, one.metadata.title) if one.html else all_main(measured)
        for one, measured in zip(batch, lines, strict=True)
    ]
    return [
        gather(_valid(one.raw.url), one.html_size, one.layout, measured, split, one.metadata)
        for one, measured, split in zip(batch, lines, regions, strict=True)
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


def _details(parsed: _Parsed, content: Content, pictures: list[tuple[str, int]]) -> dict[str, Any]:
    """Fields of the Page that no classifier reads."""
    layout, metadata = content.layout, content.metadata
    base_url = resolve(content.url, metadata.base) if metadata.base else ""
    return {
        "lang": detect_language(content.own_text, metadata.lang),
        "published": date_in_fields(parsed.raw.extra)
        or find_published(content.url, metadata, layout, content.regions),
        "images": picture_urls(content, pictures, base_url or content.url),
        "links": tuple(dict.fromkeys(filter(None, layout.hrefs))),
        "base_url": base_url,
    }
