"""Other spellings of a query's words: joined, split, in numerals, and in other word forms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby

from ..core.selection import Term
from .analyzer import Analyzer, units
from .folding import compiled, fold_word, has_han, is_unspaced, simplify, standard_characters
from .numerals import NUMERALS, in_digits, in_numerals, myriads_in_digits
from .stems import query_stems
from .word_forms import camel_parts, umlauts_spelled
from .word_lists import listed, word_lines

_LONGEST_QUERY = 120  # characters; a longer one is a passage, which has words enough to match
_LONGEST_SPLIT = 24
_MOST_JOINED = 5
_SHORTEST_REGIONAL = 4
_NO_SYLLABLE = "[b-df-hj-np-tv-xz]+"
_ELIDED = r"(?i)(?:[cdjlmnst]|qu|un|(?:d[ae]|ne|su|a)ll)['’]"


@dataclass(frozen=True, slots=True)
class _Unit:
    """A word of a spaced script, or a character of another."""

    word: str  # analysed
    typed: str
    start: int

    @property
    def is_letters(self) -> bool:
        return not self.word.isdigit() and not is_unspaced(self.word)


@dataclass(frozen=True, slots=True)
class _Respelling:
    """Text to stand in place of the query's units from `start` up to `end`."""

    start: int
    end: int
    text: str
    is_number: bool = False  # too common alone, so it is looked for with the character beside it


def with_variants(
    terms: Sequence[Term], text: str, analyzer: Analyzer, *, split: bool = True
) -> tuple[Term, ...]:
    """The terms of this text. Without `split`, no word is tried as two, which costs the most."""
    if len(text) > _LONGEST_QUERY:
        return tuple(terms)
    text = standard_characters(text)
    found = _units(text, analyzer)
    words = [unit.word for unit in found]
    respellings = [*_joins(found, text), *_numbers(found), *_other_spellings(found, text)]
    if "万" in words:
        respellings += _myriads(found, text)
    if split:
        respellings += _splits(found)
    return tuple(_varied(term, found, words, respellings, analyzer) for term in terms)


def _units(text: str, analyzer: Analyzer) -> list[_Unit]:
    found = []
    for (start, end), pieces in groupby(analyzer.spans(text), key=lambda span: span[:2]):
        words = [word for _, _, word in pieces]
        found += [_Unit(word, word if words[1:] else text[start:end], start) for word in words]
    return found


def _varied(
    term: Term,
    found: list[_Unit],
    words: list[str],
    respellings: list[_Respelling],
    analyzer: Analyzer,
) -> Term:
    own = units(" ".join(term.words)).split()
    start = next((at for at in range(len(words)) if words[at : at + len(own)] == own), None)
    if start is None:
        return term
    end, variants = start + len(own), []
    for other in respellings:
        if other.start < end and start < other.end:
            before, after = words[start : other.start], words[other.end : end]
            if other.is_number and not (before or after):
                after = list(filter(has_han, words[other.end : other.end + 1]))
                before = [] if after else list(filter(has_han, words[: other.start][-1:]))
            spelled = units(analyzer.joined(other.text)).split()
            variants.append((*before, *spelled, *after))
    stems = query_stems(found[start].typed) if len(own) == 1 and found[start].is_letters else ()
    distinct = tuple(each for each in dict.fromkeys(variants) if each and list(each) != own)
    return replace(term, variants=distinct, stems=stems)


def _joins(found: list[_Unit], text: str) -> Iterator[_Respelling]:
    """Two neighbours as one word, and more where they are short or typed without spaces."""
    stop = listed("stop_words")
    for start, first in enumerate(found):
        for end in range(start + 2, len(found) + 1):
            run, last = found[start:end], found[end - 1]
            joined = "".join(unit.typed for unit in run)
            spaced = " " in text[first.start : last.start]
            is_whole = end == len(found) or found[end].is_letters != last.is_letters
            if joined.isdigit() and joined.isascii():
                grouped = all(len(unit.word) == 3 for unit in run[1:]) and len(first.word) <= 3
                if grouped or (len(joined) > 6 and (is_whole or not found[end].word.isdigit())):
                    yield _Respelling(start, end, joined)
            elif not all(unit.is_letters for unit in run):
                break
            elif len(joined) == len(run):  # U.S.A.
                if is_whole or len(found[end].word) > 1:
                    yield _Respelling(start, end, joined)
            elif not spaced or (len(run) == 2 and first.word not in stop):
                if len(run) <= _MOST_JOINED:
                    yield _Respelling(start, end, joined)
            elif len(run) == len(found) == 3 and first.word not in stop:
                yield _Respelling(start, end, joined)


