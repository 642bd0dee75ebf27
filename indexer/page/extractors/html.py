"""The extractor for HTML: decoded, parsed once, and laid out in lines."""

import re
from contextlib import suppress

from ...core.errors import UnusablePageError
from ...core.records import RawPage
from ...text.binary import binary_kind
from ...text.decoding import decode_html
from ..regions.layout import lay_out
from ..regions.lines import measure_lines
from .deferred import (
    has_placeholders,
    has_shadow_roots,
    open_shadow_roots,
    place_streamed,
    template_attributes,
)
from .extraction import Extraction
from .html_metadata import read_metadata
from .html_tree import parse_html
from .plain_text import given_title
from .selected import drop_ignored, lay_out_taken
from .shells import fill_shell

_CLEARLY_UTF8 = 16  # continuation bytes; fewer may be another encoding that is valid by chance
_SELF_CLOSED = re.compile(rb"<(script|title|style|textarea|iframe)(?=[\s/])[^<>]*+(?<=/)>", re.I)
_SELF_CLOSED_FRAME = re.compile(rb"<iframe\s[^<>]*+(?<=/)>")
_CONTROL = re.compile(rb"\xc2[\x80-\x9f]")
_TITLE_TEXT = re.compile(rb"<title(?:\s[^<>]*+)?>[^<]*+", re.I)
_TITLE_END = re.compile(rb"</title[\s>]", re.I)


def extract_html(raw: RawPage) -> Extraction:
    html, encoded = _decoded(raw)
    markup = _without_controls(encoded)
    root = parse_html(markup)
    layout = lay_out(root)
    is_suspect = not layout.lines or "xhtml" in raw.content_type or _has_self_closed_frame(encoded)
    if is_suspect and (closed := _close_raw_text(markup)) != markup:
        markup = closed
        root = parse_html(markup)
        layout = lay_out(root)
    templates = template_attributes(layout)
    if has_shadow_roots(templates):
        root = parse_html(open_shadow_roots(markup))
        layout = lay_out(root)
    if has_placeholders(templates):
        place_streamed(root)
        layout = lay_out(root)
    if raw.selectors and raw.selectors.ignore:
        drop_ignored(root, raw.selectors)
        layout = lay_out(root)
    taken = lay_out_taken(root, raw.selectors) if raw.selectors else None
    lines = measure_lines(layout)
    if fuller := taken or fill_shell(root, layout, lines):
        layout, lines = fuller, measure_lines(fuller)
    metadata = read_metadata(layout, root.attributes.get("lang") or "", given_title(raw))
    # This frees the tree, whose memory the next page then takes.
    layout.unseen.clear()
    layout.undecided.clear()
    if not encoded:
        return Extraction(layout)
    return Extraction(
        layout, metadata, html, len(encoded), is_selected=taken is not None, lines=lines
    )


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


def _without_controls(html: bytes) -> bytes:
    """Windows text that a site took for Latin-1 has control characters for quotes and dashes."""
    first, last = html.find(0xC2), html.rfind(0xC2)  # many times quicker than the pattern
    has_controls = first >= 0 and _CONTROL.search(html, first, last + 2)
    return _CONTROL.sub(_as_windows, html) if has_controls else html


def _as_windows(control: re.Match[bytes]) -> bytes:
    return control[0][1:].decode("cp1252", "ignore").encode()


def _has_self_closed_frame(html: bytes) -> bool:
    """Tag managers' snippets hold one, anywhere in a page."""
    at = html.find(b"iframe")  # several times quicker than the pattern's own search
    while at >= 0 and not _SELF_CLOSED_FRAME.match(html, at - 1):
        at = html.find(b"iframe", at + 1)
    return at >= 0


def _close_raw_text(html: bytes) -> bytes:
    """With end tags for XHTML's <script/> and an open <title>, which swallow all that follows."""
    html = _SELF_CLOSED.sub(rb"\g<0></\1>", html)
    return html if _TITLE_END.search(html) else _TITLE_TEXT.sub(rb"\g<0></title>", html)
