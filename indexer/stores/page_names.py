"""What a page is called and where it stands in its site, as numbers that ranking compares."""

import re
from functools import lru_cache

from xxhash import xxh32_intdigest

from ..core.document import Document
from ..core.page import ANCHORS, SHORT_TITLE, TITLE
from ..core.urls import loose_address

_STEP = re.compile(r"[/?&;]+")
# list_2.html or index3.html. Other ways to count pages, such as /page/2, add a step anyway.
_LATER_PAGE = re.compile(r"(?:[_-]|index|list|page)(?:[2-9]|[1-9]\d{1,2})(?:\.[a-z]{3,5})?$")


def own_title(document: Document) -> str:
    """The analysed title without the site's name, which only the front page keeps."""
    if document.context and url_depth(document.card.url):
        return document.words(SHORT_TITLE)
    return document.words(TITLE)


def anchor_texts(document: Document) -> list[str]:
    """Analysed, commonest first."""
    return [words for words in document.words(ANCHORS).split("\n") if words]


def name_key(words: str) -> float:
    """Equal for the same analysed words, however they are parted. 0 for none."""
    return float(xxh32_intdigest(words.replace(" ", "").encode())) if words else 0.0


@lru_cache(maxsize=1)  # several fields ask in turn
def url_depth(url: str) -> int:
    """How many steps of path and query lead to a page: 0 for a front page."""
    place = loose_address(url).lower()
    return len(_STEP.findall(place)) + bool(_LATER_PAGE.search(place))
