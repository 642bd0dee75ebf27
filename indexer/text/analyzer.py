"""Text to words: Chinese by jieba's segmentation, other scripts by spaces and English stems."""

import re
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import Stemmer

from .folding import (
    INVISIBLE,
    LOOKALIKES,
    UNSPACED,
    UNSPACED_RUN,
    compiled,
    drop_invisible,
    fold_latin,
    fold_word,
    has_unspaced,
    is_unspaced,
    simplify,
    standard_characters,
)

# Raise it when the same text would give other words: indexed pages then count as changed.
ANALYSIS_VERSION = 2

_LONGEST_WORD = 64
_CACHED_CHUNKS = 200_000
_GAP = "〇"  # marks where an unspaced run stood; being Han, it is never in the text between runs
MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0dff"
_LETTERS = rf"(?:[^\W\d_{UNSPACED}]|[{MARKS}])+"
# C++, C# and don't are one word each; iPhone15, C++17 and l'or are two.
_WORD = (
    r"\b[a-z](?:\+\+|#)(?!\w)|\b(?:[cg]\+\+|[cf]#)(?=\d)"
    rf"|{_LETTERS}(?:'(?:[dmst]|ll|re|ve)\b)?|\d+"
)
_WORD_1 = rf"\b[a-z](?:\+\+|#)(?!\w)|{_LETTERS}(?:'[a-z]{{1,2}}\b)?|\d+"
_UNSPACED_WORDS = f"[{UNSPACED}][{UNSPACED} ]*(?<! )"
_PIECE = (
    rf"([{UNSPACED}]+)|(?<![a-zA-Z])[a-zA-Z](?:\+\+|#)(?![a-zA-Z])\d*"
    rf"|{_LETTERS}(?:[{INVISIBLE}]+{_LETTERS})*(?:['’][a-zA-Z]{{1,2}}(?![a-zA-Z\d]))?|\d+"
)
_DICTIONARY_LINE = r"(?P<word>.+?)(?:\s+(?P<frequency>\d{1,9}))?(?:\s+[a-z]+)?"
# Lowers ASCII and blanks its punctuation in one pass, several times faster than a regex.
_ASCII_FOLD = re.sub(rb"[^a-z0-9'+#\x80-\xff]", b" ", bytes(range(256)).lower())


@dataclass(frozen=True, slots=True)
class _Rules:
    """What differs between versions of the analysis."""

    word: str
    fold: Callable[[str], str]
    unspaced: str  # finds text that must be segmented
    prepare: Callable[[str], str]  # for segmenting


# An index that is not yet migrated is searched by the rules that made its words.
_RULES = {
    1: _Rules(_WORD_1, fold_latin, UNSPACED_RUN, drop_invisible),
    2: _Rules(_WORD, fold_word, f"[{UNSPACED}{LOOKALIKES}]", standard_characters),
}


class _ChunkCache(dict[bytes, str]):
    """Most chunks of a page were seen before, so their words cost one look-up."""

    def __init__(self, rules: _Rules) -> None:
        self._rules = rules
        self._ascii_word = rules.word.replace(_LETTERS, "[a-z]+")  # quicker to compile and to run
        self._stemmer = Stemmer.Stemmer("english", 0)
        self._stemming = threading.Lock()  # a stemmer keeps state, and the server has threads

    def __missing__(self, chunk: bytes) -> str:
        text = chunk.decode()
        if chunk.isdigit():
            stems = text[:_LONGEST_WORD]
        elif chunk.isalpha():
            with self._stemming:
                stems = self._stemmer.stemWord(text[:_LONGEST_WORD])
        elif text == _GAP:
            stems = "\0"
        else:
            words = self._unstemmed(text)
            with self._stemming:
                stems = " ".join(self._stemmer.stemWords(words))
        if len(self) >= _CACHED_CHUNKS:
            self.clear()
        if len(chunk) <= _LONGEST_WORD:
            self[chunk] = stems
        return stems

    def _unstemmed(self, text: str) -> list[str]:
        folded = self._rules.fold(text)
        pattern = compiled(self._ascii_word if folded.isascii() else self._rules.word)
        return [word[:_LONGEST_WORD] for word in pattern.findall(folded)]


