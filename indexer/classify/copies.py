"""A page as it arrives from another search engine: its text without markup, or only a snippet."""

from ..core.errors import UnusablePageError
from ..core.page import Page
from ..core.records import RawPage
from ..page.parsing import parse_page
from ..text.analyzer import Analyzer

SNIPPET_LENGTH = 200
_LONGEST_COPY = 20_000


def without_markup(page: Page, text: str, analyzer: Analyzer) -> Page:
    """The page's URL and title, with this text."""
    try:
        return parse_page(RawPage(page.url, title=page.title, text=text), analyzer)
    except UnusablePageError:
        return Page(page.url)


def text_versions(page: Page, number: int, analyzer: Analyzer) -> list[Page]:
    """The page's text, and a snippet. Engines differ in what they keep; `number` picks a way."""
    text = page.main_text if number % 2 and page.main_text else page.text
    copies = [without_markup(page, text[:_LONGEST_COPY], analyzer)] if page.has_html else [page]
    if len(text) > 2 * SNIPPET_LENGTH:
        start = len(text) // 3 if number % 4 == 3 else 0
        snippet = text[start : start + SNIPPET_LENGTH]
        copies.append(without_markup(page, snippet, analyzer))
    return copies
