"""Further forms by which a page's words are found: Wi-Fi as wifi, getUserName by its parts.

They are indexed in a field of their own, so the words that phrases and classifiers read stay as
they are. `variants.py` does the like for a query.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import chain, pairwise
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

_ANALYZER = Analyzer()


class Form(NamedTuple):
    words: tuple[str, ...]  # analysed
    spans: tuple[tuple[int, int], ...]  # of each word in the chunk that was written


class _FormCache(dict[str, tuple[Form, ...]]):
    """A chunk is what stands between spaces. Most were seen before."""

    def __init__(self, lang: str) -> None:
        self._lang = lang

    def __missing__(self, chunk: str) -> tuple[Form, ...]:
        if len(chunk) > 2 * _LONGEST_COMPOUND:
            return ()
        if len(self) >= _CACHED_CHUNKS:
            self.clear()
        forms = self[chunk] = tuple(self._forms(chunk))
        return forms

    def _forms(self, chunk: str) -> Iterator[Form]:
        for compound in compiled(_ASCII_COMPOUND if chunk.isascii() else _COMPOUND).finditer(chunk):
            if len(compound[0]) <= _LONGEST_COMPOUND:
                yield from _compound_forms(compound)
        if self._lang or not chunk.isascii():
            for word in compiled(_WORD).finditer(chunk):
                for stem in page_stems(word[0][:_LONGEST_COMPOUND], self._lang):
                    yield Form((stem,), (word.span(),))


@cache
def _forms_in(lang: str) -> _FormCache:
    stemmed = stemmed_language(lang)
    return _FormCache(lang) if lang == stemmed else _forms_in(stemmed)


def chunk_forms(text: str, lang: str) -> dict[str, tuple[Form, ...]]:
    """The chunks of the text that have forms."""
    if has_unspaced(text):
        text = compiled(UNSPACED_RUN).sub(" ", text)
    if not stemmed_language(lang):
        text = _without_plain_words(text)
    known = _forms_in(lang)
    return {chunk: forms for chunk in set(text.split()) if (forms := known[chunk])}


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


def forms_of(text: str, lang: str) -> list[str]:
    """Each apart, so that no phrase runs from one into the next."""
    forms = chain.from_iterable(chunk_forms(text, lang).values())
    return sorted([" ".join(form.words) for form in forms])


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
    if not written.isascii() and (spelled := umlauts_spelled(written)) != written:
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
