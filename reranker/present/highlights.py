"""Finding a query's words in text as it was written, without segmenting that text."""

import re
from collections.abc import Iterator, Mapping
from copy import copy
from functools import cache, cached_property
from itertools import chain, islice
from unicodedata import normalize

import numpy as np

from ...indexer.core.selection import Selection, Term
from ...indexer.text.analyzer import Analyzer, units
from ...indexer.text.folding import (
    fold_word,
    has_unspaced,
    is_unspaced,
    simplify,
    standard_characters,
)
from ...indexer.text.stems import stemmed_language
from ...indexer.text.word_forms import Form, chunk_forms, chunk_starts
from .results import Span

MOST_TERMS = 24
MOST_PLACES = 100  # of one term in one text
APART = "\n" * 5  # no phrase is matched across so wide a gap

_BETWEEN = r"[\W_]{0,4}"
_ALPHABETS = (range(0x41, 0x700), range(0x1E00, 0x2130), range(0xFB00, 0xFF5F))
_LOOKALIKES = (range(0x2E80, 0x2FD6), range(0xF900, 0xFB00), range(0xFF66, 0xFFA0))
_SEVERAL = "\ufffe"  # in the folding table, for a character that folds to several
_VOICING = "\u3099\u309a"
_NOT_ALPHANUMERIC = bytes(byte for byte in range(256) if not bytes([byte]).isalnum())


class Marker:
    """Looks for each term's opening letters, then has the analyzer confirm what it found."""

    def __init__(self, selection: Selection, analyzer: Analyzer) -> None:
        terms = {term.words: term for term in (*selection.required, *selection.terms)}
        longest = sorted(terms, key=lambda words: -len("".join(words)))[:MOST_TERMS]
        self._terms = [_Sought(terms[words]) for words in longest]
        spellings = [each for term in self._terms for each in (term.own, *term.variants)]
        self._han = any(has_unspaced(each.wanted) for each in spellings)
        self._has_letters = any(term.letters for term in self._terms)
        self._analyzer = analyzer
        self._lang = ""
        # Characters that stand just as in the query need no confirming.
        self._analysed = {
            written: each.wanted
            for each in spellings
            if is_unspaced(written := each.wanted.replace(" ", ""))
        }

    def in_language(self, lang: str) -> "Marker":
        """One that also marks that language's forms of a word."""
        if not stemmed_language(lang):
            return self
        other = copy(self)
        other._lang = lang
        return other

    def places(self, text: str) -> list[list[Span]]:
        """Where each term stands, in any spelling."""
        if not self._terms or not text:
            return []
        folded, origins = _fold(text, self._han)
        letters = b""
        if self._has_letters:
            letters = folded.encode(errors="replace").translate(None, _NOT_ALPHANUMERIC)
        places, forms = [], None
        for term in self._terms:
            found = self._find(term.own, folded)
            # Most texts hold no other form, which their bare letters show at a glance.
            hidden = letters.count(term.letters) > len(found) if term.letters else term.has_forms
            for variant in term.all_variants if hidden else term.variants:
                if all(map(folded.__contains__, variant.openings)):
                    found += self._find(variant, folded)
            if origins is not None:
                found = [_origin(start, end, origins) for start, end in found]
            if hidden or (term.has_forms and (self._lang or (term.umlaut and not text.isascii()))):
                forms = chunk_forms(text, self._lang) if forms is None else forms
                found += islice(_in_forms(term.term, forms, text), MOST_PLACES)
            places.append(sorted(found))
        return places

    def spans(self, text: str) -> list[Span]:
        """Where any term stands, in order, with marks that touch joined."""
        spans: list[Span] = []
        for start, end in sorted(chain.from_iterable(self.places(text))):
            if spans and start <= spans[-1][1]:
                spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
            else:
                spans.append((start, end))
        return spans

    def spans_in_each(self, texts: Mapping[str, str]) -> dict[str, list[Span]]:
        """In one pass, since for short texts a pass costs more than the search."""
        spans, start, found = self.spans(APART.join(texts.values())), 0, {}
        for name, text in texts.items():
            end = start + len(text)
            found[name] = [(a - start, min(b, end) - start) for a, b in spans if start <= a < end]
            start = end + len(APART)
        return found

    def _find(self, spelling: "_Spelling", folded: str) -> list[Span]:
        spans, analysed = [], self._analysed
        for each in spelling.pattern.finditer(folded):
            if (analysed.get(written := each[0]) or self._analysis(written)) == spelling.wanted:
                spans.append(each.span())
                if len(spans) == MOST_PLACES:
                    break
        return spans

    def _analysis(self, written: str) -> str:
        analysed = " ".join(unit for _, _, unit in self._analyzer.spans(written))
        self._analysed[written] = analysed
        return analysed


class _Spelling:
    def __init__(self, words: tuple[str, ...]) -> None:
        self._words = [fold_word(word) for word in words]  # an older analysis folded less
        self.wanted = units(" ".join(self._words))
        self.openings = list(map(_opening, self._words))

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(_BETWEEN.join(map(_word_pattern, self._words)))


