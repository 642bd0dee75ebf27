"""Finding a query's words in text as it was written, without segmenting that text."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice

import numpy as np

from ...indexer.core.selection import Selection
from ...indexer.text.analyzer import Analyzer, units
from ...indexer.text.folding import fold_word, has_unspaced, is_unspaced, simplify
from .results import Span

MOST_TERMS = 24
MOST_PLACES = 100  # of one term in one text

_BETWEEN = r"[\W_]{0,4}"
_ALPHABETS = (range(0x41, 0x530), range(0x1E00, 0x2070), range(0xFE00, 0xFF5F))


class Marker:
    """Looks for each term's opening letters, then has the analyzer confirm what it found."""

    def __init__(self, selection: Selection, analyzer: Analyzer) -> None:
        terms = dict.fromkeys(term.words for term in (*selection.required, *selection.terms))
        longest = sorted(terms, key=lambda words: -len("".join(words)))[:MOST_TERMS]
        self._terms = [(units(" ".join(words)), _pattern(words)) for words in longest]
        self._han = any(has_unspaced(wanted) for wanted, _ in self._terms)
        self._analyzer = analyzer
        # Characters that stand just as in the query need no confirming.
        self._analysed = {
            written: wanted
            for wanted, _ in self._terms
            if is_unspaced(written := wanted.replace(" ", ""))
        }

    def places(self, text: str) -> list[list[Span]]:
        """Where each term stands."""
        if not self._terms or not text:
            return []
        folded, origins = _fold(text, self._han)
        places = [list(islice(self._find(*term, folded), MOST_PLACES)) for term in self._terms]
        if origins is None:
            return places
        return [[(int(origins[a]), int(origins[b - 1]) + 1) for a, b in at] for at in places]

    def spans(self, text: str) -> list[Span]:
        """Where any term stands, in order, with marks that touch joined."""
        spans: list[Span] = []
        for start, end in sorted(chain.from_iterable(self.places(text))):
            if spans and start <= spans[-1][1]:
                spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
            else:
                spans.append((start, end))
        return spans

    def _find(self, wanted: str, pattern: re.Pattern[str], folded: str) -> Iterator[Span]:
        for found in pattern.finditer(folded):
            if (analysed := self._analysed.get(found[0])) is None:
                analysed = " ".join(unit for _, _, unit in self._analyzer.spans(found[0]))
                self._analysed[found[0]] = analysed
            if analysed == wanted:
                yield found.span()


def _pattern(words: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(_BETWEEN.join(map(_word_pattern, words)))


def _word_pattern(word: str) -> str:
    """Each starts with a literal, and looks behind only then, so that the search can skip ahead."""
    if has_unspaced(word):
        return _BETWEEN.join(word)
    if word.isdigit():
        return rf"{word}(?<!\d{word})(?!\d)"
    if not word.isalpha():
        return re.escape(word)
    # A stem may end otherwise than its word: studi for study, die for dying.
    opening = word[: max(3, len(word) - 2)].rstrip("ie") or word[0]
    letter = "[a-z]" if word.isascii() else r"[^\W\d_]"
    return rf"{opening}(?<!{letter}{opening}){letter}{{0,64}}(?:'s\b)?"


def _fold(text: str, han: bool) -> tuple[str, np.ndarray | None]:
    """The text folded, and where each character came from if invisible ones were dropped."""
    if text.isascii():
        return text.lower(), None
    points = np.frombuffer(text.encode("utf-32-le", "replace"), dtype="<u4")
    table = _folding_table(han)
    forms = table.take(points, mode="clip")
    folded = forms.tobytes().decode("utf-32-le")
    if "\0" not in folded and "\uffff" not in folded:  # none invisible, none beyond the table
        return folded, None
    forms = np.where(points < len(table), forms, points)
    origins = np.flatnonzero(forms)
    return forms[origins].tobytes().decode("utf-32-le"), origins


@cache
def _folding_table(han: bool) -> np.ndarray:
    """Each character's folded form where that is one character, and 0 for an invisible one."""
    table = np.arange(0x10000, dtype="<u4")
    if han:
        every = table[0x3400:0xA000].tobytes().decode("utf-32-le")
        table[0x3400:0xA000] = np.frombuffer(simplify(every).encode("utf-32-le"), dtype="<u4")
    points = list(chain(*_ALPHABETS))
    folded = fold_word("\n".join(map(chr, points))).split("\n")
    table[points] = [
        point if len(form) > 1 else ord(form or "\0")
        for point, form in zip(points, folded, strict=True)
    ]
    table[0x300:0x370] = 0  # accents written apart from their letter
    return table
