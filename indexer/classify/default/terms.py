"""A page's terms: its words, word pairs and character n-grams, each hashed with its zone.

A term is a span of one string. One running sum over the string gives the hash of any span, so a
page costs a few array operations and no Python object for each word. Models hold hashes alone.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from urllib.parse import unquote

import numpy as np

from ...core.page import MAIN, MENUS, SIDE, TITLE, Page
from ...core.urls import plain_url

# Zone to the characters of it that are read. The order is part of the model format, and the
# zones from the first to MAIN are the page's own words.
_WORD_ZONES = {
    "headings": 500,
    "meta": 500,
    "breadcrumbs": 200,
    "url": 300,
    "alts": 400,
    SIDE: 1500,
    TITLE: 300,
    MAIN: 6000,
    "lead": 250,
    "controls": 400,
    MENUS: 1500,
    "names": 2500,
    "markup": 1000,
    "url_shape": 300,
    "line_starts": 700,
}
# Released models know the zones up to "anywhere". A new one goes at the end, where they ignore it.
_LATER_WORD_ZONES = {"headline": 200, "section": 100, "ending": 150}
_LETTER_ZONES = {
    "title_letters": (1, 2, 3),
    "url_letters": (3, 4, 5),
    "headline_letters": (2, 3),
    "drawing": (1, 2, 3),
}
ZONES = (
    *_WORD_ZONES,
    *("title_letters", "url_letters", "pairs", "anywhere"),
    *_LATER_WORD_ZONES,
    *("headline_letters", "drawing"),
)
HASH_BITS = 27
HASH_MASK = (1 << HASH_BITS) - 1

_TITLE, _MAIN = ZONES.index(TITLE), ZONES.index(MAIN)
_WORDS_READ = _WORD_ZONES | _LATER_WORD_ZONES
# In the order in which `term_spans` finds their terms.
_ZONE_BITS = np.array(
    [
        ZONES.index(zone) << HASH_BITS
        for zone in (*_WORDS_READ, *_LETTER_ZONES, "pairs", "anywhere")
    ],
    np.uint32,
)
_PAIRED_WORDS = 250
_LINES = 100
_GRAM_TEXT = 120
_LONGEST_TEXT = sum(_WORDS_READ.values()) + len(_LETTER_ZONES) * _GRAM_TEXT + 2 * len(ZONES)
_BASE = 0x01000193
_MIX = 0x9E3779B1
_SLOTS_A_KEY = 6
_SHARED_SLOT = -1
_SPACE = 32
_WEB_URL = re.compile(r"(?!file:)[a-z][a-z0-9+.-]*://([^/?#]*)([^#]*)", re.IGNORECASE)
_DIGIT = re.compile("[1-9]")
_LETTERS = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True, slots=True)
class Spans:
    """Every occurrence of a term: `keys[i]` stands for `text[starts[i]:ends[i]]`."""

    text: str
    starts: np.ndarray
    ends: np.ndarray
    keys: np.ndarray  # the zone's number, then HASH_BITS of hash


def term_spans(page: Page) -> Spans:
    texts = _zone_texts(page)
    text = f" {' '.join(texts)} "
    offsets = list(accumulate([len(part) + 1 for part in texts], initial=1))
    points = _code_points(text)
    starts, ends = _word_bounds(points[: offsets[len(_WORDS_READ)]])
    firsts = starts.searchsorted(offsets[: len(_WORDS_READ) + 1]).tolist()  # each zone's first word
    own = firsts[_MAIN + 1]
    paired = slice(firsts[_TITLE], min(own, firsts[_TITLE] + _PAIRED_WORDS))
    others = [
        *(
            _gram_bounds(len(texts[at]), sizes) + offsets[at]
            for at, sizes in enumerate(_LETTER_ZONES.values(), len(_WORDS_READ))
        ),
        (starts[paired][:-1], ends[paired][1:]),
        (starts[:own], ends[:own]),
    ]
    sizes = [*(b - a for a, b in pairwise(firsts)), *(len(other[0]) for other in others)]
    starts = np.concatenate([starts, *(other[0] for other in others)])
    ends = np.concatenate([ends, *(other[1] for other in others)])
    return Spans(text, starts, ends, _ZONE_BITS.repeat(sizes) | _hashes(points, starts, ends))


def count_terms(page: Page) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys in order, and 1 + log(count) for each."""
    keys = np.sort(term_spans(page).keys)
    bounds = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1], [len(keys) > 0]]))
    return keys.take(bounds[:-1]), 1 + np.log(bounds[1:] - bounds[:-1], dtype=np.float32)