class _Sought:
    """A term, with what tells quickly whether a text may hold another form of it."""

    def __init__(self, term: Term) -> None:
        self.term = term
        self.own = _Spelling(term.words)
        self.has_forms = not has_unspaced(self.own.wanted)
        start = _opening(term.words[0]).replace("'", "")
        self.letters = start.encode() if start.isascii() and start.isalnum() else b""
        self.umlaut = any(pair in term.words[0] for pair in ("ae", "oe", "ue", "aa"))
        # A split word has the same letters, so it is looked for only where they show.
        self._splits = [
            words
            for words in term.variants
            if words[1:] and start.startswith(words[0][:2]) and "".join(words).isascii()
        ]
        self.variants = [_Spelling(words) for words in term.variants if words not in self._splits]
        if not self.letters:
            self.variants = self.all_variants

    @cached_property
    def all_variants(self) -> list[_Spelling]:
        return [*self.variants, *map(_Spelling, self._splits)]


def _origin(start: int, end: int, origins: np.ndarray) -> Span:
    """With the marks that were dropped after the last character."""
    return int(origins[start]), int(max(origins[end - 1] + 1, origins[end]))


def _in_forms(term: Term, forms: dict[str, tuple[Form, ...]], text: str) -> Iterator[Span]:
    first, length = term.words[0], len(term.words)
    for chunk, own in forms.items():
        inside = {
            (form.spans[at][0], form.spans[at + (length - 1 if word == first else 0)][1])
            for form in own
            for at, word in enumerate(form.words)
            if (word == first and form.words[at : at + length] == term.words) or word in term.stems
        }
        for at in chunk_starts(chunk, text) if inside else ():
            yield from ((at + start, at + end) for start, end in inside)


def _opening(word: str) -> str:
    """A stem may end otherwise than its word: studi for study, die for dying."""
    return word[: max(3, len(word) - 2)].rstrip("ie") or word[0]


def _word_pattern(word: str) -> str:
    """Each starts with a literal, and looks behind only then, so that the search can skip ahead."""
    if has_unspaced(word):
        return _BETWEEN.join(word)
    if word.isdigit():
        return rf"{word}(?<!\d{word})(?!\d)"
    if not word.isalpha():
        return re.escape(word)
    opening = _opening(word)
    letter = "[a-z]" if word.isascii() else r"[^\W\d_]"
    return rf"{opening}(?<!{letter}{opening}){letter}{{0,64}}(?:'s\b)?"


def _fold(text: str, han: bool) -> tuple[str, np.ndarray | None]:
    """The text folded and, if its length changed, where each character and its end came from."""
    if text.isascii():
        return text.lower(), None
    points = np.frombuffer(text.encode("utf-32-le", "replace"), dtype="<u4")
    table = _folding_table(han)
    forms = table.take(points, mode="clip")
    folded = forms.tobytes().decode("utf-32-le")
    uneven = [character for character in f"{_SEVERAL}{_VOICING}" if character in folded]
    if not uneven and "\0" not in folded and "\uffff" not in folded:  # the last is past the table
        return folded, None
    forms = np.where(points < len(table), forms, points)
    lengths = (forms > 0).astype(int)
    folded = forms.tobytes().decode("utf-32-le")
    if uneven:
        pieces = list(folded)
        for at in np.flatnonzero(np.isin(forms, list(map(ord, uneven)))).tolist():
            if pieces[at] == _SEVERAL:
                pieces[at] = fold_word(text[at])
            elif at and len(voiced := normalize("NFC", pieces[at - 1] + pieces[at])) == 1:
                pieces[at - 1 : at + 1] = voiced, ""
            lengths[at] = len(pieces[at])
        folded = "".join(pieces)
    return folded.replace("\0", ""), np.append(np.arange(len(text)).repeat(lengths), len(text))


@cache
def _folding_table(han: bool) -> np.ndarray:
    """Each character's folded form: 0 for an invisible one, and _SEVERAL for such as œ."""
    table = np.arange(0x10000, dtype="<u4")
    points = list(chain(*_ALPHABETS))
    folded = fold_word("\n".join(map(chr, points))).split("\n")
    table[points] = [
        ord(form or "\0") if len(form) < 2 else ord(_SEVERAL) if form.isalpha() else point
        for point, form in zip(points, folded, strict=True)
    ]
    table[0x300:0x370] = 0  # accents written apart from their letter
    if han:
        points = list(chain(*_LOOKALIKES))
        table[points] = list(map(ord, standard_characters("\n".join(map(chr, points)))[::2]))
        table[points] = _simplified(table[points])
        table[0x3400:0xA000] = _simplified(table[0x3400:0xA000])
    return table


def _simplified(points: np.ndarray) -> np.ndarray:
    return np.frombuffer(simplify(points.tobytes().decode("utf-32-le")).encode("utf-32-le"), "<u4")
