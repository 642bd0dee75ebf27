"""The category that a page names in a line, a link or a class name, when its address does not."""

import re
from functools import cache

from ...core.page import Page
from ...core.urls import resolve
from ..trails import Trail, address_parts
from ..word_lists import listed

_LONGEST_LINE = 200


@cache
def _pattern(template: str) -> re.Pattern[str]:
    words = "|".join(map(re.escape, sorted(listed("category"))))
    return re.compile(template.replace("WORD", f"(?:{words})"), re.IGNORECASE)


def under_category_folder(path: Trail) -> Trail:
    """The steps that follow a folder like /product-category/; none if there is no such folder."""
    is_folder = _pattern(r"(?:^|[-_])WORD$").search
    return next((path[at + 1 :] for at, step in enumerate(path) if is_folder(step)), ())


def stated_category(page: Page) -> Trail:
    """Related products name their categories too, but later, so the first is the page's own."""
    if line := _pattern(r"(?:^|\s)WORD\s*[:：]\s*(.+)").search(page.text):
        names = line[1][:_LONGEST_LINE]
        hrefs = [
            (names.index(text), -len(text), href)
            for href, text in zip(page.links, page.anchors, strict=False)
            if text and text in names
        ]
        if hrefs and min(hrefs)[0] == 0:
            path, parameters = address_parts(resolve(page.base_url or page.url, min(hrefs)[2]))
            return under_category_folder(path) or (*path, *parameters)[-1:]
    named = _pattern(r"(?:^|\s)(?:product_|post-)?WORD-(?!items?\b|list|links?\b|name\b)(\S+)")
    found = named.search(page.markup)
    return (found[1].lower(),) if found else ()
