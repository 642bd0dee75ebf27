"""The layout of a page under a user's CSS selectors."""

from collections.abc import Iterable

from selectolax.lexbor import LexborNode, SelectolaxError

from ...core.content_selectors import ContentSelectors
from ...core.errors import InputError
from ..regions.layout import Layout, lay_out
from .html_tree import parse_html


def checked_selectors(given: Iterable[str]) -> tuple[str, ...]:
    """Without blank ones. Raises InputError for one that is not CSS."""
    selectors = tuple(dict.fromkeys(filter(None, map(str.strip, given))))
    for selector in selectors:
        try:
            parse_html(b"<p>").css(selector)
        except (SelectolaxError, UnicodeError):
            raise InputError(
                f"{selector!r:.100} is not a CSS selector. "
                "Write one such as 'article', '#content' or 'div.post > p'."
            ) from None
    return selectors


def drop_ignored(root: LexborNode, selectors: ContentSelectors) -> None:
    for node in _matches(root, selectors.ignore):
        if node.mem_id != root.mem_id:
            node.decompose(recursive=False)


def lay_out_taken(root: LexborNode, selectors: ContentSelectors) -> Layout | None:
    """None if no text matches. What matches is read even where it is hidden."""
    taken = _matches(root, selectors.take)
    opened: set[int] = set()
    for node in taken:
        while node is not None and node.mem_id not in opened:
            opened.add(node.mem_id)
            node = node.parent
    layout = lay_out(root, opened, {node.mem_id for node in taken}) if taken else None
    return layout if layout and layout.taken_spans() else None


def _matches(root: LexborNode, selectors: tuple[str, ...]) -> list[LexborNode]:
    return [node for selector in selectors for node in root.css(selector)]
