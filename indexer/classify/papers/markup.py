"""Reading Page.html by CSS selector, for what Gu et al. take from the tags themselves."""

from collections import Counter
from collections.abc import Callable

from selectolax.lexbor import LexborNode, SelectolaxError

from ...core.page import Page
from ...page.extractors.html_tree import parse_html

_REMEMBERED_PAGES = 20_000


class MarkupCounts:
    """Something counted in a page's tree; nothing for a page without its HTML.

    Counts are remembered, since two levels and every fold ask about the same pages again.
    """

    def __init__(self, count: Callable[[Page, LexborNode], Counter[str]]) -> None:
        self._count = count
        self._seen: dict[tuple[str, int], Counter[str]] = {}

    def __call__(self, page: Page) -> Counter[str]:
        if not page.html:
            return Counter()
        key = page.url, hash(page.html)
        if (counts := self._seen.get(key)) is None:
            if len(self._seen) >= _REMEMBERED_PAGES:
                self._seen.clear()
            root = _tree(page.html)
            counts = self._seen[key] = self._count(page, root) if root else Counter()
        return counts


def texts(root: LexborNode, selector: str) -> list[str]:
    """Of the outermost matches alone, so that a word counts once however deeply it is wrapped."""
    outermost = f":is({selector}):not(:is({selector}) *)"
    return [element.text(separator=" ") for element in root.css(outermost)]


def is_selector(selector: str) -> bool:
    try:
        if root := _tree("<p>"):
            root.css(selector)  # alone, since :is() forgives a bad part of a list
            texts(root, selector)
    except SelectolaxError:
        return False
    return True


def _tree(html: str) -> LexborNode | None:
    root = parse_html(html.encode(errors="replace"))
    if root:
        root.strip_tags(["script", "style"])
    return root
