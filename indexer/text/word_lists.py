"""The word lists in `data/`."""

from functools import cache
from pathlib import Path

from .analyzer import Analyzer


@cache
def word_lines(name: str) -> list[list[str]]:
    """The words of each line, without comments and blank lines."""
    lines = (Path(__file__).parent / "data" / f"{name}.txt").read_text("utf-8").splitlines()
    return [line.split() for line in lines if line.strip() and not line.startswith("#")]


@cache
def listed(name: str) -> frozenset[str]:
    """A word list as the analyzer would give it, without loading the segmenter."""
    words = [word for line in word_lines(name) for word in line]
    stems = Analyzer().words(" ".join(filter(str.isascii, words)))
    return frozenset([*stems, *(word for word in words if not word.isascii())])
