"""A text's language, by Compact Language Detector 2."""

import re

import numpy as np
import pycld2

_SAMPLE = 1200
_FEW_LETTERS = 40  # so few could be of many languages
_LARGE_PART = 40  # percent of a page in two languages
_DECLARED = re.compile(r"\s*([a-z]{2})(?![a-z])")
_NEVER_IN_LATIN_LETTERS = ("zh", "cn", "ja", "ko", "ru", "uk", "bg", "el", "ar", "fa", "he", "th")
_CHINESE_PARTICLES = re.compile("[這們嗎呢吧與我是]")
_ISO_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh"}
# Where each range of code points starts, and what it holds.
_NOTHING, _LATIN, _OTHER, _KANA, _HAN, _HANGUL = range(6)
_RANGES = {
    0x0: _NOTHING, 0x41: _LATIN, 0x5B: _NOTHING, 0x61: _LATIN, 0x7B: _NOTHING, 0xC0: _LATIN,
    0x250: _NOTHING, 0x370: _OTHER, 0x1E00: _LATIN, 0x1F00: _NOTHING, 0x3041: _KANA,
    0x30FB: _NOTHING, 0x3400: _HAN, 0xA000: _NOTHING, 0xAC00: _HANGUL, 0xD7B0: _NOTHING,
}  # fmt: skip
_SCRIPT_OF = np.repeat(
    np.array(list(_RANGES.values()), np.uint8), np.diff(list(_RANGES), append=0x10000)
)
# Code, names and addresses put Latin letters in every language, and a Han character is a syllable.
_WEIGHTS = np.array([0, 1, 2, 8, 8, 6])


def detect_language(text: str, declared: str = "") -> str:
    """An ISO 639-1 code or `und`. Templates declare the wrong one, so that only settles doubts."""
    sample = _sample(text)
    code = match[1] if (match := _DECLARED.match(declared.lower())) else ""
    points = np.frombuffer(sample.encode("utf-16-le", "replace"), "<u2")
    counts = np.bincount(_SCRIPT_OF[points], minlength=len(_WEIGHTS))
    script = (counts * _WEIGHTS).argmax()
    # The detector takes a short Chinese title for Japanese, and a page with code for English.
    if script == _HAN:
        is_japanese = counts[_KANA] > counts[_HAN] / 5 or (code == "ja" and _fits_japanese(sample))
        return "ja" if is_japanese else "zh"
    if script in (_KANA, _HANGUL):
        return "ja" if script == _KANA else "ko"
    if script != _LATIN:
        return _detected(sample, code, best_effort=True) or code or "und"
    usual = code if code and code not in _NEVER_IN_LATIN_LETTERS else "en"
    found = _detected(sample, code) if len(sample) >= _FEW_LETTERS else None
    return found if found and found not in _NEVER_IN_LATIN_LETTERS else usual


def _fits_japanese(sample: str) -> bool:
    """Japanese has neither the simplified characters nor the particles of Chinese."""
    han = "".join(re.findall("[\u3400-\u9fff]", sample))
    foreign = han.encode("cp932", "replace").count(b"?") + len(_CHINESE_PARTICLES.findall(han))
    return foreign <= len(han) // 50


def _sample(text: str) -> str:
    if len(text) <= _SAMPLE:
        return text
    third = _SAMPLE // 3
    return " ".join(text[at : at + third] for at in (0, len(text) // 3, 2 * len(text) // 3))


def _detected(sample: str, declared: str, *, best_effort: bool = False) -> str | None:
    sample = sample.replace("\n", " ")
    if not sample.isprintable():  # the detector refuses control characters
        sample = "".join(filter(str.isprintable, sample))
    _, _, found = pycld2.detect(sample, isPlainText=True, bestEffort=best_effort)
    shares = [(_ISO_CODES.get(code) or code, percent) for _, code, percent, _ in found]
    if any(code == declared and percent >= _LARGE_PART for code, percent in shares):
        return declared
    best = shares[0][0]
    return best if len(best) == 2 and best != "un" else None
