"""A text's language, from its script and its most frequent words."""

import re
from collections import Counter

import numpy as np

from ..wordlists import lists_by_word, word_lists

_SAMPLE = 1200
# Where each script starts. A script of one main language goes by that language's code.
_SCRIPTS = {
    0x0: "", 0x41: "latin", 0x5B: "", 0x61: "latin", 0x7B: "", 0xC0: "latin", 0x250: "",
    0x370: "el", 0x400: "cyrillic", 0x530: "hy", 0x590: "he", 0x600: "ar", 0x700: "",
    0x900: "hi", 0x980: "bn", 0xA00: "", 0xB80: "ta", 0xC00: "", 0xE00: "th", 0xE80: "",
    0x10A0: "ka", 0x1100: "", 0x1E00: "latin", 0x1F00: "", 0x3041: "ja", 0x30FB: "",
    0x3400: "zh", 0xA000: "", 0xAC00: "ko", 0xD7B0: "",
}  # fmt: skip
_NAMES = sorted(set(_SCRIPTS.values()))
_STARTS = np.array(list(_SCRIPTS))
_SCRIPT_OF = np.repeat(
    np.array([_NAMES.index(name) for name in _SCRIPTS.values()], np.uint8),
    np.diff(_STARTS, append=0x10000),
)
# Code, names and addresses put Latin letters in every language, and a Han character is a syllable.
_WEIGHTS = np.array([{"": 0, "latin": 1, "zh": 8, "ja": 8, "ko": 6}.get(n, 2) for n in _NAMES])
_CYRILLIC = ("ru", "uk", "bg")
_DECLARED = re.compile(r"\s*([a-z]{2})(?![a-z])")
_PERSIAN = re.compile("[پچژگی]")


def detect_language(text: str, declared: str = "") -> str:
    """An ISO 639-1 code or `und`. Templates declare the wrong one, so that only settles doubts."""
    sample = _sample(text)
    code = match[1] if (match := _DECLARED.match(declared.lower())) else ""
    script = _script(sample)
    if script in ("latin", "cyrillic"):
        return _by_words(sample, script, code)
    if script == "ar" and len(_PERSIAN.findall(sample)) > len(sample) / 50:
        return "ur" if code == "ur" else "fa"
    return script or code or "und"


def _sample(text: str) -> str:
    if len(text) <= _SAMPLE:
        return text
    third = _SAMPLE // 3
    return " ".join(text[at : at + third] for at in (0, len(text) // 3, 2 * len(text) // 3))


def _script(sample: str) -> str:
    points = np.frombuffer(sample.encode("utf-16-le", "replace"), "<u2")
    counts = np.bincount(_SCRIPT_OF[points], minlength=len(_NAMES))
    script = _NAMES[(counts * _WEIGHTS).argmax()]
    if script == "zh" and counts[_NAMES.index("ja")] > counts[_NAMES.index("zh")] / 5:
        return "ja"
    return script


def _by_words(sample: str, script: str, declared: str) -> str:
    languages = lists_by_word("languages")
    votes: Counter[str] = Counter()
    for word in languages.keys() & sample.lower().split():
        for language in languages[word]:
            votes[language] += 1
    cyrillic = script == "cyrillic"
    usual = "ru" if cyrillic else "en"
    known = declared in word_lists("languages")
    if known and (declared in _CYRILLIC) == cyrillic:
        votes[declared] += 1
        usual = declared
    ranked = [(count, name == usual, name) for name, count in votes.items()]
    count, _, best = max(ranked, default=(0, True, usual))
    if declared and not known and declared not in (*_NAMES, "cn") and count < 6:
        return declared  # a language that has no list here
    return best if count > 1 and (best in _CYRILLIC) == cyrillic else usual
