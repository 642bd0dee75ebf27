"""Stems in languages other than English: Snowball's, and Korean nouns without their particles.

A page is stemmed in its own language. A query is too short to tell its language, so it is stemmed
in every language of its script.
"""

import threading
import unicodedata
from functools import cache, lru_cache

import Stemmer

from .folding import fold_word
from .word_lists import word_lines

STEM_MARK = "~"  # keeps stems apart from words, which the English stemmer has cut

_SHORTEST_STEM = 3
_stemming = threading.Lock()  # a stemmer keeps state, and the server has threads


def page_stems(word: str, lang: str) -> list[str]:
    script = _script(word)
    if script == "HANGUL":
        return _korean_nouns(word)
    languages = _languages().get(script, [])
    if lang in languages:
        return _stems(word, [lang])
    return [] if script == "LATIN" else _stems(word, languages[:1])


@lru_cache(maxsize=4096)
def query_stems(word: str) -> tuple[str, ...]:
    script = _script(word)
    if script == "HANGUL":
        return tuple(_korean_nouns(word))
    return tuple(_stems(word, _languages().get(script, [])))


@lru_cache(maxsize=256)
def stemmed_language(lang: str) -> str:
    """The language, or nothing if it has no stemmer but the English one."""
    return lang if any(lang in languages for languages in _languages().values()) else ""


def _stems(word: str, languages: list[str]) -> list[str]:
    """With and without accents: the rules need them, and visitors leave them out."""
    spellings = {unicodedata.normalize("NFC", word.lower()), fold_word(word)}
    with _stemming:
        stems = {_stemmer(lang).stemWord(each) for lang in languages for each in spellings}
    return sorted({STEM_MARK + fold_word(stem) for stem in stems if len(stem) >= _SHORTEST_STEM})


def _korean_nouns(word: str) -> list[str]:
    """Each reading, since 고양이 is a noun and 학생이 a noun with a particle."""
    word = fold_word(word)
    sure, *others = word_lines("korean_particles")
    nouns = {word.removesuffix(particle) for line in others for particle in line}
    nouns = {noun for noun in nouns if len(noun) > 1} | set(map(word.removesuffix, sure))
    if len(word) == 2 and word[1] == "이" and len(unicodedata.normalize("NFD", word[0])) == 3:
        nouns.add(word[0])  # the particle follows only a final consonant: 책이, but not 아이
    nouns |= {noun.removesuffix("들") for noun in nouns}  # the plural comes before a particle
    return sorted(STEM_MARK + noun for noun in nouns if noun)


def _script(word: str) -> str:
    return "LATIN" if word.isascii() else unicodedata.name(word[0], "").partition(" ")[0]


@cache
def _languages() -> dict[str, list[str]]:
    return {script: languages for script, *languages in word_lines("stemmers")}


@cache
def _stemmer(lang: str) -> Stemmer.Stemmer:
    return Stemmer.Stemmer(lang, 0)
