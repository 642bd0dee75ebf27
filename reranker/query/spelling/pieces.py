"""The parts of a query that may be respelt, and a change to one."""

from collections.abc import Iterable
from dataclasses import dataclass

from ....indexer.text.folding import HAN, UNSPACED, compiled, fold_word, has_han, simplify
from ....indexer.text.query_syntax import QUOTED, split_query

WORD = rf"[^\W\d_{UNSPACED}]+"
_PIECE = rf"[{HAN}]+|{WORD}(?:['’]{WORD})*"


@dataclass(frozen=True, slots=True)
class Piece:
    """A word of letters, or a run of Chinese characters."""

    start: int
    end: int
    folded: str

    @property
    def is_han(self) -> bool:
        return has_han(self.folded)


@dataclass(frozen=True, slots=True)
class Fix:
    start: int
    end: int
    text: str
    cost: float  # about 1 for one wrong letter
    sure: bool = False  # it stands even if no page then has the whole query
    others: tuple[str, ...] = ()  # further ways to finish a half-typed word

    def overlaps(self, other: "Fix | Piece") -> bool:
        return self.start < other.end and other.start < self.end


def pieces_of(text: str) -> list[Piece]:
    """Of the plain words. Phrases in quotes, exclusions and operators are meant as typed."""
    plain = set(split_query(text, len(text)).text.split())
    unquoted = compiled(QUOTED).sub(lambda found: " " * len(found[0]), text)
    return [
        Piece(*found.span(), simplify(found[0]) if has_han(found[0]) else fold_word(found[0]))
        for chunk in compiled(r"\S+").finditer(unquoted)
        if chunk[0] in plain
        for found in compiled(_PIECE).finditer(text, *chunk.span())
    ]


def fixed(text: str, fixes: Iterable[Fix]) -> str:
    for fix in sorted(fixes, key=lambda fix: -fix.start):
        text = text[: fix.start] + fix.text + text[fix.end :]
    return text
