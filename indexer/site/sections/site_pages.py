"""What clustering keeps of a page: a few kilobytes, so that a large site fits in memory."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, repeat
from sys import intern

import numpy as np
import Stemmer

from ...classify.papers.words import is_term
from ...core.document import Document
from ...core.page import MAIN, TITLE, Page
from ...core.schemes import GENRE
from ...text.folding import has_unspaced
from ..links import address, link_addresses, text_hash
from ..template import trail_lines
from ..trails import Trail
from .categories import stated_category

_WORDS_READ = 1000
_LONGEST_ANCHOR = 30
_LONGEST_TEMPLATE_LINE = 80


@dataclass(frozen=True, slots=True, eq=False)
class SitePage:
    """Addresses, lines and words are 64-bit hashes."""

    id: str
    url: str
    title: str
    genre: str
    keywords: tuple[str, ...]
    breadcrumbs: tuple[str, ...]
    address: int
    links: np.ndarray  # the addresses that it links to
    anchors: tuple[str, ...]  # the text of each of the links, where it is short enough for a name
    category: Trail  # that it says it is filed under
    own_step: int | None  # the step of its breadcrumbs that links to the page itself
    template: np.ndarray  # its short lines and class names; those that recur are the site's
    words: np.ndarray  # stems
    counts: np.ndarray  # of each of the words


def latest_pages(documents: Iterable[Document]) -> list[SitePage]:
    """Of the captures of one page the last is kept, in whatever order they come."""
    latest: dict[str, tuple[tuple[str, int], SitePage]] = {}
    for document in documents:
        card = document.card
        rank = (card.capture.captured or "", text_hash(f"{card.url}\n{document.page.text}"))
        if card.id not in latest or rank > latest[card.id][0]:
            latest[card.id] = rank, site_page(document)
    return [page for _, page in latest.values()]


def site_page(document: Document) -> SitePage:
    """Lines and words leave the breadcrumb trail out, so that it is a signal of its own."""
    page, genre = document.page, document.card.labels.get(GENRE)
    lines = page.text.split("\n")
    trail = trail_lines(lines, page.breadcrumbs)
    in_main_text = bool(trail) and lines[trail[0]] in page.main_text.split("\n")
    words = _words(page, without_trail=in_main_text)
    own, links = address(document.card.url), _links(page)
    named = links.get(own)
    links.pop(0, None)
    return SitePage(
        id=document.card.id,
        url=document.card.url,
        title=page.title,
        genre=genre.value if genre else "",
        keywords=page.keywords,
        breadcrumbs=page.breadcrumbs,
        address=own,
        links=np.fromiter(links, np.uint64),
        anchors=tuple(links.values()),
        category=stated_category(page),
        own_step=page.breadcrumbs.index(named) if named in page.breadcrumbs else None,
        template=_template(page, lines[: trail.start] + lines[trail.stop :]),
        words=np.fromiter(words, np.uint64),
        counts=np.fromiter(words.values(), np.uint16),
    )


def _links(page: Page) -> dict[int, str]:
    """Each address that it links to, in rising order, with the first short text that it has."""
    links: dict[int, str] = {}
    for target, text in zip(link_addresses(page), chain(page.anchors, repeat("")), strict=False):
        if not links.get(target):
            links[target] = intern(text) if len(text) <= _LONGEST_ANCHOR else ""
    return dict(sorted(links.items()))


def line_keys(line: str) -> tuple[int, int]:
    """As SitePage.template holds a line, and as it holds a second copy."""
    return text_hash(line), text_hash(f"\n{line}")


def _template(page: Page, lines: Iterable[str]) -> np.ndarray:
    """A section's own menu repeats entries of the main menu, so a second copy counts apart."""
    seen = Counter(line for line in lines if len(line) <= _LONGEST_TEMPLATE_LINE)
    keys = [key for line, times in seen.items() for key in line_keys(line)[:times]]
    keys += [text_hash(f".{name}") for name in page.words.get("names", "").split()]
    return np.unique(np.array(keys, np.uint64))


def _words(page: Page, *, without_trail: bool) -> Counter[int]:
    text = f"{page.words.get(TITLE, '')} {page.words.get(MAIN, '')}"
    written = Counter(text.split(maxsplit=_WORDS_READ)[:_WORDS_READ])
    if without_trail:
        written -= Counter(page.words.get("breadcrumbs", "").split())
    stems: Counter[int] = Counter()
    for word, times in written.items():
        if stem := _stem(word, page.lang):
            stems[stem] += times
    return stems


@lru_cache(maxsize=1 << 18)
def _stem(word: str, lang: str) -> int:
    """0 for a stop word, a number or a very short word."""
    if not is_term(word) or len(word) < (2 if has_unspaced(word) else 3):
        return 0
    stemmer = _stemmer(lang)
    return text_hash(stemmer.stemWord(word) if stemmer else word)


@cache
def _stemmer(lang: str) -> Stemmer.Stemmer | None:
    """The analyzer has stemmed English already, and no other language."""
    try:
        return None if lang == "en" else Stemmer.Stemmer(lang, 0)
    except KeyError:
        return None
