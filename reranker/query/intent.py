"""Finding the cue in a query: 禽流感图片 asks for pictures of 禽流感, and 新闻学院 for no news."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from ...indexer.text.analyzer import Analyzer
from ...indexer.text.folding import has_unspaced
from .cues import FILLER, NO_GENRE, TOKEN, Cue, Cues, tokens_of

# A cue stays one when only a place, a time or the like follows: "phone price in india".
_TAIL_OPENERS = frozenset(
    ("in", "from", "for", "near", "at", "under", "this", "last", "today", "online", "free")
)
_MOST_CUES = 5


@dataclass(frozen=True, slots=True)
class Intent:
    genre: str
    cues: tuple[str, ...]  # as typed
    subject: str  # the query without them
    narrow: bool = False  # as Cue.narrow


def find_intent(text: str, cues: Cues, analyzer: Analyzer) -> Intent | None:
    """The genre that the longest cue names, with any further cues for that genre taken out."""
    genre, typed, subject, narrow = None, (), text, False
    for _ in range(_MOST_CUES):
        found = _longest_cue(_Tokens(subject, analyzer), cues)
        if not found or (genre and (found.genre not in (genre, FILLER) or not found.subject)):
            break
        subject = found.subject
        if found.genre != FILLER:
            genre, typed, narrow = found.genre, typed + found.cues, narrow or found.narrow
    return Intent(genre, typed, subject.rstrip("?？ "), narrow) if genre else None


class _Tokens:
    def __init__(self, text: str, analyzer: Analyzer) -> None:
        self.text = text
        self.folded = tokens_of(text)
        self._spans = [token.span() for token in TOKEN.finditer(text)]
        self._analyzer = analyzer

    def offset(self, at: int) -> int:
        """Where the text parts before token `at`. Marks stay with the word before: C++."""
        return 0 if at == 0 else self._spans[at][0] if at < len(self._spans) else len(self.text)

    def gap(self, at: int) -> str:
        return self.text[self._spans[at - 1][1] : self._spans[at][0]]

    def glued(self, at: int) -> bool:
        """Whether Han characters touch there."""
        inside = 0 < at < len(self.folded) and not self.gap(at)
        return inside and has_unspaced(self.folded[at - 1]) and has_unspaced(self.folded[at])

    def parts_words(self, at: int) -> bool:
        """Whether a word ends before token `at`: not inside 购买力, nor inside best-buy."""
        if at in (0, len(self.folded)):
            return True
        if not self.glued(at):
            return self.gap(at) not in ("-", "_", ".", "'", "’")
        start, end = at - 1, at + 1
        while self.glued(start):
            start -= 1
        while self.glued(end):
            end += 1
        words = self._analyzer.words("".join(self.folded[start:end]))
        return at - start in accumulate(map(len, words))

    def ends(self) -> Iterator[int]:
        """Where a cue that follows its subject may end: the query's end first."""
        yield len(self.folded)
        for at in range(len(self.folded) - 1, 1, -1):
            follower = self.folded[at]
            if " " in self.gap(at) and (
                has_unspaced(self.folded[at - 1]) or follower.isdigit() or follower in _TAIL_OPENERS
            ):
                yield at


def _longest_cue(tokens: _Tokens, cues: Cues) -> Intent | None:
    for end in tokens.ends():
        if found := max(_cues_ending(tokens, cues, end), key=lambda one: one[:2], default=None):
            _, _, start, stop, cue = found
            return None if cue.genre == NO_GENRE else _taken_apart(tokens, start, stop, end, cue)
    return None


def _cues_ending(tokens: _Tokens, cues: Cues, end: int) -> Iterator[tuple[int, int, int, int, Cue]]:
    """Each cue's length, that of its part after the subject, the subject's bounds, the cue."""
    folded = tokens.folded
    for start in range(min(cues.longest, end) + 1):
        if folded[:start] not in cues.openings:
            continue
        for stop in range(max(start, end - cues.longest), end + 1):
            cue = cues.by_place.get((folded[:start], folded[stop:end]))
            if cue and _stands_apart(tokens, cue, start, stop, end):
                yield start + end - stop, end - stop, start, stop, cue


def _stands_apart(tokens: _Tokens, cue: Cue, start: int, stop: int, end: int) -> bool:
    if cue.genre == NO_GENRE:
        return True
    if cue.spaced and (tokens.glued(start) or (stop < end and tokens.glued(stop))):
        return False
    if not tokens.parts_words(start):
        return False
    if stop == end:
        return True
    if end - stop == 1 and tokens.glued(stop):
        return stop - start > 1 and tokens.parts_words(stop)  # 黄山图, but not 地图
    # The dictionary holds 体育新闻 as one word, so a long enough subject needs no word's end.
    return (tokens.glued(stop) and stop - start > 1) or tokens.parts_words(stop)


def _taken_apart(tokens: _Tokens, start: int, stop: int, end: int, cue: Cue) -> Intent:
    text = tokens.text
    first, second, third = map(tokens.offset, (start, stop, end))
    typed = (text[:first].strip(), text[second:third].strip())
    subject = f"{text[first:second].strip()} {text[third:]}".strip()
    return Intent(cue.genre, tuple(filter(None, typed)), subject, cue.narrow)
