"""What elements' tags, classes and ids say of their part in the page."""

import re
from functools import cache, lru_cache

from .wordlists import lists_by_word, word_lists

HINTS = {name: 1 << bit for bit, name in enumerate(word_lists("hints"))}
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]{2,}(?![a-z])")
_LONGEST_NAMES = 200
_CACHED = 50_000


def _mask(word: str) -> int:
    return sum(HINTS[name] for name in lists_by_word("hints").get(word, ()))


TAG_HINTS = {word[1:]: _mask(word) for word in lists_by_word("hints") if word[0] == "<"}


class _NameCache(dict[str, tuple[int, str]]):
    """An element's names to their hints and their words. Sites and frameworks repeat them."""

    def __missing__(self, names: str) -> tuple[int, str]:
        hints, words = 0, []
        for name in names[:_LONGEST_NAMES].split():
            name_hints, name_words = _read_name(name)
            hints |= name_hints
            words.append(name_words)
        if len(self) >= _CACHED:
            self.clear()
        read = hints, " ".join(words)
        if len(names) <= _LONGEST_NAMES:
            self[names] = read
        return read


NAMES = _NameCache()


@lru_cache(maxsize=_CACHED)
def _read_name(name: str) -> tuple[int, str]:
    words = " ".join(_NAME_WORD.findall(name)).lower()
    hints = 0
    for word in words.split():
        hints |= _word_hints(word)
    return hints, words


@lru_cache(maxsize=_CACHED)
def _word_hints(word: str) -> int:
    hints = _mask(word)
    for part in _parts().findall(word):
        hints |= _mask(f"{part}*")
    return hints


@cache
def _parts() -> re.Pattern[str]:
    return re.compile("|".join(word[:-1] for word in lists_by_word("hints") if word[-1] == "*"))
