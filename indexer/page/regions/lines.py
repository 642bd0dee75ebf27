"""A page's lines measured as arrays, so that nothing later needs a loop over them."""

from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np

from .hints import HINTS, NAME_HINTS, TAG_HINTS
from .layout import Layout

# A box with more of the page's text is a wrapper, whatever its name ("has-sidebar").
_WRAPPER_SHARE = 0.8
_SMALL_PAGE = 3000  # up to this size it may really be a menu, if its tag says so
_CONTENT_HINTS = HINTS["main"] | HINTS["article"] | HINTS["post"] | HINTS["code"]
# Words that mark a site's small print, in UTF-8, where they are found fastest.
_SMALL_PRINT = tuple(
    mark.encode() for mark in ("©", "opyright", "ights reserved", "版权所有", "版權所有", "ICP")
)


@dataclass(frozen=True, slots=True)
class Lines:
    """Sizes are in UTF-8 bytes, by which a Chinese and an English sentence weigh about the same."""

    text: str
    encoded: bytes
    starts: np.ndarray  # of each line in `encoded`
    size: np.ndarray
    link_size: np.ndarray
    hints: np.ndarray  # a mask of the hints of every box around the line
    small_print: np.ndarray  # whether it is a copyright line

    def hinted(self, *names: str) -> np.ndarray:
        return (self.hints & _mask(names)).astype(bool)


@cache
def _mask(names: tuple[str, ...]) -> np.int64:
    return np.int64(sum(HINTS[name] for name in names))


def measure_lines(layout: Layout) -> Lines:
    text = "\n".join(layout.lines)
    encoded = f"{text}\n".encode() if text else b""
    ends = (np.frombuffer(encoded, np.uint8) == ord("\n")).nonzero()[0]
    offsets = np.concatenate(([0], ends + 1))
    size = ends - offsets[:-1]
    hints = _line_hints(layout, offsets.tolist())
    starts, linked = offsets[:-1], np.minimum(_link_sizes(layout), size)
    return Lines(text, encoded, starts, size, linked, hints, _small_print(encoded, starts))


def _link_sizes(layout: Layout) -> np.ndarray:
    anchors = map(str.encode, map(str.strip, layout.anchors))
    sizes = np.fromiter(map(len, anchors), np.intp) + 1  # with the blank after each
    lines = np.fromiter(layout.anchor_lines, np.intp)
    return np.bincount(lines, sizes, len(layout.lines)).astype(np.intp)


def _line_hints(layout: Layout, offsets: list[int]) -> np.ndarray:
    hints = [0] * len(layout.lines)
    wrapper_size = _WRAPPER_SHARE * offsets[-1]
    tag_hints = TAG_HINTS.get
    # Parents come first this way round, so a box's first line already holds what it inherits.
    for start, end, tag, names in chain(reversed(layout.boxes), layout.line_boxes):
        own = tag_hints(tag, 0) | NAME_HINTS[names] if names else tag_hints(tag, 0)
        if not own:
            continue
        if offsets[end] - offsets[start] > wrapper_size:
            own = 0 if tag == "body" else own & _CONTENT_HINTS
            own |= tag_hints(tag, 0) if offsets[end] - offsets[start] < _SMALL_PAGE else 0
        if end - start == 1:
            hints[start] |= own
        elif own & ~hints[start]:
            hints[start:end] = [hints[start] | own] * (end - start)
    return np.fromiter(hints, np.int64, len(hints))


def _small_print(encoded: bytes, starts: np.ndarray) -> np.ndarray:
    found = np.zeros(len(starts), bool)
    near_end = max(0, len(encoded) - 3000)
    offsets = [at for mark in _SMALL_PRINT if (at := encoded.rfind(mark, near_end)) >= 0]
    found[starts.searchsorted(offsets, "right") - 1] = True
    return found