def _splits(found: list[_Unit]) -> Iterator[_Respelling]:
    """Without a vocabulary, so at each place where both halves could be words."""
    stop, no_syllable = listed("stop_words"), compiled(_NO_SYLLABLE).fullmatch
    for at, unit in enumerate(found):
        word = fold_word(unit.typed)
        if not word.isalpha() or not unit.is_letters or len(word) > _LONGEST_SPLIT:
            continue
        is_code = any(other.word.isdigit() for other in found[at + 1 : at + 2])
        for cut in range(2, len(word) - 1):
            first, second = word[:cut], word[cut:]
            if first not in stop and (is_code or not (no_syllable(first) or no_syllable(second))):
                yield _Respelling(at, at + 1, f"{first} {second}")


def _other_spellings(found: list[_Unit], text: str) -> Iterator[_Respelling]:
    for at, unit in enumerate(found):
        typed = unit.typed
        if not unit.is_letters:
            continue
        spellings = [" ".join(part[0] for part in camel_parts(typed))]
        if "'" in typed or "’" in typed:
            spellings.append(typed.replace("'", "").replace("’", ""))
        if not typed.isascii():
            spellings.append(umlauts_spelled(typed))
        elif len(typed) >= _SHORTEST_REGIONAL:
            spellings.append(_other_english(typed.lower()))
        yield from (_Respelling(at, at + 1, each) for each in spellings if each)
        elided = compiled(_ELIDED).match(text, unit.start)
        if elided and found[at + 1 :] and found[at + 1].word not in listed("stop_words"):
            yield _Respelling(at, at + 2, found[at + 1].typed)


def _other_english(word: str) -> str:
    """British for American and the reverse. A wrong guess is a word that no page has."""
    for british, american, before, after in word_lines("british_american"):
        for one, other in ((british, american), (american, british)):
            if one in word and (parts := compiled(f"({before}){one}({after})").fullmatch(word)):
                return parts[1] + other + parts[2]
    return ""


def _numbers(found: list[_Unit]) -> Iterator[_Respelling]:
    english, is_chinese = _number_words(), any(has_han(unit.word) for unit in found)
    words = [unit.word for unit in found]
    for at, word in enumerate(words):
        is_digits = word.isdigit() and word.isascii()
        if is_digits and is_chinese and any(map(has_han, words[max(at - 1, 0) : at + 2])):
            yield from (_Respelling(at, at + 1, each, True) for each in in_numerals(word))
        elif is_digits and words[at + 1 :] and (ordinal := english.get(word + words[at + 1])):
            yield _Respelling(at, at + 2, ordinal)
        elif len(words) > 1 and (other := english.get(found[at].typed.lower())):
            yield _Respelling(at, at + 1, other)
        if is_digits and len(word) > 3 and not compiled(r"(19|20)\d\d|0.*").fullmatch(word):
            yield _Respelling(at, at + 1, f"{int(word):,}")
    at = 0
    for is_numeral, run in groupby(words, key=lambda word: len(word) == 1 and word in NUMERALS):
        characters = list(run)
        if is_numeral and (digits := in_digits("".join(characters))):
            yield _Respelling(at, at + len(characters), digits, True)
        at += len(characters)


def _myriads(found: list[_Unit], text: str) -> Iterator[_Respelling]:
    pattern = compiled(rf"([0-9]{{1,4}}(?:\.[0-9]{{1,4}})?|[{NUMERALS}]+)[万萬][{NUMERALS}]*")
    for number in pattern.finditer(text):
        inside = [at for at, unit in enumerate(found) if unit.start in range(*number.span())]
        if inside and (digits := myriads_in_digits(simplify(number[0]))):
            yield _Respelling(inside[0], inside[-1] + 1, digits)


@cache
def _number_words() -> dict[str, str]:
    return {pair[side]: pair[1 - side] for pair in word_lines("number_words") for side in (0, 1)}
