"""The word lists in data/."""

import tomllib
from functools import cache
from pathlib import Path

DATA = Path(__file__).parent / "data"


@cache
def word_lists(name: str) -> dict[str, tuple[str, ...]]:
    """The lists of data/NAME.toml, each written there as one string of words."""
    lists = tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))
    return {key: tuple(words.split()) for key, words in lists.items()}


@cache
def lists_by_word(name: str) -> dict[str, tuple[str, ...]]:
    """Each word of data/NAME.toml with the lists that hold it."""
    holders: dict[str, tuple[str, ...]] = {}
    for key, words in word_lists(name).items():
        for word in words:
            holders[word] = (*holders.get(word, ()), key)
    return holders
