"""A page's most telling words by TF-IDF, spelt as the page spells them."""

import re
from collections import Counter
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ...text.analyzer import Analyzer
from ...text.folding import has_han, lowered_in_place, simplify
from ..wordlists import DATA

KEYWORDS = 8
_TITLE_WEIGHT = 3
_CANDIDATES = 50
_SEARCHED = 20_000
_RARE_SPACED = 6.0  # the IDF of a word that is too rare for data/idf.txt
_RARE_CHINESE = 9.0
_COMMON_CHINESE = 4.5  # in jieba's table, function words are below this
_COMMONER = re.compile(r"\n([^ ]*+) ([0-8](?:\.\d*)?)(?!\S)")  # rows below _RARE_CHINESE
_WORD = re.compile(r"[^\W\d_\u3000-\u9fff]+(?:\+\+|#)?")


def find_keywords(
    counts: Counter[str], title_words: str, text: str, analyzer: Analyzer
) -> tuple[str, ...]:
    """`counts` are of the analysed words of `text`, which starts with the title."""
    frequent = sorted(counts, key=counts.__getitem__, reverse=True)[:_CANDIDATES]
    candidates = {word: counts[word] for word in frequent}
    for word in dict.fromkeys(title_words.split()):
        candidates[word] = counts.get(word, 0) + _TITLE_WEIGHT
    common = _spaced_idf()
    scores = {
        word: count**0.7 * idf
        for word, count in candidates.items()
        if (idf := common[word] if word in common else _rarer_idf(word))
    }
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:KEYWORDS]
    text = text[:_SEARCHED]
    lowered = lowered_in_place(text)
    spelt = (_spelling(word, text, lowered, analyzer) for word in best)
    return tuple(dict.fromkeys(filter(None, spelt)))


def _rarer_idf(word: str) -> float:
    if len(word) < 2 or word[0].isdigit():
        return 0
    if not has_han(word):
        return _RARE_SPACED if len(word) > 2 else 0
    idf = _chinese_idf().get(word, _RARE_CHINESE)
    return min(idf, _RARE_CHINESE) - 2 if idf > _COMMON_CHINESE else 0


def _spelling(word: str, text: str, lowered: str, analyzer: Analyzer) -> str:
    if has_han(word):
        at = text.find(word)
        at = at if at >= 0 else simplify(text).find(word)
        return text[at : at + len(word)] if at >= 0 else word
    start = word[:-1] if len(word) > 3 else word  # a stem's last letter may be new: "citi"
    at = -1
    for _ in range(20):
        at = lowered.find(start, at + 1)
        if at < 0:
            break
        found = _WORD.match(text, at)
        if found and not (at and _WORD.match(text, at - 1)) and analyzer.joined(found[0]) == word:
            return found[0]
    return ""


@cache
def _spaced_idf() -> dict[str, float]:
    return _read_idf(DATA / "idf.txt")


@cache
def _chinese_idf() -> dict[str, float]:
    """Found without importing jieba, which takes longer than reading its table."""
    package = find_spec("jieba")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("No module named 'jieba'")
    return _read_idf(Path(package.origin).parent / "analyse" / "idf.txt")


def _read_idf(path: Path) -> dict[str, float]:
    """Rare words all count alike, so only the others take memory."""
    rows = _COMMONER.findall("\n" + path.read_text(encoding="utf-8"))
    return {word: float(idf) for word, idf in rows}