_shared_chunks = cache(_ChunkCache)  # a dictionary changes only how unspaced text is cut


class Analyzer:
    """The one analysis that pages, queries and models share."""

    def __init__(self, dictionary: str = "", version: int = ANALYSIS_VERSION) -> None:
        """`dictionary` is the text of a user dictionary in jieba's format."""
        self.dictionary = dictionary
        self.version = version
        self._rules = _RULES.get(version, _RULES[ANALYSIS_VERSION])
        self._chunks = _shared_chunks(self._rules)

    def __reduce__(self) -> tuple[type["Analyzer"], tuple[str, int]]:
        return Analyzer, (self.dictionary, self.version)

    @cached_property
    def fingerprint(self) -> str:
        import hashlib  # loads OpenSSL, which a search never needs

        return hashlib.sha256(f"{self.version}\n{self.dictionary}".encode()).hexdigest()[:16]

    def words(self, text: str) -> list[str]:
        """Non-overlapping words in order, without punctuation."""
        if not has_unspaced(text, self._rules.unspaced):
            return self._spaced(text).split()
        parts = compiled(UNSPACED_RUN).split(self._rules.prepare(text))
        if len(parts) == 1:
            return self._spaced(parts[0]).split()
        # Each kind goes through in one call, since a call a run costs more than the work.
        runs = simplify("\0".join(parts[1::2]))
        parts[1::2] = " ".join(self._cut(runs)).split("\0")
        parts[0::2] = self._spaced(f" {_GAP} ".join(parts[0::2])).split("\0")
        return " ".join(parts).split()

    def joined(self, text: str) -> str:
        """The words, joined by spaces, as Page.words holds them."""
        if has_unspaced(text, self._rules.unspaced):
            return " ".join(self.words(text))
        return self._spaced(text)

    def spans(self, text: str) -> Iterator[tuple[int, int, str]]:
        """Start, end and analysed form of each unit of `text` (see `units`), for highlighting."""
        for piece in compiled(_PIECE).finditer(text):
            start, end = piece.span()
            if piece[1]:
                for at, character in enumerate(simplify(piece[1]), start):
                    yield at, at + 1, character
            else:
                for word in self._spaced(piece[0]).split():
                    yield start, end, word

    def _spaced(self, text: str) -> str:
        chunks = text.encode(errors="replace").translate(_ASCII_FOLD).split()
        return " ".join(filter(None, map(self._chunks.__getitem__, chunks)))

    @cached_property
    def _cut(self) -> Callable[[str], list[str]]:
        import rjieba  # loads its dictionary, which English text never needs

        if not self.dictionary:
            return rjieba.cut

        segmenter = rjieba.Jieba()
        for word, frequency in _dictionary_entries(self.dictionary):
            for run in compiled(UNSPACED_RUN).findall(simplify(word)):
                # A low count would lose to the built-in words that the entry is meant to join.
                enough = segmenter.suggest_freq(run)
                segmenter.add_word(run, max(frequency, enough), None)
        return segmenter.cut


def _dictionary_entries(dictionary: str) -> Iterator[tuple[str, int]]:
    """jieba's format has a word a line, then an optional count and tag."""
    for line in dictionary.splitlines():
        entry = compiled(_DICTIONARY_LINE).fullmatch(line.strip())
        if entry and not entry["word"].startswith("#"):
            yield entry["word"], int(entry["frequency"] or 0)


def units(words: str) -> str:
    """Analysed words with each character of an unspaced script set apart as a word of its own.

    A phrase of units is found wherever it stands, however the text around it was segmented.
    """
    if words.isascii():
        return words
    if len(words) <= _LONGEST_WORD and is_unspaced(characters := words.replace(" ", "")):
        return " ".join(characters)  # as most queries are, which then compile no further pattern
    return compiled(_UNSPACED_WORDS).sub(_set_apart, words)


def _set_apart(stretch: re.Match[str]) -> str:
    return stretch[0].replace(" ", "").replace("", " ")[1:-1]
