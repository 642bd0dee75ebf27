"""What elements' tags, classes and ids say of their part in the page."""

import re
from collections.abc import Callable, Iterable
from functools import cache, reduce
from itertools import chain
from operator import or_
from typing import AnyStr, Generic, TypeVar

from ..wordlists import lists_by_word, word_lists

HINTS = {name: 1 << bit for bit, name in enumerate(word_lists("hints"))}
_MASKS = {
    word: sum(HINTS[name] for name in names) for word, names in lists_by_word("hints").items()
}
FRAMING = ("nav", "footer", "header", "sidebar", "overlay")  # the hints of what is not content
TAG_HINTS = {word[1:]: mask for word, mask in _MASKS.items() if word[0] == "<"}

_LETTERS_ONLY = re.sub(rb"[^A-Za-z]", b" ", bytes(range(256)))
_CAMEL_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]{2,}(?![a-z])")
_LONGEST_NAMES = 200
_NAMES_READ = 6000
_CACHED = 30_000

Value = TypeVar("Value")


class _Memo(dict[AnyStr, Value], Generic[AnyStr, Value]):
    """A cache whose hits cost one look-up and no call. Sites and frameworks repeat their names."""

    def __init__(self, compute: Callable[[AnyStr], Value]) -> None:
        self._compute = compute

    def __missing__(self, key: AnyStr) -> Value:
        if len(key) > _LONGEST_NAMES:
            return self[key[:_LONGEST_NAMES]]
        if len(self) >= _CACHED:
            self.clear()
        value = self[key] = self._compute(key)
        return value


def name_words(names: Iterable[str]) -> str:
    """The distinct words of class names and ids, in lower case: postTitle gives post title."""
    runs = dict.fromkeys(_letter_runs(" ".join(names)[:_NAMES_READ]))
    return " ".join(dict.fromkeys(" ".join(map(_RUN_WORDS.__getitem__, runs)).split()))


def named_lists(names: str) -> frozenset[str]:
    """The lists of data/panel_names.toml that hold a word of these class names and ids."""
    return _NAMED_LISTS[names]


def _named_lists(names: str) -> frozenset[str]:
    return frozenset(chain.from_iterable(map(_RUN_LISTS.__getitem__, _letter_runs(names))))


def _run_lists(run: bytes) -> tuple[str, ...]:
    words = _RUN_WORDS[run]
    return tuple([name for name, pattern in _panel_patterns().items() if pattern.search(words)])


@cache
def _panel_patterns() -> dict[str, re.Pattern[str]]:
    return {
        name: re.compile("|".join(w[:-1] if w[-1] == "*" else rf"\b{w}\b" for w in words))
        for name, words in word_lists("panel_names").items()
    }


def _letter_runs(names: str) -> list[bytes]:
    return names.encode().translate(_LETTERS_ONLY).split()


def _run_words(run: bytes) -> str:
    text = run.decode()
    return text if text.islower() else " ".join(_CAMEL_WORD.findall(text)).lower()


def _run_hints(run: bytes) -> int:
    words, hints = _RUN_WORDS[run], 0
    for word in words.split():
        hints |= _MASKS.get(word, 0)
    for part in _parts().findall(words) if len(words) > 2 else ():
        hints |= _MASKS[f"{part}*"]
    return hints


def _names_hints(names: str) -> int:
    hints = reduce(or_, map(_RUN_HINTS.__getitem__, _letter_runs(names)), 0)
    # A tab's content is often named after its tab, as in id="nav-profile".
    return hints & ~HINTS["nav"] if "tab-pane" in names or "tab-content" in names else hints


@cache
def _parts() -> re.Pattern[str]:
    """Grouped by first letter, since the regex engine tries alternatives one by one."""
    endings: dict[str, list[str]] = {}
    for word in _MASKS:
        if word[-1] == "*":
            endings.setdefault(word[0], []).append(word[1:-1])
    return re.compile("|".join(f"{first}(?:{'|'.join(rest)})" for first, rest in endings.items()))


_RUN_WORDS = _Memo(_run_words)
_RUN_HINTS = _Memo(_run_hints)
_RUN_LISTS = _Memo(_run_lists)
_NAMED_LISTS = _Memo(_named_lists)
NAME_HINTS = _Memo(_names_hints)
