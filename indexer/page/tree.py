"""HTML to the tree that a browser would build."""

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from .nesting import tame


def parse_html(html: bytes) -> LexborNode:
    """The root element of a page in UTF-8."""
    # With events, each <option> makes lexbor look through all the options before it.
    root = LexborHTMLParser(tame(html), options=LexborDocumentOptions.WO_EVENTS).root
    assert root is not None  # the algorithm makes one for any input
    return root
