"""Trails form a tree. This cuts it at the level where a reader would see the sections."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..trails import Trail, is_opaque
from .site_graph import Site
from .vectors import cohesion, summing, unit_rows

DOMINANT = 0.6  # a part with more of the site than this says too little to be a section
COHESIVE = 1.25  # see vectors.cohesion
_NOTICEABLE = 0.02  # the share of a site from which a section counts towards the next two
_TOO_FEW = 5
HANDY = 10  # about as many as a site's main menu has entries
_CLOSELY_LINKED = 3.0
_SUBDIVIDED = 1 / 3
NEARLY_ALL = 0.85


@dataclass(frozen=True, slots=True, eq=False)
class Part:
    """Some of a site's pages, by their number in Site.pages."""

    rows: np.ndarray
    trail: Trail = ()  # that its pages share
    rest: bool = False  # what is left under the trail when the parts below it are taken out
    guessed: bool = False  # a piece of what is under the trail, found by links and content
    joined: int = 0  # how many smaller parts were added to it


def labels_of(parts: Sequence[Part]) -> np.ndarray:
    """For each page, the number of its part."""
    labels = np.zeros(sum(len(part.rows) for part in parts), int)
    for number, part in enumerate(parts):
        labels[part.rows] = number
    return labels


@dataclass(frozen=True, slots=True)
class Outline:
    site: Site
    trails: Sequence[Trail]
    doubting: bool = False  # whether numbers and parameters must prove that they mean something

    def cut(self) -> list[Part]:
        """The first level that has enough sections, and none that is most of the site."""
        parts = self._without_dominant([Part(np.arange(self.site.size))])
        while (count := self._noticeable(parts)) <= _TOO_FEW:
            deeper = [child for part in parts for child in self._opened(part)]
            if _distance(self._noticeable(deeper)) >= _distance(count):
                break
            parts = deeper
        return parts

    def below(self, part: Part) -> list[Part]:
        """The parts of the next level that divides this one; none if no level does."""
        children = [] if part.rest else self._children(part)
        if len(children) == 1 and len(children[0].rows) >= NEARLY_ALL * len(part.rows):
            children = self.below(children[0]) or (children if not part.trail else [])
        elif not self._believable(part, children):
            return []
        # Below the top, a few subfolders among many plain pages do not make a level.
        covered = sum(len(child.rows) for child in children)
        if not children or (part.trail and covered < _SUBDIVIDED * len(part.rows)):
            return []
        rest = np.setdiff1d(part.rows, np.concatenate([child.rows for child in children]))
        return [*children, Part(rest, part.trail, rest=True)] if len(rest) else children

    def _opened(self, part: Part) -> list[Part]:
        """One plain subfolder makes no level: it holds the articles, and the rest their lists."""
        children = self.below(part)
        named = [child for child in children if not child.rest]
        return children if len(named) > 1 or any(map(self.below, named)) else [part]

    def _without_dominant(self, parts: list[Part]) -> list[Part]:
        kept = []
        for part in parts:
            children = self.below(part) if len(part.rows) > DOMINANT * self.site.size else []
            kept += self._without_dominant(children) if children else [part]
        return kept

    def _children(self, part: Part) -> list[Part]:
        depth = len(part.trail)
        rows: defaultdict[str, list[int]] = defaultdict(list)
        for row in part.rows.tolist():
            if len(self.trails[row]) > depth:
                rows[self.trails[row][depth]].append(row)
        fewest = self.site.smallest
        # So many folders are one to a post or a product. The large ones among them still count.
        if sum(len(own) >= fewest for own in rows.values()) > 2 * math.sqrt(self.site.size):
            fewest = max(_NOTICEABLE * self.site.size, 3 * fewest)
        return [
            Part(np.array(own), (*part.trail, step))
            for step, own in rows.items()
            if len(own) >= fewest
        ]

    def _believable(self, part: Part, children: Sequence[Part]) -> bool:
        """Numbered folders are categories on one site, and buckets of ids on the next."""
        opaque = [child.rows for child in children if is_opaque(child.trail[-1])]
        if not self.doubting or 2 * sum(map(len, opaque)) < len(part.rows) or len(opaque) < 2:
            return True
        return is_borne_out(self.site, opaque)

    def _noticeable(self, parts: Sequence[Part]) -> int:
        fewest = max(_NOTICEABLE * self.site.size, self.site.smallest)
        # Many small parts count too: a level of sixty equal ones is not a level of none.
        small = sum(len(part.rows) for part in parts if len(part.rows) < fewest)
        return sum(len(part.rows) >= fewest for part in parts) + int(small / fewest / 2)


def is_borne_out(site: Site, groups: Sequence[np.ndarray]) -> bool:
    """Whether the pages of each group look alike, or are linked alike."""
    rows = np.concatenate(groups)
    labels = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    if cohesion(site.content[rows], labels) >= COHESIVE:
        return True
    # Two pages are near when one links to the other, or one list links to both.
    near = (summing(site.series) @ (site.telling_links + sparse.identity(site.size))).T.tocsr()
    return cohesion(unit_rows(near[rows]), labels) >= _CLOSELY_LINKED


def _distance(count: int) -> float:
    return abs(math.log(max(count, 1) / HANDY))
