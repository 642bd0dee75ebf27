"""HTML to the tree that a browser would build, in time linear in its length.

The standard's algorithm is quadratic in three ways. It searches the open elements at many tags,
copies unclosed formatting tags into each new paragraph, and compares each attribute with those
before it. `tame` rewrites such markup first, and ordinary pages pass unchanged.
"""

import re

import numpy as np
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

_FEW_TAGS = 2500  # cost little however they nest
_MOST_COPIES = 1_000_000
_MOST_SEARCH_STEPS = 300_000_000
_ORDINARY_DEPTH = 200
_LONG_TAG = 20_000
_BUCKETS = 1021

_FORMATTING = b"b big code em font i nobr s small strike strong tt u"
# These are empty, or are closed by the next of their kind, so they never pile up.
_SELF_ENDING = b"a area br col dd dt embed hr img input li link meta option p source td th tr wbr"
_BLOCKS = b"article blockquote d[dlt] div footer form h[1-6r] header li nav [ou]l p pre t[dhr]"
_KEPT = b"a base br iframe img input link meta script select style textarea title"


def _any_of(names: bytes) -> bytes:
    return rb"(?:%s)(?=[\s/>])" % names.replace(b" ", b"|")


_FORMATTING_TAG = re.compile(rb"<(/?)%s" % _any_of(_FORMATTING), re.I)
_BLOCK_TAG = re.compile(rb"</?%s[^<>]*+>" % _any_of(_BLOCKS), re.I)
_OTHER_TAG = re.compile(rb"</?(?!%s)[a-z][^<>]*+>" % _any_of(_KEPT), re.I)
_NOT_NESTING = re.compile(
    rb"<script.*?(?:</script|\Z)|<!--.*?(?:-->|\Z)"
    rb"|<(?:path|use|circle|rect|line|poly|ellipse|stop)[^<>]*+(?<=/)>",
    re.I | re.S,
)
_ATTRIBUTE = rb"""(?:[\s/]*+[^\s/<>=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]*+))?)"""
_SURPLUS_ATTRIBUTES = re.compile(rb"<[a-zA-Z]%s{300}+(%s++)" % (_ATTRIBUTE, _ATTRIBUTE))


def parse_html(html: bytes) -> LexborNode:
    """The root element of a page in UTF-8."""
    # With events, each <option> makes lexbor look through all the options before it.
    root = LexborHTMLParser(tame(html), options=LexborDocumentOptions.WO_EVENTS).root
    assert root is not None  # the algorithm makes one for any input
    return root


def tame(html: bytes) -> bytes:
    """The same text in markup that parses in time linear in its length."""
    tags = _tag_offsets(html)
    if len(html) > _LONG_TAG and (trimmed := _trim_attributes(html, tags)):
        html, tags = trimmed, _tag_offsets(trimmed)
    if len(tags) < _FEW_TAGS or not any(_excesses(html, tags)):
        return html
    # Scripts, comments and drawings look unbalanced too, but leaving them out is slow.
    markup = _NOT_NESTING.sub(b"", html)
    copies, searches = _excesses(markup, _tag_offsets(markup))
    if copies:
        html = _FORMATTING_TAG.sub(rb"<\1span", html)
    if searches:
        html = _OTHER_TAG.sub(b"", _BLOCK_TAG.sub(b"<br>", html))
    return html


def _tag_offsets(html: bytes) -> np.ndarray:
    return (np.frombuffer(html, np.uint8) == ord("<")).nonzero()[0]


def _trim_attributes(html: bytes, tags: np.ndarray) -> bytes | None:
    long_tags = [*tags[:-1][tags[1:] - tags[:-1] > _LONG_TAG].tolist(), *tags[-1:].tolist()]
    kept, start = [], 0
    for at in long_tags:
        if at >= start and (found := _SURPLUS_ATTRIBUTES.match(html, at)):
            kept.append(html[start : found.start(1)])
            start = found.end(1)
    return b"".join([*kept, html[start:]]) if kept else None


def _excesses(html: bytes, tags: np.ndarray) -> tuple[bool, bool]:
    """Whether parsing might copy too many formatting tags, and search too many elements."""
    unclosed = _unclosed(html, tags)
    formatting, depth = int(unclosed[_FORMATTING_BUCKETS].sum()), int(unclosed.sum())
    return (
        formatting > 20 and formatting * len(tags) > _MOST_COPIES,
        depth > _ORDINARY_DEPTH and depth * len(tags) > _MOST_SEARCH_STEPS,
    )


def _unclosed(html: bytes, tags: np.ndarray) -> np.ndarray:
    """For each bucket of tag names, about the most that are ever open at once."""
    tags = tags[: tags.searchsorted(len(html) - 6)]
    most = np.zeros(_BUCKETS, np.int64)
    if not len(tags):
        return most
    heads = np.ndarray(len(html) - 3, "<u4", html, strides=(1,))
    closing = np.frombuffer(html, np.uint8)[tags + 1] == ord("/")
    buckets = _buckets(heads[tags + 1 + closing])
    order = buckets.argsort(kind="stable")
    buckets, steps = buckets[order], 1 - 2 * closing[order]
    # Each bucket starts below all before it, so that one running minimum serves them all.
    level = steps.cumsum() - buckets.astype(np.int64) * (2 * len(tags))
    np.maximum.at(most, buckets, level - np.minimum.accumulate(level))
    alternating = min(most[_ITEM_BUCKETS[0]], most[_ITEM_BUCKETS[1:]].sum())
    most[_IGNORED_BUCKETS] = 0
    most[_ITEM_BUCKETS[0]] = alternating  # <li> and <dd> do not close each other
    return most


def _buckets(heads: np.ndarray) -> np.ndarray:
    """By the first four bytes of a tag's name, in either case; 0 for what is not a name."""
    first, second, third, fourth = _NAME_BYTES.take(heads.view(np.uint8)).reshape(-1, 4).T
    third = third * (second > 0)
    fourth = fourth * (third > 0)
    code = ((fourth * 41 + third) * 41 + second) * 41 + first
    return np.where((first > 0) & (first <= 26), code % (_BUCKETS - 1) + 1, 0).astype(np.uint16)


def _buckets_of(names: bytes) -> np.ndarray:
    return _buckets(np.array(names.split(), "S4").view("<u4"))


_NAME_BYTES = np.array(
    [
        b"abcdefghijklmnopqrstuvwxyz0123456789-:".find(byte) + 1
        for byte in bytes(range(256)).lower()
    ],
    np.int32,
)
_FORMATTING_BUCKETS = _buckets_of(_FORMATTING)
_ITEM_BUCKETS = _buckets_of(b"li dd dt")
_IGNORED_BUCKETS = np.concatenate((_buckets_of(_SELF_ENDING), [0]))
