"""What a reader is told of a section: its name, its keywords and its typical pages."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from ...text.folding import has_unspaced
from ..links import name_in
from ..titles import SiteNames, first_piece
from ..trails import Trail, address_parts, is_home, is_opaque
from .outline import NEARLY_ALL, Part
from .site_graph import Site
from .site_pages import line_keys
from .vectors import renumbered, summing

ALL_PAGES = "All pages"
OTHER_PAGES = "Other pages"
GENERAL = "General"  # the pages filed in a section itself, and in none of its subsections

_KEYWORDS = 6
_TYPICAL = 3
_MOST_IN_A_MENU = 3
_LONGEST_NAME = 40
_HEADING_OVERLAP = 0.8  # Dice's coefficient of the section and the pages that show the heading
_TITLE_WEIGHT = 3
_PAGE_NUMBER = re.compile(r"[\s,(（]*(?:\bpage\s*\d+.*|第\s*\d+\s*页.*)", re.IGNORECASE)
_UNPRINTABLE = re.compile("[\x00-\x20\x7f-\xa0\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


class Describer:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._holders = Counter(word for p in site.pages for word in _folded(p.keywords))

    def keywords(self, rows: np.ndarray) -> tuple[str, ...]:
        """Its pages' keywords that are commoner here than on the whole site."""
        pages = [self._site.pages[row] for row in rows]
        written = Counter(word for page in pages for word in page.keywords)
        spelling = {word.casefold(): word for word, _ in reversed(written.most_common())}
        here = Counter(word for page in pages for word in _folded(page.keywords))
        titled = Counter(
            word for page in pages for word in _folded(page.keywords) if word in page.title.lower()
        )
        share = len(rows) / self._site.size
        # A word's part in the divergence of the section from the site; titles count for more.
        scores = {
            word: (holders + _TITLE_WEIGHT * titled[word])
            * (math.log(holders / share / self._holders[word]) if share < 1 else 1)
            for word, holders in here.items()
        }
        ranked = sorted(scores, key=lambda word: (-scores[word], word))
        best = islice(_one_form_each(word for word in ranked if scores[word] > 0), _KEYWORDS)
        return tuple(spelling[word] for word in best)

    def typical(self, rows: np.ndarray) -> list[int]:
        """The pages nearest to its average text, with no title twice."""
        words = self._site.words[rows]
        nearness = words @ np.asarray(words.sum(axis=0)).ravel()
        # A list quotes the other pages, so it is near them all without being like any.
        listed = self._site.telling_links[rows].getnnz(axis=1)
        nearness /= np.where(listed > 2 * np.median(listed) + 2, 4, 1)
        chosen: dict[str, int] = {}
        for row in rows[np.argsort(-nearness, kind="stable")].tolist():
            page = self._site.pages[row]
            chosen.setdefault(self.title(row) or page.url, row)
            if len(chosen) == _TYPICAL:
                break
        return list(chosen.values())

    def title(self, row: int) -> str:
        """Without the site's name."""
        title = self._site.pages[row].title
        return self._names.short_title(title) or title

    def in_the_menus(self, rows: np.ndarray, folder: Trail) -> str:
        """What links call a folder, on a site whose script its addresses cannot spell."""
        pages = [self._site.pages[row] for row in rows]
        fronts = {page.address for page in pages if address_parts(page.url)[0] == folder}
        links: Counter[str] = Counter()
        targets: Counter[str] = Counter()
        for front in fronts:
            links.update(self._anchors[front])
            targets.update(self._anchors[front].keys())
        if 2 * len(fronts) <= len(rows):
            names = sorted(links, key=lambda name: (-links[name], name))[:1]
        else:
            # Every page is as like the folder's front as any other, as `room-7` is. The name must
            # be given to many of them or be in the menu, unless that lists the pages one by one.
            names = [
                n for n in links if 2 * targets[n] > len(rows) or 2 * links[n] >= self._site.size
            ]
            names.sort(key=lambda name: (-targets[name], -links[name], name))
            if len(names) > _MOST_IN_A_MENU and targets[names[0]] == 1:
                return ""
        fit = (name for name in names if not (name.isascii() or is_home(name)) and _is_short(name))
        return next(fit, "")

    def label(self, rows: np.ndarray) -> str:
        """For pages that the site does not name: their heading, their list, or their keywords."""
        lists = filter(None, map(self._short_title, self._lists(rows)))
        return self._heading(rows) or next(lists, "") or ", ".join(self.keywords(rows)[:3])

    def _short_title(self, row: int) -> str:
        title = self._names.short_title(self._site.pages[row].title)
        name = _PAGE_NUMBER.sub("", first_piece(title)).strip()
        return name if _is_short(name) else ""

    def _heading(self, rows: np.ndarray) -> str:
        """The title of one of these pages, if it stands on the others and seldom elsewhere."""
        titles = [title for title in dict.fromkeys(map(self._short_title, rows)) if title]
        keys = np.array([line_keys(title) for title in titles], np.uint64).ravel()
        here = _occurrences(self._lines(rows), keys)
        overlap = 2 * here / (len(rows) + _occurrences(self._all_lines, keys))
        if len(rows) < 3 or overlap.max(initial=0) < _HEADING_OVERLAP:
            return ""
        return titles[overlap.argmax() // 2]

    def _lists(self, rows: np.ndarray) -> list[int]:
        """The pages that link to most of the others, counting all the pages of a long list."""
        links = self._site.telling_links[rows][:, rows]
        series = renumbered(self._site.series[rows])
        listed = (summing(series) @ links).getnnz(axis=1)[series]
        # Of one list's pages, most links lead to the first.
        best = np.lexsort((-self._carriers[rows], -listed))[:3]
        enough = max(2 * np.median(listed), len(rows) / 10, min(len(rows) / 4, 10), 2)
        return rows[best[listed[best] >= enough]].tolist()

    def _lines(self, rows: Iterable[int]) -> np.ndarray:
        return np.sort(np.concatenate([self._site.pages[row].template for row in rows]))

    @cached_property
    def _all_lines(self) -> np.ndarray:
        return self._lines(range(self._site.size))

    @cached_property
    def _carriers(self) -> np.ndarray:
        return self._site.links.getnnz(axis=0)

    @cached_property
    def _names(self) -> SiteNames:
        return SiteNames(page.title for page in self._site.pages)

    @cached_property
    def _anchors(self) -> dict[int, Counter[str]]:
        """For the address of each page, the texts of the links to it."""
        anchors: dict[int, Counter[str]] = {page.address: Counter() for page in self._site.pages}
        for page in self._site.pages:
            for target, text in zip(page.links.tolist(), page.anchors, strict=True):
                if text and target in anchors and (name := name_in(text)):
                    anchors[target][name] += 1
        return anchors


def _is_short(name: str) -> bool:
    """A Chinese character says as much as three letters, and a longer name is a headline."""
    return len(name) * (3 if has_unspaced(name) else 1) <= _LONGEST_NAME


def _folded(words: Iterable[str]) -> Iterable[str]:
    return dict.fromkeys(map(str.casefold, words))


def _one_form_each(words: Iterable[str]) -> Iterator[str]:
    """Keywords are stemmed in English alone. Words that differ only in an ending are one."""
    kept: list[str] = []
    for word in words:
        starts = (max(4, len(word) - 2, len(other) - 2) for other in kept)
        if all(word[:start] != other[:start] for start, other in zip(starts, kept, strict=True)):
            kept.append(word)
            yield word


def _occurrences(ordered: np.ndarray, keys: np.ndarray) -> np.ndarray:
    return np.searchsorted(ordered, keys, "right") - np.searchsorted(ordered, keys)


def section_names(parts: Sequence[Part], describer: Describer, *, stated: bool) -> list[str]:
    """All different, with a slash between a section and the one above it, and nowhere else."""
    if len(parts) == 1:
        return [ALL_PAGES]
    top = _common_top(parts)
    names = []
    for part in parts:
        trail = part.trail[len(top) :] if part.trail[: len(top)] == top else part.trail
        steps = _steps(part, (trail or top[-1:]) if stated and part.trail else (), describer)
        name = "/".join(filter(None, map(_tidy, steps))) or "Pages"
        names.append(f"{name} and {part.joined} more" if part.joined else name)
    return list(_distinct(names))


def _common_top(parts: Sequence[Part]) -> Trail:
    """What nearly all trails start with, such as /catalog, is no part of a name."""
    pages: Counter[Trail] = Counter()
    for part in parts:
        pages.update({part.trail[:depth]: len(part.rows) for depth in range(len(part.trail))})
    return max((top for top in pages if pages[top] >= NEARLY_ALL * pages[()]), key=len, default=())


def _steps(part: Part, trail: Trail, describer: Describer) -> list[str]:
    steps = [step for step in trail if not is_opaque(step)]
    if part.rest and (steps or not part.trail):
        return [*steps, GENERAL] if steps else [OTHER_PAGES]
    if trail and not part.guessed and (name := describer.in_the_menus(part.rows, part.trail)):
        return [name]
    if part.guessed or not trail or is_opaque(trail[-1]):
        label = describer.label(part.rows) or "".join(trail[-1:])
        if steps and label.casefold() == steps[-1].casefold():
            label = ", ".join(describer.keywords(part.rows)[:3])
        return [*steps, label]
    return steps


def _tidy(step: str) -> str:
    step = _UNPRINTABLE.sub(" ", step.replace("/", "-")).strip()
    return step if len(step) <= _LONGEST_NAME else f"{step[: _LONGEST_NAME - 1].rstrip()}…"


def _distinct(names: Iterable[str]) -> Iterator[str]:
    taken: set[str] = set()
    for name in names:
        free, number = name, 1
        while free.casefold() in taken:
            number += 1
            free = f"{name} {number}"
        taken.add(free.casefold())
        yield free
