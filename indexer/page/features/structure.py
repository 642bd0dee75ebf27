"""Dong, Lin and Yang's features (section 4), which are stored with a page and can be queried."""

import re
from collections import Counter
from functools import cache, lru_cache
from itertools import repeat
from urllib.parse import unquote

import numpy as np

from ...core.urls import host_of
from ...text.analyzer import Analyzer
from ..content import Content
from ..wordlists import lists_by_word, word_lists

_TAG_GROUPS = {
    "link_tag_ratio": ("a",),
    "image_tag_ratio": ("img",),
    "input_tag_ratio": ("form", "input", "select", "textarea", "button"),
    "table_tag_ratio": ("table", "tr", "td", "th"),
    "list_tag_ratio": ("ul", "ol", "li", "dl", "dt", "dd"),
    "paragraph_tag_ratio": ("p", "br"),
    "heading_tag_ratio": ("h1", "h2", "h3", "h4", "h5", "h6"),
}
_DOMAINS = {"edu": ("edu", "ac"), "gov": ("gov", "mil"), "org": ("org",), "com": ("com", "co")}
_URL_PARTS = re.compile(r"(?:[a-z][a-z0-9+.-]*://[^/?#]*)?([^?#]*)(\??)", re.I)
_URL_WORD = re.compile(r"[^\W\d_]+")
_NUMBERED = re.compile(
    r"\n(?:[(（]?(?:\d{1,2}|[一二三四五六七八九十]{1,3})(?:[、)）]|[.．](?!\d))"
    r"|第[一二三四五六七八九十百\d]{1,5}[条章节條節]|[①-⑳])"
)
# Each starts with a literal, which the regex engine finds many times faster than a class.
_DATELINES = (
    re.compile(r"日[电電讯訊](?<=\d日.)"),
    re.compile(r"[讯訊](?<=[报報网網社].)"),
    re.compile(r"\((?:AP|AFP|UPI|CNN|Reuters|Xinhua|BUSINESS WIRE|GLOBE NEWSWIRE)\) ?[-–—]"),
    re.compile(r"\n[A-Z]{4,}[A-Za-z0-9 ,./]{0,50} (?:—|–|--) "),
)


def rounded(numbers: dict[str, float], places: int) -> dict[str, float]:
    values = np.fromiter(numbers.values(), float, len(numbers))
    return dict(zip(numbers, values.round(places).tolist(), strict=True))


def url_path(url: str) -> tuple[str, bool]:
    """The path of a URL, and whether a query follows it."""
    parts = _URL_PARTS.match(url)
    return (parts[1], bool(parts[2])) if parts else ("", False)


@lru_cache(maxsize=1)  # features, signals and zones each ask in turn
def url_words(url: str) -> tuple[str, ...]:
    """Of an address on the web. A file's path or a record's id says nothing of the page."""
    scheme, found, rest = url[:500].partition("://")
    if not found or scheme.lower() == "file":
        return ()
    return tuple(_URL_WORD.findall(unquote(rest).lower()))


def page_features(content: Content, counts: Counter[str]) -> dict[str, float]:
    """`counts` are of the analysed words of the page's own content."""
    features = {
        **_url_features(content.url),
        **_tag_features(content),
        **_text_features(content),
        **_vocabulary_features(counts),
    }
    return rounded(features, 4)


def _url_features(url: str) -> dict[str, float]:
    words = url_words(url)
    features: dict[str, float] = {"url_depth": url_path(url)[0][1:].count("/") if words else 0}
    endings = host_of(url).split(".")[1:][-2:]
    for name, labels in _DOMAINS.items():
        features[f"domain_{name}"] = any(label in labels for label in endings)
    bags = dict.fromkeys(word_lists("url_words"), 0)
    for word in words:
        for genre in lists_by_word("url_words").get(word, ()):
            bags[genre] += 1
    return features | {f"url_{genre}_words": count for genre, count in bags.items()}


def _tag_features(content: Content) -> dict[str, float]:
    lines, links = content.lines, len(content.layout.hrefs)
    tags, count = max(1, len(content.layout.tags)), content.tag_counts.get
    return {
        **{name: sum(map(count, group, repeat(0))) / tags for name, group in _TAG_GROUPS.items()},
        # Equations 1 to 3, as a fraction.
        "text_link_ratio": int(lines.link_size.sum()) / max(1, int(lines.size.sum())),
        "links_per_kb": links * 1024 / max(1, content.html_size),  # equation 4
        "link_count": links,
        "image_count": count("img", 0),
    }


def _text_features(content: Content) -> dict[str, float]:
    text, main = content.lines.text, f"\n{content.main_text}"
    paragraphs = main.count("\n") if content.main_text else 0
    opening = main[:1000]
    return {
        "text_length": len(text),
        "main_text_length": len(content.main_text),
        "han_characters": _han_count(text),
        "question_marks": text.count("?") + text.count("？"),
        "paragraphs": paragraphs,
        "mean_paragraph_length": (len(main) - paragraphs) / paragraphs if paragraphs else 0,
        "numbered_paragraphs": len(_NUMBERED.findall(main)),
        "datelines": sum(len(dateline.findall(opening)) for dateline in _DATELINES),
    }


def _han_count(text: str) -> int:
    if text.isascii():
        return 0
    points = np.frombuffer(text.encode("utf-16-le"), "<u2")
    return int(np.count_nonzero((points >= 0x3400) & (points < 0xA000)))


def _vocabulary_features(counts: Counter[str]) -> dict[str, float]:
    vocabulary = _vocabulary()
    hits = dict.fromkeys(word_lists("genre_words"), 0)
    for word in vocabulary.keys() & counts.keys():
        for genre in vocabulary[word]:
            hits[genre] += counts[word]
    total = max(1, counts.total())
    return {f"{genre}_word_ratio": count / total for genre, count in hits.items()}


@cache
def _vocabulary() -> dict[str, tuple[str, ...]]:
    """Chinese entries are words as they stand, so English pages never load the segmenter."""
    stem = Analyzer().joined
    entries = lists_by_word("genre_words").items()
    return {stem(word) if word.isascii() else word: genres for word, genres in entries}