def find_keys(known: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each key's place in the sorted array `known`, and whether it is really there."""
    rows = np.minimum(known.searchsorted(keys), len(known) - 1)
    return rows, known.take(rows) == keys


class KeyTable:
    """Finds a page's keys among a model's, several times faster than `find_keys`.

    It is a hash table with no probing: the few keys that share a slot are searched for instead.
    """

    def __init__(self, known: np.ndarray) -> None:
        """`known` is sorted."""
        self._known = known
        bits = (_SLOTS_A_KEY * len(known)).bit_length()
        self._shift = np.uint32(32 - bits)
        self._rows = np.zeros(1 << bits, np.int32)
        slots, rows = self._slots(known), np.arange(len(known))
        self._rows[slots] = rows
        self._rows[slots[self._rows[slots] != rows]] = _SHARED_SLOT

    def find(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The places in `keys` of those that are known, and their rows."""
        rows = self._rows.take(self._slots(keys)).astype(np.intp)
        shared = (rows == _SHARED_SLOT).nonzero()[0]
        rows[shared] = find_keys(self._known, keys.take(shared))[0]
        places = (self._known.take(rows) == keys).nonzero()[0]
        return places, rows.take(places)

    def _slots(self, keys: np.ndarray) -> np.ndarray:
        return keys.astype(np.uint32, copy=False) * np.uint32(_MIX) >> self._shift


def term_texts(page: Page) -> dict[int, str]:
    """What each of the page's keys stands for."""
    spans = term_spans(page)
    bounds = zip(spans.keys.tolist(), spans.starts.tolist(), spans.ends.tolist(), strict=True)
    return {key: spans.text[start:end] for key, start, end in bounds}


def word_hashes(words: Sequence[str]) -> np.ndarray:
    """The hash that each analysed word has in any zone."""
    step = _LONGEST_TEXT // (max(map(len, words), default=0) + 2)
    hashes = [np.zeros(0, np.uint32)]
    for start in range(0, len(words), step):
        points = _code_points(f" {' '.join(words[start : start + step])} ")
        hashes.append(_hashes(points, *_word_bounds(points)))
    return np.concatenate(hashes)


def _zone_texts(page: Page) -> list[str]:
    """Of each zone of words, then the texts that are read letter by letter."""
    host, path = _address(plain_url(page.url))
    words = {
        **page.words,
        "lead": page.words.get(MAIN, ""),
        "ending": page.words.get(MAIN, "")[-_WORDS_READ["ending"] :].partition(" ")[2],
        "url_shape": _shape(host, path),
        "line_starts": _line_starts(f"{page.main_text[:8000]}\n{page.side_text[:2000]}"),
    }
    return [
        *(_cut(words.get(zone, ""), size) for zone, size in _WORDS_READ.items()),
        _DIGIT.sub("0", page.title[:_GRAM_TEXT].lower()[:_GRAM_TEXT]),
        f"{path}$"[:_GRAM_TEXT] if host else "",
        _ends(words["headline"]) if "headline" in words else "",
        f"^{words['drawing']}$"[:_GRAM_TEXT] if "drawing" in words else "",
    ]


def _ends(words: str) -> str:
    """A name's first and last letters, which tell its kind: 关于…的通知, How to…"""
    letters = _DIGIT.sub("0", words if words.isascii() else words.replace(" ", ""))
    return f"^{letters[:4]}~{letters[-5:]}$" if len(letters) > 9 else f"^{letters}$"


def _line_starts(text: str) -> str:
    """How lines begin tells a law or a thread, in any subject: `Q:_Wha`, `第三`, `00:00_`."""
    lines = text.split("\n", _LINES)[:_LINES]
    starts = "\n".join([line[:6] if line < "\u3000" else line[:2] for line in lines])
    return _DIGIT.sub("0", starts).replace(" ", "_").replace("\n", " ")


def _address(url: str) -> tuple[str, str]:
    """Host, and path with query. A file's path or a record's id says nothing of the page."""
    parts = _WEB_URL.match(url[:500])
    if not parts:
        return "", ""
    return parts[1].lower(), _DIGIT.sub("0", unquote(parts[2] or "/").lower())


def _shape(host: str, path: str) -> str:
    """The URL's pattern: news.example.org/2024/a-b.html gives news. .org /0000 /a-a.a"""
    if not host:
        return ""
    labels = host.split(".")
    pattern = _LETTERS.sub("a", path.partition("?")[0])
    steps = [f"/{step[:12]}" for step in pattern.split("/")[1:]]
    subdomain = f"{labels[0]}." if len(labels) > 2 else "."
    return " ".join([subdomain, f".{labels[-1]}", *steps[:-1], f"{''.join(steps[-1:])}$"])


def _cut(words: str, size: int) -> str:
    return words if len(words) <= size else words[: max(0, words.rfind(" ", 0, size))]


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")


def _word_bounds(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Starts and ends, in a text that begins and ends with a space."""
    spaces = points == _SPACE
    edges = np.flatnonzero(spaces[1:] != spaces[:-1]) + 1
    return edges[::2], edges[1::2]


@cache
def _gram_bounds(length: int, sizes: tuple[int, ...]) -> np.ndarray:
    starts = [np.arange(max(0, length - size + 1)) for size in sizes]
    ends = [first + size for first, size in zip(starts, sizes, strict=True)]
    return np.array([np.concatenate(starts), np.concatenate(ends)])


def _hashes(points: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Polynomial hashes modulo 2^32. No span starts at 0."""
    powers, inverse_powers = _powers()
    sums = np.cumsum(points * powers[: len(points)], dtype=np.uint32)
    hashes = (sums.take(ends - 1) - sums.take(starts - 1)) * inverse_powers.take(starts)
    return hashes >> (32 - HASH_BITS)


@cache
def _powers() -> tuple[np.ndarray, np.ndarray]:
    def powers_of(base: int) -> np.ndarray:
        return np.cumprod(np.full(_LONGEST_TEXT, base, np.uint32), dtype=np.uint32)

    return powers_of(_BASE), powers_of(pow(_BASE, -1, 1 << 32)) * np.uint32(_MIX)
