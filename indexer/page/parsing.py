"""A raw page to a Page: decoded, parsed once, split into regions, analysed and measured."""

from collections import Counter
from contextlib import suppress

from ..core.errors import UnusablePageError
from ..core.page import MAIN, MENUS, SIDE, TITLE, Page
from ..core.records import RawPage
from ..text.analyzer import Analyzer
from ..text.binary import binary_kind
from ..text.decoding import decode_html
from .content import Content, gather
from .dates import date_in_fields, find_published
from .excerpts import find_breadcrumbs, find_pictures, find_questions, picture_urls, resolve
from .features import page_features
from .keywords import find_keywords
from .language import detect_language
from .layout import lay_out, lay_out_text
from .lines import measure_lines
from .metadata import Metadata, read_metadata
from .regions import all_main, find_regions
from .signals import page_signals
from .signature import signature
from .tree import close_raw_text, parse_html
from .zones import classifier_zones

# Raise it when the same input would give another Page: indexed pages then count as changed.
PAGE_VERSION = 1

_CLEARLY_UTF8 = 16  # continuation bytes; fewer may be another encoding that is valid by chance
_COUNTED = 5000  # characters of words that keywords and vocabulary ratios are drawn from


def parse_page(raw: RawPage, analyzer: Analyzer) -> Page:
    """Raises UnusablePageError, with the reason, for a record that has neither text nor title."""
    html, encoded = _decoded(raw)
    content = _from_html(raw, encoded) if encoded else None
    if content is None or (raw.text and not content.layout.lines):
        content, html = _from_text(raw), None
    if not content.layout.lines and not content.metadata.title:
        empty = not (html or "").strip()
        raise UnusablePageError("the page is empty" if empty else "no visible text and no title")
    return _describe(raw, html, content, analyzer)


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
        if len(body) - len(html) > _CLEARLY_UTF8 and "\0" not in html and html[0] != "\ufeff":
            return html, body
    html = decode_html(body, raw.content_type)
    return html, html.encode(errors="replace")


def _from_html(raw: RawPage, encoded: bytes) -> Content:
    root = parse_html(encoded)
    layout = lay_out(root)
    is_suspect = not layout.lines or "xhtml" in raw.content_type
    if is_suspect and (closed := close_raw_text(encoded)) != encoded:
        root = parse_html(closed)
        layout = lay_out(root)
    metadata = read_metadata(layout, root.attributes.get("lang") or "")
    metadata.title = metadata.title or " ".join(_valid(raw.title).split())
    lines = measure_lines(layout)
    regions = find_regions(layout, lines, metadata.title)
    return gather(_valid(raw.url), len(encoded), layout, lines, regions, metadata)


def _from_text(raw: RawPage) -> Content:
    layout = lay_out_text(_valid(raw.text))
    lines = measure_lines(layout)
    metadata = Metadata(title=" ".join(_valid(raw.title).split()))
    return gather(_valid(raw.url), 0, layout, lines, all_main(lines), metadata)


def _valid(text: str) -> str:
    """Without NUL and lone surrogates, which JSON can carry and the stores cannot."""
    return text.encode(errors="replace").decode().replace("\0", "")


def _describe(raw: RawPage, html: str | None, content: Content, analyzer: Analyzer) -> Page:
    layout, metadata = content.layout, content.metadata
    words = {
        TITLE: analyzer.joined(metadata.title),
        MAIN: analyzer.joined(content.main_text),
        SIDE: analyzer.joined(content.side_text),
        MENUS: analyzer.joined(content.menu_text),
    }
    own_text = f"{metadata.title}\n{content.main_text}\n{content.side_text}"
    counts = Counter(f"{words[MAIN][:_COUNTED]} {words[SIDE][: _COUNTED // 4]}".split())
    base_url = resolve(content.url, metadata.base) if metadata.base else ""
    pictures, questions = find_pictures(content), find_questions(content)
    breadcrumbs = find_breadcrumbs(content)
    return Page(
        url=raw.url,
        title=metadata.title,
        text=content.lines.text,
        main_text=content.main_text,
        side_text=content.side_text,
        description=metadata.description,
        lang=detect_language(own_text, metadata.lang),
        published=date_in_fields(raw.extra)
        or find_published(content.url, metadata, layout, content.regions),
        keywords=find_keywords(counts, words[TITLE], own_text, analyzer),
        words=words | classifier_zones(content, breadcrumbs, analyzer),
        features=page_features(content, counts),
        signals=page_signals(content, counts, pictures, questions),
        signature=signature(metadata.title, content.main_text, content.side_text),
        images=picture_urls(content, pictures, base_url or content.url),
        questions=tuple(questions),
        links=tuple(dict.fromkeys([href for _, href in layout.links if href])),
        base_url=base_url,
        breadcrumbs=breadcrumbs,
        has_html=html is not None,
        html=html,
    )
