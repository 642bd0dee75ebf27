"""A page's terms: its words, word pairs and character n-grams, each hashed with its zone.

A term is a span of one string. One running sum over the string gives the hash of any span, so a
page costs a few array operations and no Python object for each word. Models hold hashes alone.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from urllib.parse import unquote

import numpy as np

from ..core.page import MAIN, MENUS, SIDE, TITLE, Page

# Zone to the characters of it that are read. The order is part of the model format.
_WORD_ZONES = {
    TITLE: 300,
    "lead": 250,
    "headings": 500,
    "meta": 500,
    "breadcrumbs": 200,
    "url": 300,
    MAIN: 6000,
    SIDE: 2000,
    MENUS: 1500,
    "controls": 400,
    "alts": 400,
    "names": 2500,
    "markup": 1000,
    "shape": 300,
}
ZONES = (*_WORD_ZONES, "title_grams", "url_grams")
HASH_BITS = 27
HASH_MASK = (1 << HASH_BITS) - 1

_GRAM_TEXT = 120
_TITLE_GRAMS = (1, 2, 3)
_URL_GRAMS = (3, 4, 5)
_LONGEST_TEXT = sum(_WORD_ZONES.values()) + 2 * _GRAM_TEXT + 2 * len(ZONES)
_BASE = 0x01000193
_MIX = 0x9E3779B1
_SPACE = 32
_WEB_URL = re.compile(r"(?!file:)[a-z][a-z0-9+.-]*://([^/?#]*)([^#]*)", re.IGNORECASE)
_DIGITS_AS_ZERO = str.maketrans("123456789", "000000000")
_LETTERS = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True, slots=True)
class Spans:
    """Every occurrence of a term: `keys[i]` stands for `text[starts[i]:ends[i]]`."""

    text: str
    starts: np.ndarray
    ends: np.ndarray
    keys: np.ndarray  # the zone's number, then HASH_BITS of hash


def term_spans(page: Page) -> Spans:
    host, path = _address(page.url)
    derived = {"lead": page.words.get(MAIN, ""), "shape": _shape(host, path)}
    texts = [
        _cut(derived.get(zone) or page.words.get(zone, ""), size)
        for zone, size in _WORD_ZONES.items()
    ]
    texts += [
        page.title[:_GRAM_TEXT].lower().translate(_DIGITS_AS_ZERO)[:_GRAM_TEXT],
        f"{path}$"[:_GRAM_TEXT] if host else "",
    ]
    text = f" {' '.join(texts)} "
    offsets = np.cumsum([1, *(len(part) + 1 for part in texts)]).tolist()
    points = _code_points(text)
    words = _word_bounds(points[: offsets[-3]])
    starts, ends = [words[0]], [words[1]]
    for offset, part, sizes in zip(
        offsets[-3:-1], texts[-2:], (_TITLE_GRAMS, _URL_GRAMS), strict=True
    ):
        gram_starts, gram_ends = _gram_bounds(len(part), sizes)
        starts.append(gram_starts + offset)
        ends.append(gram_ends + offset)
    first, last = np.concatenate(starts), np.concatenate(ends)
    zones = np.searchsorted(offsets[1:], first, side="right").astype(np.uint32)
    return Spans(text, first, last, zones << HASH_BITS | _hashes(points, first, last))


def count_terms(page: Page) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys in order, and 1 + log(count) for each."""
    keys = np.sort(term_spans(page).keys)
    bounds = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1], [len(keys) > 0]]))
    return keys.take(bounds[:-1]), 1 + np.log(bounds[1:] - bounds[:-1], dtype=np.float32)


def find_keys(known: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each key's place in the sorted array `known`, and whether it is really there."""
    rows = np.minimum(known.searchsorted(keys), len(known) - 1)
    return rows, known.take(rows) == keys


def term_names(page: Page) -> dict[int, str]:
    """Key to a description for people, such as `title: faq`."""
    spans = term_spans(page)
    bounds = zip(spans.keys.tolist(), spans.starts.tolist(), spans.ends.tolist(), strict=True)
    return {key: f"{ZONES[key >> HASH_BITS]}: {spans.text[a:b]}" for key, a, b in bounds}


def word_hashes(words: Sequence[str]) -> np.ndarray:
    """The hash that each analysed word has in any zone."""
    step = _LONGEST_TEXT // (max(map(len, words), default=0) + 2)
    hashes = [np.zeros(0, np.uint32)]
    for start in range(0, len(words), step):
        points = _code_points(f" {' '.join(words[start : start + step])} ")
        hashes.append(_hashes(points, *_word_bounds(points)))
    return np.concatenate(hashes)


def _address(url: str) -> tuple[str, str]:
    """Host, and path with query. A file's path or a record's id says nothing of the page."""
    parts = _WEB_URL.match(url[:500])
    if not parts:
        return "", ""
    return parts[1].lower(), unquote(parts[2] or "/").lower().translate(_DIGITS_AS_ZERO)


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
def _gram_bounds(length: int, sizes: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    starts = [np.arange(max(0, length - size + 1)) for size in sizes]
    ends = [first + size for first, size in zip(starts, sizes, strict=True)]
    return np.concatenate(starts), np.concatenate(ends)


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
