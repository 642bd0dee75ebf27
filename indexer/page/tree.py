"""HTML to the tree that a browser would build, in time that grows in step with its length.

The standard's algorithm searches the open elements at many tags, and copies unclosed formatting
tags into each new paragraph. Both are quadratic, so a page nested beyond reason is flattened first.
"""

import re

import numpy as np
from selectolax.lexbor import LexborHTMLParser, LexborNode

_HARMLESS_TAGS = 1000  # so few cost little however they nest
_DEEPEST = 2000
_MOST_COPIES = 300_000
_FORMATTING = b"b big code em font i nobr s small strike strong tt u"
# These are empty, or are closed by the next of their kind, so they never pile up.
_SELF_ENDING = b"""a area base br col dd dt embed hr img input li link meta option p param path source
    td th tr track use wbr"""
_KEPT = b"a|base|body|head|html|iframe|img|input|link|meta|script|select|style|textarea|title"
_BREAKING = rb"(?:article|aside|blockquote|br|center|d[dlt]|div|footer|form|h[1-6r]|header|li|main|nav|[ou]l|p|pre|section|table|t[dhr])"
_TAG_REST = rb"(?:[\s/][^<>]*+)?>"
_BREAKING_TAG = re.compile(rb"</?%s%s" % (_BREAKING, _TAG_REST), re.I)
_FORMATTING_TAG = re.compile(rb"</?(?:%s)%s" % (_FORMATTING.replace(b" ", b"|"), _TAG_REST), re.I)
_OTHER_TAG = re.compile(rb"</?(?!(?:br|%s)[\s/>])[a-z][^\s/<>]*+%s" % (_KEPT, _TAG_REST), re.I)
_BUCKETS = 1021


def parse_html(html: bytes) -> LexborNode:
    """The root element of a page in UTF-8."""
    root = LexborHTMLParser(_tamed(html)).root
    assert root is not None  # the algorithm makes one for any input
    return root


def _tamed(html: bytes) -> bytes:
    opens = np.frombuffer(html, np.uint8) == ord("<")
    if np.count_nonzero(opens) < _HARMLESS_TAGS:
        return html
    tags = opens.nonzero()[0]
    unclosed = _unclosed(html, tags)
    formatting = int(unclosed[_FORMATTING_BUCKETS].sum())
    if formatting * len(tags) > _MOST_COPIES and formatting > 20:
        html = _FORMATTING_TAG.sub(b"", html)
    if unclosed.sum() - formatting > _DEEPEST:
        html = _OTHER_TAG.sub(b"", _BREAKING_TAG.sub(b"<br>", html))
    return html


def _unclosed(html: bytes, tags: np.ndarray) -> np.ndarray:
    """For each bucket of tag names, about the most that are ever open at once."""
    heads = np.ndarray(len(html) + 2, "<u4", html + bytes(5), strides=(1,))
    closing = heads[tags + 1] & 0xFF == ord("/")
    buckets = _buckets(heads[tags + 1 + closing])
    order = buckets.argsort(kind="stable")
    buckets, steps = buckets[order], np.where(closing[order], -1, 1)
    # Each bucket starts below all before it, so that one running minimum serves them all.
    level = steps.cumsum() - buckets.astype(np.int64) * (2 * len(tags))
    depth = level - np.minimum.accumulate(level)
    most = np.zeros(_BUCKETS, np.int64)
    np.maximum.at(most, buckets, depth)
    most[_IGNORED_BUCKETS] = 0
    return most


def _buckets(heads: np.ndarray) -> np.ndarray:
    """By the first four bytes of a tag's name, in either case; 0 for what is not a name."""
    first, second, third, fourth = _NAME_BYTES[heads.view(np.uint8)].reshape(-1, 4).T
    third = third * (second > 0)
    fourth = fourth * (third > 0)
    code = ((fourth * 41 + third) * 41 + second) * 41 + first
    return np.where((first > 0) & (first <= 26), code % (_BUCKETS - 1) + 1, 0).astype(np.uint16)


def _buckets_of(names: bytes) -> np.ndarray:
    return _buckets(np.array(names.split(), "S4").view("<u4"))


_NAME_BYTES = np.zeros(256, np.int32)
for _letters in (b"abcdefghijklmnopqrstuvwxyz0123456789-:", b"ABCDEFGHIJKLMNOPQRSTUVWXYZ"):
    _NAME_BYTES[list(_letters)] = range(1, len(_letters) + 1)
_FORMATTING_BUCKETS = _buckets_of(_FORMATTING)
_IGNORED_BUCKETS = np.append(_buckets_of(_SELF_ENDING), 0)
