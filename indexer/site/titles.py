"""A site's name in the titles of its pages."""

import re
from collections import Counter
from collections.abc import Iterable

from .trails import unpaged_title

# A bare hyphen parts a Chinese title, but joins the halves of an English word.
_SEPARATOR = re.compile(
    r"(\s*(?:[|｜_»›]|::|--|——)+\s*|\s+[-–—·•/>]\s+|(?<=[^\0-\x7f])\s?[-–—－]\s?|[-–—－](?=[^\0-\x7f]))"
)
_NAME_SHARE = 0.3
_FEWEST_TITLES = 3
_FEWEST_ENDINGS = 5


class SiteNames:
    """The names of a site and of its parts: pieces that its different titles have in common."""

    def __init__(self, titles: Iterable[str]) -> None:
        every = Counter(titles)
        parted = [pieces[::2] for title in every if len(pieces := _SEPARATOR.split(title)) > 1]
        counts = Counter(piece for pieces in parted for piece in set(pieces))
        fewest = max(_FEWEST_TITLES, _NAME_SHARE * len(parted))
        self._names = {"", *(piece for piece, count in counts.items() if count >= fewest)}
        later = Counter(piece for pieces in parted for piece in set(pieces[1:]))
        self._endings = self._names | {
            piece
            for piece, count in later.items()
            if count >= _FEWEST_ENDINGS and unpaged_title(piece)  # "Page 2" tells pages apart
        }
        # Some sites give most of their pages no other title.
        fewest = max(_FEWEST_TITLES, _NAME_SHARE * every.total())
        self._titles = {title for title, count in every.items() if count >= fewest}
        self._first = Counter(pieces[0] for pieces in parted if pieces[0] in self._names)

    def short_title(self, title: str) -> str:
        """Empty for a title that is only the site's name."""
        if title in self._titles:
            return ""
        pieces = _SEPARATOR.split(title)
        if self._first[pieces[0]] >= _FEWEST_TITLES:
            while len(pieces) > 1 and pieces[0] in self._names:
                del pieces[:2]
        while len(pieces) > 1 and pieces[-1] in self._endings:
            del pieces[-2:]
        return "".join(pieces)


def first_piece(title: str) -> str:
    return _SEPARATOR.split(title, maxsplit=1)[0]
