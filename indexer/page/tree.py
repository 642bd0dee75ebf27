"""HTML text to the tree that a browser would build, in time linear in its length."""

from selectolax.lexbor import LexborHTMLParser, LexborNode


def parse_html(html: bytes) -> LexborNode | None:
    """The root element of a page in UTF-8."""
    return LexborHTMLParser(html).root
