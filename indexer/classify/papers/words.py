"""What the papers' methods share: a page's words, stop words, reasons and parameter checks."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ...core.errors import InputError
from ...core.page import MAIN, SIDE, TITLE, Page
from ...text.analyzer import Analyzer

DATA = Path(__file__).parent / "data"
CONTENT = (TITLE, MAIN, SIDE)


def words_in(page: Page, zones: Iterable[str]) -> list[str]:
    return " ".join(page.words.get(zone, "") for zone in zones).split()


def word_counts(page: Page, zones: Iterable[str]) -> Counter[str]:
    return Counter(words_in(page, zones))


@cache
def stop_words() -> frozenset[str]:
    """As pages hold them: stemmed. Chinese ones stand as they are, and need no segmenter."""
    lines = (DATA / "stop_words.txt").read_text(encoding="utf-8").splitlines()
    words = " ".join(line for line in lines if not line.startswith("#")).split()
    stem = Analyzer().joined
    return frozenset(stem(word) if word.isascii() else word for word in words)


def is_term(word: str) -> bool:
    return word not in stop_words() and not word.isdigit()


def strongest(reasons: Iterable[tuple[str, float]]) -> list[tuple[str, float]]:
    """Those that spoke for the label, strongest first."""
    positive = ((name, float(strength)) for name, strength in reasons if strength > 0)
    return sorted(positive, key=lambda reason: (-reason[1], reason[0]))


def require_positive(parameters: Mapping[str, Any], *names: str) -> None:
    for name in names:
        if parameters[name] <= 0:
            raise InputError(
                f"The parameter {name} cannot be {parameters[name]}. Give one above 0."
            )
