"""A page as it arrives from another search engine: its text without markup, or only a snippet."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...core.errors import UnusablePageError
from ...core.page import MENUS, SIDE, Page
from ...core.records import RawPage
from ...page.parser import parse_page
from ...text.analyzer import Analyzer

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


_TEMPLATE_ZONES = (MENUS, SIDE, "controls", "names")
_LEAST_PROSE = 0.5  # of the main text. What surrounds a listing or a form is part of what it is


def grafted_articles(pages: Sequence[Page], folds: Sequence[int]) -> Iterator[tuple[int, Page]]:
    """Each article's place in `pages`, and the article in the template of one picked at random.

    The two share a language, and a fold: a held-out site's template must stay unseen.
    """
    alike = defaultdict(list)
    for place, (page, fold) in enumerate(zip(pages, folds, strict=True)):
        if page.has_html and page.signals.get("main_long_share", 0) >= _LEAST_PROSE:
            alike[fold, page.lang].append(place)
    chooser = random.Random(0)
    for places in alike.values():
        for place in places:
            if (other := chooser.choice(places)) != place:
                yield place, _in_template(pages[place], pages[other])


def _in_template(page: Page, host: Page) -> Page:
    template = {zone: host.words.get(zone, "") for zone in _TEMPLATE_ZONES}
    return replace(page, words={**page.words, **template}, side_text=host.side_text)
