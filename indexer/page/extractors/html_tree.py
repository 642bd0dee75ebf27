"""HTML to the tree that a browser would build."""

import re

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from .nesting import tame

_SELF_CLOSED = re.compile(rb"<(script|title|style|textarea|iframe)(?=[\s/])[^<>]*+(?<=/)>", re.I)
# Tag managers' snippets hold one, anywhere in a page. A fixed start keeps the search quick.
has_self_closed_frame = re.compile(rb"<iframe\s[^<>]*+(?<=/)>").search
_TITLE_TEXT = re.compile(rb"<title(?:\s[^<>]*+)?>[^<]*+", re.I)
_TITLE_END = re.compile(rb"</title[\s>]", re.I)


def parse_html(html: bytes) -> LexborNode:
    """The root element of a page in UTF-8."""
    # With events, each <option> makes lexbor look through all the options before it.
    root = LexborHTMLParser(tame(html), options=LexborDocumentOptions.WO_EVENTS).root
    assert root is not None  # the algorithm makes one for any input
    return root


def close_raw_text(html: bytes) -> bytes:
    """With end tags for XHTML's <script/> and an open <title>, which swallow all that follows."""
    html = _SELF_CLOSED.sub(rb"\g<0></\1>", html)
    return html if _TITLE_END.search(html) else _TITLE_TEXT.sub(rb"\g<0></title>", html)
