"""Folding text so that variants of a word meet: width, case, marks and traditional script."""

import re
import unicodedata
from functools import cache
from pathlib import Path

import numpy as np

SIMPLIFIED_PAIRS = Path(__file__).parent / "data" / "simplified.txt"
_RADICAL_PAIRS = Path(__file__).parent / "data" / "radicals.txt"

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
# Scripts written without spaces: Han, kana, Thai and Lao.
UNSPACED = HAN + "\u3005\u3041-\u3096\u30a1-\u30fa\u30fc\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece"
# Soft hyphen, joiners, direction marks, variation selectors: inside a word, but no part of it.
INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufe00-\ufe0f\ufeff"
UNSPACED_RUN = f"([{UNSPACED}]+)"
# Other ways to write those scripts: radicals, voicing marks set apart, compatibility ideographs
# and half-width kana.
LOOKALIKES = "\u2e80-\u2fd5\u3099\u309a\uf900-\ufaff\uff66-\uff9f"

_GLANCE = 200
_ASCII = bytes(range(128))
_HAN = f"[{HAN}]"
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
# Marks that writers leave out at will. Those of й and ї, which make other letters, stay.
_OPTIONAL_MARKS = (
    "(?<=[a-z\u03b1-\u03c9])[\u0300-\u036f]+|(?<=[аеиоуыэюяіє])[\u0300\u0301]|(?<=е)\u0308"
    "|[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\u093c\u02bb]"
)
# Latin letters that Unicode does not take apart (œ, ø, ł), and other scripts' digits.
_SPELLED_IN_ASCII = r"[æðøþ\u0100-\u024f\u0259]|(?![0-9])\d"
# Most words outside ASCII are Cyrillic, or have only a quotation mark or a dash to show for it.
_PLAIN_WORD = re.compile("[\0-\x7fА-я‘’“”–—«»、。《》·•£€©®→]*").fullmatch
_SIGNS = str.maketrans("™℠’ʼ", "  ''")
_ARABIC_LETTERS = str.maketrans("ٱىیةک", "اييهك")


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """On first use: each class of Han characters takes milliseconds, which a search would feel."""
    return re.compile(pattern)


def has_han(text: str) -> bool:
    if text.isascii():
        return False
    return "\u4e00" <= text[0] <= "\u9fff" or compiled(_HAN).search(text) is not None


def has_unspaced(text: str, run: str = UNSPACED_RUN) -> bool:
    if text.isascii():
        return False
    if compiled(run).search(text, 0, _GLANCE):
        return True
    # A regex is slow over a long text that is ASCII but for its quotation marks.
    rest = text[_GLANCE:].encode(errors="replace").translate(None, _ASCII)
    return compiled(run).search(rest.decode()) is not None


def is_unspaced(text: str) -> bool:
    return not text.isascii() and compiled(UNSPACED_RUN).fullmatch(text) is not None


def lowered_in_place(text: str) -> str:
    """Offsets into `text` still hold. İ is the one letter that would grow."""
    return text.replace("İ", "i").lower()


def drop_invisible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def standard_characters(text: str) -> str:
    """Without invisible characters, and with LOOKALIKES as the characters that they stand for."""
    if not compiled(f"[{INVISIBLE}{LOOKALIKES}]").search(text):
        return text
    text = compiled(f"[{LOOKALIKES}]+").sub(_standard, drop_invisible(text))
    return unicodedata.normalize("NFC", text)


def _standard(lookalikes: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", lookalikes[0]).translate(radicals())


@cache
def radicals() -> dict[int, str]:
    """For `str.translate`: those that NFKC leaves, to the characters of their shape."""
    pairs = _RADICAL_PAIRS.read_text(encoding="utf-8").partition("\n")[2].split()
    return {ord(pair[0]): pair[1] for pair in pairs}


def fold_word(word: str) -> str:
    """Fold width, case, and the marks and letter forms that writers use or not, as they please."""
    if word.isascii():
        return word.lower()
    if _PLAIN_WORD(word):
        return word.lower().replace("’", "'")
    word = unicodedata.normalize("NFKD", drop_invisible(word).translate(_SIGNS)).casefold()
    if word.isascii():
        return word
    word = compiled(_SPELLED_IN_ASCII).sub(_in_ascii, word).translate(_ARABIC_LETTERS)
    return unicodedata.normalize("NFC", compiled(_OPTIONAL_MARKS).sub("", word))


def _in_ascii(letter: re.Match[str]) -> str:
    from anyascii import anyascii

    return spelled.lower() if (spelled := anyascii(letter[0])).isalnum() else letter[0]


def fold_latin(word: str) -> str:
    """The folding of analysis 1: width, case and the accents of Latin letters."""
    decomposed = unicodedata.normalize("NFKD", drop_invisible(word)).casefold()
    return unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", decomposed)).replace("’", "'")


def simplify(text: str) -> str:
    """Traditional characters to simplified, one for one.

    By character and not by phrase, so that a query folds as the page did whatever stands around
    it, and offsets into the original text still hold.
    """
    points = np.frombuffer(text.encode("utf-32-le", "replace"), dtype="<u4")
    table = _simplified_table()
    return (
        np.where(points < len(table), table.take(points, mode="clip"), points)
        .tobytes()
        .decode("utf-32-le")
    )


@cache
def _simplified_table() -> np.ndarray:
    pairs = "".join(SIMPLIFIED_PAIRS.read_text(encoding="utf-8").partition("\n")[2].split())
    points = np.frombuffer(pairs.encode("utf-32-le"), dtype="<u4")
    table = np.arange(0x10000, dtype="<u4")
    table[points[0::2]] = points[1::2]
    return table
