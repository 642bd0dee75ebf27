"""The word lists in data/."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

DATA = Path(__file__).parent / "data"


@cache
def word_lists(name: str) -> dict[str, tuple[str, ...]]:
    """The lists of data/NAME.toml, each written there as one string of words."""
    return {key: tuple(words.split()) for key, words in _read(name).items()}


@cache
def lists_by_word(name: str) -> dict[str, tuple[str, ...]]:
    """Each word of data/NAME.toml with the lists that hold it."""
    holders: dict[str, tuple[str, ...]] = {}
    for key, words in word_lists(name).items():
        for word in words:
            holders[word] = (*holders.get(word, ()), key)
    return holders


@cache
def phrase_lists(name: str) -> dict[str, list[str]]:
    """The lists of data/NAME.toml, whose entries may hold blanks."""
    return _read(name)


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))
