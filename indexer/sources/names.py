"""What a file's name says, where its content cannot."""

import os

from ..text.decoding import decode_text

_LITTER = frozenset({".git", ".hg", ".svn", ".DS_Store", "__MACOSX", "Thumbs.db", "hts-cache"})


def is_litter(name: str) -> bool:
    """Left in a folder or archive by the system or a tool, and never a part of the crawl."""
    return name in _LITTER or name.startswith("._")


def unfinished_reason(name: str) -> str | None:
    if name.endswith(".open"):
        return "the crawler has not finished this file; give its path to read it anyway"
    return None


def printable(name: str) -> str:
    """A path as valid text, though the file system holds it in GBK or another old encoding."""
    try:
        name.encode()
    except UnicodeEncodeError:
        return "/".join(map(decode_text, os.fsencode(name).split(b"/")))
    return name
