"""Which lines are the main text, which the rest of the page's own content, and which menus."""

from dataclasses import dataclass

import numpy as np

from .hints import FRAMING
from .layout import Layout
from .line_features import hint_features, text_features
from .line_model import shipped_line_model
from .lines import Lines

_MAIN_CHANCE = 0.4
_POSSIBLY, _PROBABLY, _SURELY = 0.2, 0.5, 0.7
_LABEL, _PARAGRAPH = 20, 300  # sizes in bytes
_NEARBY = np.ones(7)
_MOST_LINES = 50_000  # the model needs 1.5 KB a line, and so long a page is nearly all content


@dataclass(frozen=True, slots=True)
class Regions:
    """Masks over the lines. Each line is in exactly one."""

    main: np.ndarray
    side: np.ndarray
    menus: np.ndarray

    def around_content(self) -> list[bool]:
        """For each line, and the end of the page, whether an object just before it is content."""
        own = np.concatenate(([False], ~self.menus, [False]))
        return (own[:-1] | own[1:]).tolist() if own.any() else [True] * (len(own) - 1)


def all_main(lines: Lines) -> Regions:
    none = np.zeros(len(lines.size), bool)
    return Regions(~none, none, none)


def selected_regions(layout: Layout) -> Regions:
    """What a user's selectors took is the main text, and all else is menus."""
    main = np.zeros(len(layout.lines), bool)
    for start, end in layout.taken_spans():
        main[start:end] = True
    return Regions(main, np.zeros_like(main), ~main)


def find_regions(layout: Layout, lines: Lines, title: str) -> Regions:
    suspect = (2 * lines.link_size > lines.size) | lines.small_print | lines.hinted(*FRAMING)
    if not suspect.any():
        return all_main(lines)
    if len(layout.lines) > _MOST_LINES:
        menus = lines.hinted("nav", "footer")
        return Regions(~menus, np.zeros_like(menus), menus)
    features = np.concatenate((text_features(layout, lines, title), hint_features(lines.hints)))
    main_chance, menu_chance = shipped_line_model().chances(features.T).T
    declared = lines.hinted("frame") & ~lines.hinted("article", "post", "comment")
    declared[: _opening_menu(lines)] = True
    main_chance[declared & (lines.size < _PARAGRAPH)] *= 0.3
    # A page always has main text: where no line is likely, the likeliest are taken.
    main = main_chance >= min(_MAIN_CHANCE, 0.6 * main_chance.max())
    menus = (declared | _likely_menus(menu_chance, suspect, lines)) & ~main
    return Regions(main, ~(main | menus), menus)


def _opening_menu(lines: Lines) -> int:
    """The number of short links that a page starts with, if its content clearly follows them."""
    count = int(((lines.link_size == lines.size) & (lines.size <= _LABEL)).argmin())
    return count if count >= 3 and 3 * lines.starts[count] < len(lines.encoded) else 0


def _likely_menus(chance: np.ndarray, suspect: np.ndarray, lines: Lines) -> np.ndarray:
    """Menus are not searched, so the less a line looks like one, the surer the model must be."""
    near_suspect = np.convolve(suspect, _NEARBY)[3:-3] > 0
    menus = (suspect & (chance > _PROBABLY)) | (near_suspect & (chance > _SURELY))
    menus &= (
        (lines.size - lines.link_size < _PARAGRAPH) | lines.small_print | lines.hinted("overlay")
    )
    return menus | (lines.hinted("nav", "footer") & (chance > _POSSIBLY))
