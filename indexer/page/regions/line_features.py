"""The numbers by which the line model judges each line: its own, and those of what surrounds it."""

from itertools import repeat

import numpy as np

from .hints import HINTS
from .layout import Layout
from .lines import Lines

_TAG_GROUPS = ("p", "li dd dt", "h1", "h2", "h3 h4 h5 h6", "td th")
_TAG_KINDS = {tag: kind for kind, tags in enumerate(_TAG_GROUPS, 1) for tag in tags.split()}
_KINDS = np.arange(1, len(_TAG_GROUPS) + 1)[:, None]
# Runs of lines, from a line's place: its neighbours, the next few, and the rest of the page.
_WINDOWS = np.array([(-1, 0), (1, 2), (-6, 0), (1, 7), (-(10**9), 0), (1, 10**9)]).T[..., None]
_ANCESTORS = 3
_SIZE, _LINKED, _PROSE = 1, 2, 3  # rows of the measures that are summed
_STOP, _COMMA, _DIGIT = 1, 2, 4
_BYTE_KINDS = bytes(
    _STOP * (byte in b".?!") + _COMMA * (byte in b",;") + _DIGIT * (byte in b"0123456789")
    for byte in range(256)
)
# Chinese punctuation becomes ASCII of the same size, so that both languages read alike.
_WIDE_STOP, _WIDE_COMMA = "。".encode(), "，".encode()


def text_features(layout: Layout, lines: Lines, title: str) -> np.ndarray:
    """Features by lines: those that need no names or semantic tags, which old pages lack."""
    measures = _measures(layout, lines, title)
    totals = np.zeros((len(measures), len(layout.lines) + 1), np.float32)
    measures.cumsum(axis=1, out=totals[:, 1:])
    starts, ends = _surroundings(layout)
    sums = totals.take(ends, axis=1, mode="clip")  # measures by runs by lines
    sums -= totals.take(starts, axis=1, mode="clip")
    whole = totals[:, -1] + 1
    shares = (
        sums[_LINKED] / (sums[_SIZE] + 1),
        sums[_PROSE] / whole[_PROSE],
        sums[_SIZE, 4:] / whole[_SIZE],
        measures[_LINKED : _PROSE + 1] / measures[_SIZE],
    )
    kinds = np.frombuffer(bytes(map(_TAG_KINDS.get, layout.line_tags, repeat(0))), np.uint8)
    sums += 1
    np.log(sums, out=sums)
    logs = np.log(measures[1:] + 1), sums.reshape(-1, len(kinds))
    return np.concatenate((*logs, *shares, kinds == _KINDS))


def hint_features(hints: np.ndarray) -> np.ndarray:
    """Hints by lines."""
    octets = hints.astype("<i8", copy=False).view(np.uint8).reshape(-1, 8)
    return np.unpackbits(octets, axis=1, count=len(HINTS), bitorder="little").T


def _measures(layout: Layout, lines: Lines, title: str) -> np.ndarray:
    """Measures by lines, each of which can be summed over a run of lines."""
    text = lines.encoded
    if "，" in lines.text or "。" in lines.text:
        text = text.replace(_WIDE_STOP, b"  .").replace(_WIDE_COMMA, b"  ,")
    kinds = np.frombuffer(text.translate(_BYTE_KINDS), np.uint8)
    marks = np.bitwise_or.reduceat(kinds, lines.starts)
    size, linked = lines.size, lines.link_size
    measures = np.ones((8, len(size)), np.float32)
    measures[_SIZE] = size
    measures[_LINKED] = linked
    measures[_PROSE] = (size - linked) * ((size >= 60) & (marks & (_STOP | _COMMA) != 0))
    measures[4] = marks >= _DIGIT
    measures[5] = kinds[lines.starts + size - 1] == _STOP
    measures[6] = 0
    measures[6, _headlines(layout, size, title)] = 1
    measures[7] = lines.small_print
    return measures


def _headlines(layout: Layout, size: np.ndarray, title: str) -> list[int]:
    """The lines that are part of the title, and too long a part to be the site's name."""
    title_size = len(title.encode())
    fitting = ((size > min(60, title_size) // 2) & (size <= title_size)).nonzero()[0]
    return [line for line in fitting.tolist() if layout.lines[line] in title]


def _surroundings(layout: Layout) -> np.ndarray:
    """Starts and ends, by runs by lines: the windows, then the boxes of several lines around."""
    count = len(layout.lines)
    starts, ends, parents = [0], [count], [0]
    owner = [0] * count
    for start, end, _, _ in reversed(layout.boxes):
        parent = owner[start]
        if ends[parent] - starts[parent] > end - start:
            owner[start:end] = [len(parents)] * (end - start)
            starts.append(start)
            ends.append(end)
            parents.append(parent)
    table = np.array((starts, ends, parents), np.intp)
    boxes = [np.fromiter(owner, np.intp, count)]
    for _ in range(_ANCESTORS - 1):
        boxes.append(table[2][boxes[-1]])
    return np.concatenate((_WINDOWS + np.arange(count), table[:2].take(boxes, axis=1)), axis=1)
