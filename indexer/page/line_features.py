"""The numbers by which the line model judges each line: its own, and those of what surrounds it."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from .hints import HINTS
from .layout import Layout
from .lines import Lines

_TAG_KINDS = {
    tag: kind
    for kind, tags in enumerate(("p", "li dd dt", "h1", "h2", "h3 h4 h5 h6", "td th"), 1)
    for tag in tags.split()
}
_TAG_COLUMNS = np.eye(7, dtype=np.float32)[:, 1:]
_ANCESTORS = 4
_WINDOWS = np.array([(-1, 0), (1, 2), (-6, 0), (1, 7), (-(10**9), 0), (1, 10**9)])
_WINDOW_STARTS, _WINDOW_ENDS = _WINDOWS.T
_STOP, _COMMA, _DIGIT, _SEPARATOR, _COLON = range(1, 6)
_BYTE_KINDS = bytearray(256)
for _kind, _members in enumerate((b".?!", b",;", b"0123456789", b"|>", b":"), 1):
    for _byte in _members:
        _BYTE_KINDS[_byte] = _kind
# Chinese punctuation becomes ASCII of the same size, so that both languages read alike.
_WIDE_MARKS = tuple(
    (wide.encode(), narrow)
    for wide, narrow in (("。", b"  ."), ("，", b"  ,"), ("：", b"  :"), ("？", b"  ?"))
)


@dataclass(frozen=True, slots=True)
class Surroundings:
    """For each line, some runs of lines: before it, after it, and the boxes around it."""

    starts: np.ndarray  # lines by runs
    ends: np.ndarray

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Lines by runs by columns: the sum of each column of `values` over each run."""
        totals = np.zeros((len(values) + 1, values.shape[1]), np.float32)
        np.cumsum(values, axis=0, out=totals[1:])
        return totals.take(self.ends, axis=0) - totals.take(self.starts, axis=0)


def find_surroundings(layout: Layout) -> Surroundings:
    count = len(layout.lines)
    spans, parents = [(0, count)], [0]
    owner = [0] * count
    for start, end, _, _ in reversed(layout.boxes):
        if end - start > 1 and spans[owner[start]] != (start, end):
            parents.append(owner[start])
            owner[start:end] = [len(spans)] * (end - start)
            spans.append((start, end))
    parent_of, boxes = np.array(parents), [np.array(owner)]
    for _ in range(_ANCESTORS - 1):
        boxes.append(parent_of[boxes[-1]])
    around = np.array(spans).take(np.array(boxes).T, axis=0)
    at = np.arange(count)[:, None]
    return Surroundings(
        np.concatenate((np.minimum(np.maximum(at + _WINDOW_STARTS, 0), count), around[..., 0]), 1),
        np.concatenate((np.minimum(at + _WINDOW_ENDS, count), around[..., 1]), 1),
    )


def text_features(layout: Layout, lines: Lines, title: str) -> np.ndarray:
    """Lines by features that need no names or semantic tags, which old pages lack."""
    count = len(layout.lines)
    size, linked = lines.size, lines.link_size
    marks, last = _punctuation(lines)
    punctuated = marks[:, _STOP] + marks[:, _COMMA]
    prose = (size - linked) * ((size >= 60) & (punctuated > 0))
    repeats = list(map(Counter(layout.lines).__getitem__, layout.lines))
    titled = [len(line) > 5 and line in title for line in layout.lines]
    headline = np.array(titled) & (2 * size > min(60, len(title.encode())))
    small_print = lines.small_print
    additive = np.array(
        [np.ones(count), size, linked, prose, marks[:, _DIGIT], headline, small_print], np.float32
    ).T
    sums, whole = find_surroundings(layout).sums(additive), additive.sum(axis=0)
    counts = [size, linked, prose, repeats, *marks.T[1:], _per_line(layout.links, count)]
    flags = [last == _STOP, last == _COLON, titled, headline, small_print, linked / size]
    page = np.log1p(whole)
    return np.concatenate(
        (
            np.log1p(np.array(counts, np.float32).T),
            np.array(flags, np.float32).T,
            _TAG_COLUMNS.take([_TAG_KINDS.get(tag, 0) for tag in layout.line_tags], axis=0),
            np.log1p(sums).reshape(count, -1),
            sums[..., 2] / (sums[..., 1] + 1),
            sums[..., 3] / (whole[3] + 1),
            sums[..., 4:, 1] / whole[1],
            np.broadcast_to(page, (count, len(page))),
        ),
        axis=1,
    )


def hint_features(hints: np.ndarray) -> np.ndarray:
    """Lines by hints."""
    octets = hints.astype("<i8", copy=False).view(np.uint8).reshape(-1, 8)
    return np.unpackbits(octets, axis=1, count=len(HINTS), bitorder="little").astype(np.float32)


def _punctuation(lines: Lines) -> tuple[np.ndarray, np.ndarray]:
    """Lines by counts of each kind of byte, and the kind of each line's last byte."""
    text = lines.encoded
    if "，" in lines.text or "。" in lines.text or "：" in lines.text:
        for wide, narrow in _WIDE_MARKS:
            text = text.replace(wide, narrow)
    kinds = np.frombuffer(text.translate(_BYTE_KINDS), np.uint8)
    marked = (kinds != 0).nonzero()[0]
    line = lines.starts.searchsorted(marked, "right") - 1
    counts = np.bincount(line * 6 + kinds[marked], minlength=6 * len(lines.size))
    return counts.reshape(-1, 6), kinds[lines.starts + lines.size - 1]


def _per_line(links: list[tuple[int, str]], count: int) -> np.ndarray:
    return np.bincount(np.array([line for line, _ in links], int), minlength=count)[:count]
