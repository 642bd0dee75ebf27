"""Coarser or finer sections than the default's. Each coarser one is made of whole finer ones."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..trails import Trail, shared_start
from .inferred_trails import subdivided
from .outline import Outline, Part, labels_of
from .vectors import Matrix, summing, unit_rows


def resized(outline: Outline, parts: Sequence[Part], resolution: float) -> list[Part]:
    """About `resolution` times as many sections, as far as the site allows."""
    wanted = len(parts) * resolution
    if resolution < 1:
        return _coarser(outline, list(parts), max(1, int(wanted)))
    return _finer(outline, list(parts), wanted)


def _finer(outline: Outline, parts: list[Part], wanted: float) -> list[Part]:
    """The largest first: by the site's next level, and when none is left by links and content."""
    for split in (outline.below, lambda part: _guessed(outline, part)):
        whole: list[Part] = []
        while parts and len(parts) + len(whole) < wanted:
            largest = max(parts, key=lambda part: len(part.rows))
            parts.remove(largest)
            if pieces := split(largest):
                parts += pieces
            else:
                whole.append(largest)
        parts += whole
    return parts


def _guessed(outline: Outline, part: Part) -> list[Part]:
    pieces = subdivided(outline.site, part.rows)
    return [Part(rows, part.trail, guessed=True) for rows in pieces] if len(pieces) > 1 else []


def _coarser(outline: Outline, parts: list[Part], wanted: int) -> list[Part]:
    """The smallest first: into the site's level above, and at the top into the most alike."""
    top = shared_start([part.trail for part in parts if part.trail])
    while len(parts) > wanted and (siblings := _smallest_family(parts, len(top))):
        parts = [*(part for part in parts if part not in siblings), _joined(siblings)]
    if len(parts) <= wanted:
        return parts
    sums: Matrix = summing(labels_of(parts)) @ outline.site.content
    likeness = (unit_rows(sums) @ unit_rows(sums).T).toarray()
    groups = {number: [number] for number in range(len(parts))}
    sizes = np.array([len(part.rows) for part in parts])
    while len(groups) > wanted:
        smallest = groups.pop(min(groups, key=lambda number: sizes[groups[number]].sum()))
        nearest = max(groups, key=lambda number: likeness[number, smallest].mean())
        groups[nearest] += smallest
    return [_under_the_largest([parts[n] for n in numbers]) for numbers in groups.values()]


def _under_the_largest(parts: Sequence[Part]) -> Part:
    largest = max(parts, key=lambda part: len(part.rows))
    return replace(largest, rows=_rows(parts), joined=len(parts) - 1)


def _smallest_family(parts: Sequence[Part], top: int) -> list[Part]:
    under: defaultdict[Trail, list[Part]] = defaultdict(list)
    for part in parts:
        for depth in range(top + 1, len(part.trail) + 1):
            under[part.trail[:depth]].append(part)
    families = [family for family in under.values() if len(family) > 1]
    return min(families, key=lambda family: sum(len(part.rows) for part in family), default=[])


def _joined(parts: Sequence[Part]) -> Part:
    return Part(_rows(parts), shared_start([part.trail for part in parts]))


def _rows(parts: Sequence[Part]) -> np.ndarray:
    return np.sort(np.concatenate([part.rows for part in parts]))
