"""Where a site map's circles, names and links go.

Sections stand in a column, related ones together, and links are arcs beside it. Unlike a
force layout, this leaves room for every name, in any script, and never overlaps two.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from .site_map import Section, SiteMap

MOST_DRAWN = 40
_MOST_ARCS = 60
_LARGEST_RADIUS = 46
_SMALLEST_RADIUS = 4
_SMALLEST_ROW = 26
_GAP = 6
_ARC_ROOM = 210
_WIDTH = 900


@dataclass(frozen=True, slots=True)
class Slice:
    genre: str
    start: float  # in hundredths of the circle
    length: float


@dataclass(frozen=True, slots=True)
class Circle:
    number: int  # in SiteMap.sections
    section: Section
    y: float
    radius: float
    slices: tuple[Slice, ...]


@dataclass(frozen=True, slots=True)
class Arc:
    ends: tuple[Circle, Circle]
    links: int
    path: str
    width: float


@dataclass(frozen=True, slots=True)
class Diagram:
    circles: tuple[Circle, ...]
    arcs: tuple[Arc, ...]
    x: float  # of the circles' centres
    text_x: float
    width: float
    height: float


def draw(site: SiteMap) -> Diagram:
    circles = _circles(site.sections[:MOST_DRAWN])
    by_number = {circle.number: circle for circle in circles}
    both_ways: Counter[tuple[int, int]] = Counter()
    for (source, target), links in site.links.items():
        if source in by_number and target in by_number:
            both_ways[min(source, target), max(source, target)] += links
    heaviest = both_ways.most_common(_MOST_ARCS)
    height = circles[-1].y + max(circles[-1].radius, _SMALLEST_ROW / 2) + _GAP
    x = _LARGEST_RADIUS + _GAP + (_ARC_ROOM if heaviest else 0)
    arcs = tuple(
        _arc(by_number[one], by_number[other], links, heaviest[0][1], x, height)
        for (one, other), links in heaviest
    )
    return Diagram(tuple(circles), arcs, x, x + _LARGEST_RADIUS + 2 * _GAP, _WIDTH, height)


def _circles(sections: Sequence[Section]) -> list[Circle]:
    """A circle's area is its section's size."""
    parents = [section.name.rpartition("/")[0] for section in sections]
    largest = len(sections[0].pages)
    circles, top = [], float(_GAP)
    for number in sorted(range(len(sections)), key=lambda n: parents.index(parents[n])):
        section = sections[number]
        radius = max(_SMALLEST_RADIUS, _LARGEST_RADIUS * math.sqrt(len(section.pages) / largest))
        row = max(2 * radius, _SMALLEST_ROW)
        circles.append(Circle(number, section, top + row / 2, radius, _slices(section)))
        top += row + _GAP
    return circles


def _slices(section: Section) -> tuple[Slice, ...]:
    slices, start = [], 0.0
    for genre, pages in section.genres.items():
        slices.append(Slice(genre, start, 100 * pages / len(section.pages)))
        start += slices[-1].length
    return tuple(slices)


def _arc(one: Circle, other: Circle, links: int, most: int, x: float, height: float) -> Arc:
    # The curve reaches three quarters of the way to its control points.
    bend = x - (_LARGEST_RADIUS + _ARC_ROOM * math.sqrt(abs(one.y - other.y) / height)) / 0.75
    path = f"M{x} {one.y:.1f}C{bend:.1f} {one.y:.1f} {bend:.1f} {other.y:.1f} {x} {other.y:.1f}"
    return Arc((one, other), links, path, 1 + 6 * math.sqrt(links / max(most, 10)))
