"""Articles set into other pages' templates, so that a model judges a page by its own content.

Without them, a sidebar headed "Notices" makes notices of all the news reports beside it.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..core.page import MENUS, SIDE, Page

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
