"""Folding text so that variants of a word meet: width, case, accents and traditional script."""

import re
import unicodedata
from functools import cache
from pathlib import Path

import numpy as np

SIMPLIFIED_PAIRS = Path(__file__).parent / "data" / "simplified.txt"

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
# Scripts written without spaces: Han, kana, Thai and Lao.
UNSPACED = HAN + "\u3005\u3041-\u3096\u30a1-\u30fa\u30fc\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece"
# Soft hyphen, joiners, direction marks, variation selectors: inside a word, but no part of it.
INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufe00-\ufe0f\ufeff"
UNSPACED_RUN = f"([{UNSPACED}]+)"

_GLANCE = 200
_ASCII = bytes(range(128))
_HAN = f"[{HAN}]"
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """On first use: each class of Han characters takes milliseconds, which a search would feel."""
    return re.compile(pattern)


def has_han(text: str) -> bool:
    if text.isascii():
        return False
    return "\u4e00" <= text[0] <= "\u9fff" or compiled(_HAN).search(text) is not None


def has_unspaced(text: str) -> bool:
    if text.isascii():
        return False
    if compiled(UNSPACED_RUN).search(text, 0, _GLANCE):
        return True
    # A regex is slow over a long text that is ASCII but for its quotation marks.
    rest = text[_GLANCE:].encode(errors="replace").translate(None, _ASCII)
    return compiled(UNSPACED_RUN).search(rest.decode()) is not None


def is_unspaced(text: str) -> bool:
    return not text.isascii() and compiled(UNSPACED_RUN).fullmatch(text) is not None


def drop_invisible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def fold_word(word: str) -> str:
    """Fold width, case and the accents of Latin letters."""
    if word.isascii():
        return word.lower()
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
