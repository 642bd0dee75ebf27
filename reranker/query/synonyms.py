"""Synonyms in Solr's format: `laptop, notebook` are equals, and `nyc => new york` replaces."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...indexer.core.errors import InputError
from ...indexer.core.selection import Selection, Term
from ...indexer.text.analyzer import Analyzer, units
from ...indexer.text.folding import has_han

MOST_ON_A_LINE = 50
LONGEST_PHRASE = 100  # characters

_MOST_ADDED = 200  # to one query, as a server limits its clauses
_PIECE = re.compile(r"\\(.)|([,，、;；\t])|([=＝-][>＞]|→)|\s#\s.*|(.)", re.DOTALL)
_SPECIAL = re.compile(r"[\\,，、;；→]|[=＝-](?=[>＞])|^#|(?<= )#(?= |$)")

Words = tuple[str, ...]  # analysed


class SynonymLine(NamedTuple):
    asked: tuple[str, ...]
    sought: tuple[str, ...]  # in place of any of those

    @property
    def text(self) -> str:
        sides = [self.asked] if self.asked == self.sought and self.asked[1:] else self
        return " => ".join(", ".join(_SPECIAL.sub(r"\\\g<0>", p) for p in side) for side in sides)


def read_line(line: str) -> SynonymLine:
    """A backslash makes the next character plain, and ` # ` starts a comment.

    Chinese commas and a spreadsheet's tabs and semicolons separate too, and `->` is an arrow.
    """
    sides = [[""]]
    for escaped, comma, arrow, plain in _PIECE.findall(line.replace("\t# ", " # ")):
        if arrow:
            sides.append([""])
        elif comma:
            sides[-1].append("")
        else:
            sides[-1][-1] += escaped or plain
    asked, *others = ([" ".join(one.split()) for one in side if one.strip()] for side in sides)
    if not asked or len(others) > 1 or not (others[0] if others else asked[1:]):
        raise InputError(
            f"Cannot read the synonyms '{line.strip():.80}'. Write two or more with commas, as in "
            "'laptop, notebook', or one arrow, as in 'nyc => new york'."
        )
    sought = others[0] if others else asked
    read = SynonymLine(tuple(dict.fromkeys(asked)), tuple(dict.fromkeys(sought)))
    if any(len(side) > MOST_ON_A_LINE or max(map(len, side)) > LONGEST_PHRASE for side in read):
        raise InputError(
            f"A line of synonyms may have {MOST_ON_A_LINE} phrases of {LONGEST_PHRASE} characters. "
            "Divide it, or shorten them."
        )
    return read


@dataclass(frozen=True, slots=True)
class _Run:
    """Words of a query that stand on the left of some lines."""

    words: Words
    lines: list[SynonymLine]
    head: str = ""  # with `tail`, the rest of a Chinese compound of which only a part stands there
    tail: str = ""


class Synonyms:
    """Phrases are compared by their characters, since Chinese may be cut otherwise in a query."""

    def __init__(self, lines: Iterable[str], analyzer: Analyzer) -> None:
        self._analyzer = analyzer
        self._lines: dict[str, list[SynonymLine]] = {}
        for line in map(read_line, lines):
            for key in dict.fromkeys(units(analyzer.joined(phrase)) for phrase in line.asked):
                self._lines.setdefault(key, []).append(line)
        self._longest = max((key.count(" ") + 1 for key in self._lines), default=0)

    def widen(self, selection: Selection, words: list[str]) -> tuple[Selection, tuple[str, ...]]:
        """The selection with the synonyms of the query's `words`, and the lines that gave them.

        Each word of a phrase may be replaced by the whole synonym. So a page needs all the words
        or the synonym, and the selection keeps its shape. Quoted phrases stay as they are.
        """
        terms, used, room = list(selection.terms), [], _MOST_ADDED
        for run in self._runs(words):
            phrases = (phrase for line in run.lines for phrase in line.sought)
            texts = (f"{run.head} {phrase} {run.tail}" for phrase in phrases)
            sought = list(filter(None, dict.fromkeys(map(self._words, texts))))
            others = [one for one in sought if _units(one) != _units(run.words)]
            for at, term in enumerate(terms):
                if others and room > 0 and term.weight == 1 and set(term.words) <= set(run.words):
                    kept = term if len(others) < len(sought) else Term(others[0])
                    added = [_units(one) for one in others[:room] if one != kept.words]
                    terms[at] = replace(kept, variants=(*kept.variants, *added))
                    used += run.lines
                    room -= len(others)
        return replace(selection, terms=tuple(terms)), tuple(dict.fromkeys(u.text for u in used))

    def _runs(self, words: list[str]) -> Iterator[_Run]:
        """From the left, the longest first."""
        start = 0
        while start < len(words):
            for end in range(min(len(words), start + self._longest), start, -1):
                if lines := self._lines.get(units(" ".join(words[start:end]))):
                    yield _Run(tuple(words[start:end]), lines)
                    start = end - 1
                    break
            else:
                yield from self._in_compound(words[start])
            start += 1

    def _in_compound(self, word: str) -> Iterator[_Run]:
        """The segmenter takes 电脑教室 for one word, and it should find 计算机教室 too."""
        for cut in range(2, len(word) - 1) if has_han(word) else ():
            head, tail = word[:cut], word[cut:]
            if lines := self._lines.get(units(head)):
                yield _Run((word,), lines, tail=tail)
            if lines := self._lines.get(units(tail)):
                yield _Run((word,), lines, head=head)

    def _words(self, phrase: str) -> Words:
        return tuple(self._analyzer.words(phrase))


def _units(words: Words) -> Words:
    return tuple(units(" ".join(words)).split())
