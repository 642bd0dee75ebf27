"""Further forms by which a page's words are found: Wi-Fi as wifi, getUserName by its parts.

They are indexed in a field of their own, so the words that phrases and classifiers read stay as
they are. `variants.py` does the like for a query.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, pairwise, repeat
from typing import NamedTuple

from .analyzer import MARKS, Analyzer
from .folding import UNSPACED, UNSPACED_RUN, compiled, has_unspaced
from .stems import page_stems, stemmed_language

_LONGEST_COMPOUND = 64
_CACHED_CHUNKS = 30_000
_SHORTEST_NUMBER = 7  # digits; 10-20 is a range, and not the number 1020
_LETTER = rf"(?:[^\W_]|[{MARKS}\u00ad])"
_JOINERS = r"[-‐‑–'’ʼ._&/·]|,(?=\d)"
_COMPOUND = rf"{_LETTER}+(?:(?:{_JOINERS}){_LETTER}+)*"
_ASCII_COMPOUND = r"[A-Za-z0-9]+(?:(?:[-'._&/]|,(?=\d))[A-Za-z0-9]+)*"
_WORD = rf"(?:[^\W\d_]|[{MARKS}\u00ad])+"
_CAMEL_PART = r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-zß-ÿ])|[A-Z]?[a-zß-ÿ]+|\d+"
_HUMP = r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}"
# From the first sign of a form to the next blank: a character outside ASCII, a capital after a
# letter, or a joiner. The leading class is what lets the search pass quickly over the rest.
_SIGN_OF_A_FORM = (
    r"[^ a-z0-9“”、。《》！（），：；？]"
    r"(?:(?<=[^\0-\x7f])|(?<=[A-Za-z][A-Z])|(?<=[^ ][-'._&/,])[^ ])[^ ]*+"
)
_DATE = r"\d{4}\D\d\d?\D\d\d?|\d\d?\D\d\d?\D\d{4}|(?:19|20)\d\d\D(?:19|20)\d\d"
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_UMLAUT_OR_JOINER = re.compile("[äöüøåʼ]", re.I)

_ANALYZER = Analyzer()


class Form(NamedTuple):
    words: tuple[str, ...]  # analysed
    spans: tuple[tuple[int, int], ...]  # of each word in the chunk that was written


def chunk_forms(text: str, lang: str) -> dict[str, tuple[Form, ...]]:
    """The chunks of the text that have forms. A chunk is what stands between spaces."""
    lang = stemmed_language(lang)
    return {chunk: forms for chunk in _chunks(text, lang) if (forms := _placed_forms(chunk, lang))}


def forms_of(text: str, lang: str) -> list[str]:
    """Each apart, so that no phrase runs from one into the next."""
    lang = stemmed_language(lang)
    return sorted(chain.from_iterable(map(_written_forms, _chunks(text, lang), repeat(lang))))


@lru_cache(maxsize=_CACHED_CHUNKS)
def _placed_forms(chunk: str, lang: str) -> tuple[Form, ...]:
    return tuple(_forms(chunk, lang))


@lru_cache(maxsize=_CACHED_CHUNKS)
def _written_forms(chunk: str, lang: str) -> tuple[str, ...]:
    """Indexing needs no places, which would take most of the cache's memory."""
    return tuple([" ".join(form.words) for form in _forms(chunk, lang)])


def _forms(chunk: str, lang: str) -> Iterator[Form]:
    if len(chunk) > 2 * _LONGEST_COMPOUND:
        return
    is_ascii = chunk.isascii()
    for compound in compiled(_ASCII_COMPOUND if is_ascii else _COMPOUND).finditer(chunk):
        if len(compound[0]) <= _LONGEST_COMPOUND and not _is_plain(compound[0]):
            yield from _compound_forms(compound)
    if lang or not is_ascii:
        for word in compiled(_WORD).finditer(chunk):
            for stem in page_stems(word[0][:_LONGEST_COMPOUND], lang):
                yield Form((stem,), (word.span(),))


def _is_plain(word: str) -> bool:
    if not word.isascii():
        return word.isalpha() and word[1:].islower() and not _UMLAUT_OR_JOINER.search(word)
    return word.isalnum() and (word[1:].islower() or word.isupper() or word.isdigit())


def _chunks(text: str, lang: str) -> set[str]:
    if has_unspaced(text):
        text = compiled(UNSPACED_RUN).sub(" ", text)
    return set((text if lang else _without_plain_words(text)).split())


def _without_plain_words(text: str) -> str:
    """They are nearly all of a text, and their only other form is a stem."""
    text = text.replace("\n", " ")
    signs = compiled(_SIGN_OF_A_FORM).finditer(text)
    return " ".join([text[text.rfind(" ", 0, sign.start()) + 1 : sign.end()] for sign in signs])


def chunk_starts(chunk: str, text: str) -> Iterator[int]:
    edge = compiled(rf"[\s{UNSPACED}]|\Z")
    at = text.find(chunk)
    while at >= 0:
        if (not at or edge.match(text, at - 1)) and edge.match(text, at + len(chunk)):
            yield at
        at = text.find(chunk, at + len(chunk))


def joined_pairs(title: str) -> list[str]:
    """Blue Heron as blueheron. A query looks for its split words in the body alone."""
    words = compiled("[A-Za-z]+|[^A-Za-z ]+").findall(title)
    pairs = [a + b for a, b in pairwise(words) if (a + b).isascii() and (a + b).isalpha()]
    return _ANALYZER.words(" ".join(pairs))


def camel_parts(word: str) -> list[re.Match[str]]:
    """Nothing, unless the word has a capital inside."""
    has_hump = not word[1:].islower() and compiled(_HUMP).search(word)
    return list(compiled(_CAMEL_PART).finditer(word)) if has_hump else []


def umlauts_spelled(word: str) -> str:
    return unicodedata.normalize("NFC", word.lower()).translate(_UMLAUTS)


def _compound_forms(compound: re.Match[str]) -> Iterator[Form]:
    written, start = compound[0], compound.start()
    spellings = _joined(written)
    if not written.isascii() and (spelled := umlauts_spelled(written)) != written.lower():
        spellings.append(spelled)
    if spellings:
        own = _ANALYZER.joined(written)
        for words in dict.fromkeys(map(_ANALYZER.joined, spellings)):
            if words and words != own:
                yield Form(tuple(words.split()), (compound.span(),) * len(words.split()))
    if parts := camel_parts(written):
        words = _ANALYZER.words(" ".join([part[0] for part in parts]))
        if len(words) == len(parts):
            spans = [(start + part.start(), start + part.end()) for part in parts]
            yield Form(tuple(words), tuple(spans))


def _joined(written: str) -> list[str]:
    parts = compiled(_JOINERS).split(written)
    if len(parts) == 1:
        return []
    whole = "".join(parts)
    if whole.isdigit():
        is_decimal = written.count(".") == 1
        is_number = len(whole) >= _SHORTEST_NUMBER or ("," in written and len(parts[-1]) == 3)
        return [whole] if is_number and not (is_decimal or re.fullmatch(_DATE, written)) else []
    if ("/" in written or "." in written) and len(whole) > 4 * len(parts):
        # A path or a host, where only what hyphens join is one word.
        return [each for piece in written.replace("/", ".").split(".") for each in _joined(piece)]
    if len(parts) == 3 and min(map(len, parts)) > 1:  # Wi-Fi-enabled
        return [whole, parts[0] + parts[1], parts[1] + parts[2]]
    return [whole]
