"""Where a page's links lead, and what the links of a whole site say about their targets."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from xxhash import xxh3_64_intdigest

from ..core.page import Page
from ..core.urls import loose_address, resolve
from .word_lists import listed

_NOT_A_PAGE = ("#", "javascript:", "mailto:", "tel:", "data:")
_PLAIN_HREF = re.compile(r"/?((?:\.\./)*)((?:[\w%-][\w%.-]*/?)++(?:\?[\w%&=.+-]+)?)")
_LETTERS = re.compile(r"[^\W\d_]+")
_AROUND_AN_ANCHOR = " ·•|>»›→<«‹←+-–—.…:：[]【】"
_MOST_LINKS = 1000  # read of one page
_MOST_ANCHORS = 5
_MOST_LISTS = 3
_TEMPLATE_SHARE = 0.3
_FEWEST_PAGES = 4


def text_hash(text: str) -> int:
    return xxh3_64_intdigest(text.encode(errors="replace"))


@lru_cache(maxsize=1 << 15)
def address(url: str) -> int:
    return text_hash(loose_address(url))


def link_addresses(page: Page) -> list[int]:
    """One for each of the page's links; 0 where it leads to no page."""
    base = page.base_url or page.url
    path = base.partition("?")[0]
    folder = path[: path.rfind("/") + 1] if path.count("/") > 2 else path
    root = "/".join(path.split("/", 3)[:3])
    # The shortest base that will do, since then the pages of a site share their answers.
    bases = {"?": base, "/": root}
    return [_target(bases.get(href[0], folder), href) for href in page.links]


@lru_cache(maxsize=1 << 15)
def _target(base: str, href: str) -> int:
    if href.startswith(_NOT_A_PAGE):
        return 0
    # Most links need no more than this, and `resolve` costs ten times as much.
    plain = _PLAIN_HREF.fullmatch(href) if base.startswith(("http://", "https://")) else None
    if plain:
        root, *folders = base.partition("://")[2].removesuffix("/").split("/")
        kept = folders[: max(0, len(folders) - len(plain[1]) // len("../"))]
        return address("/".join([f"http://{root}", *kept, plain[2]]))
    return address(resolve(base, href))


class LinkTable:
    """The links among some pages of a site, by the address that they lead to."""

    def __init__(self, pages: Sequence[Page], titles: Sequence[str]) -> None:
        """`titles` are those of `pages`, without the site's name."""
        self._inlinks: Counter[int] = Counter()
        texts: Counter[tuple[int, str]] = Counter()
        targets = []
        for page in pages:
            addresses, own = link_addresses(page)[:_MOST_LINKS], address(page.url)
            targets.append(set(addresses) - {0, own})
            self._inlinks.update(targets[-1])
            texts.update({pair for pair in zip(addresses, page.anchors) if pair[0] != own})  # noqa: B905
        fewest = max(_FEWEST_PAGES, _TEMPLATE_SHARE * len(pages))
        self.template = {target for target, count in self._inlinks.items() if count >= fewest}
        self._anchors: defaultdict[int, Counter[str]] = defaultdict(Counter)
        for (target, text), count in texts.items():
            if name := name_in(text):
                self._anchors[target][name] += count
        # A page with many links of its own is a list, and one with two has "next" and "previous".
        self._lists: defaultdict[int, list[str]] = defaultdict(list)
        own_links = [each - self.template for each in targets]
        for title, links in zip(titles, own_links, strict=True):
            if title and len(links) > 2 * _FEWEST_PAGES:
                for target in links:
                    self._lists[target].append(title)

    def inlinks(self, target: int) -> int:
        return self._inlinks[target]

    def anchors(self, target: int) -> tuple[str, ...]:
        return _commonest(self._anchors.get(target, Counter()), _MOST_ANCHORS)

    def lists(self, target: int) -> tuple[str, ...]:
        return _commonest(Counter(self._lists.get(target, ())), _MOST_LISTS)


def _commonest(counts: Counter[str], most: int) -> tuple[str, ...]:
    return tuple(sorted(counts, key=lambda text: (-counts[text], text))[:most])


@lru_cache(maxsize=1 << 14)
def name_in(anchor: str) -> str:
    """Nothing for a page number, an address, or a text like "Read more"."""
    letters = " ".join(_LETTERS.findall(anchor.lower()))
    if len(letters) < 2 or letters in listed("nameless_anchors") or "://" in anchor:
        return ""
    return anchor.strip(_AROUND_AN_ANCHOR)
