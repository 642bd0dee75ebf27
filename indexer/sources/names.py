"""What a file's name says, where its content cannot."""

import os
import re

from ..text.decoding import decode_text
from .content import CRAWLERS_OWN

_LITTER = frozenset({".git", ".hg", ".svn", ".DS_Store", "__MACOSX", "Thumbs.db", "hts-cache"})
_WACZ_PAGE_LIST = re.compile(r"(?:^|/)pages/(?:pages|extraPages)\.jsonl$")


def is_litter(name: str) -> bool:
    """Left in a folder or archive by the system or a tool, and never a part of the crawl."""
    return name in _LITTER or name.startswith("._")


def reason_to_pass_over(name: str) -> str | None:
    if name.endswith(".open"):
        return "the crawler has not finished this file; give its path to read it anyway"
    if _WACZ_PAGE_LIST.search(name):  # it repeats, as bare text, pages that the WARCs hold
        return CRAWLERS_OWN
    return None


def ending(name: str) -> str:
    """A name's extension in lower case, under that of any compression."""
    bare = re.sub(r"\.(?:gz|zst|bz2|xz)$", "", name.rpartition("/")[2].lower().partition("?")[0])
    return bare.rpartition(".")[2] if "." in bare else ""


def readable_path(name: str) -> str:
    """A path as valid text, though the file system holds it in GBK or another old encoding."""
    try:
        name.encode()
    except UnicodeEncodeError:
        return "/".join(map(decode_text, os.fsencode(name).split(b"/")))
    return name
