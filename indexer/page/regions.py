"""Which lines are the main text, which the rest of the page's own content, and which menus."""

from dataclasses import dataclass

import numpy as np

from .layout import Layout
from .line_features import hint_features, text_features
from .line_model import shipped_line_model
from .lines import Lines

_MAIN_CHANCE = 0.4
_POSSIBLY, _MENU_CHANCE, _SURELY = 0.2, 0.5, 0.7
_PARAGRAPH = 300
_NEARBY = np.ones(7)
_MOST_LINES = 50_000  # the model needs 2 KB a line, and so long a page is nearly all content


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


def find_regions(layout: Layout, lines: Lines, title: str) -> Regions:
    if not 0 < len(layout.lines) <= _MOST_LINES:
        menus = lines.hinted("nav", "footer")
        return Regions(~menus, np.zeros_like(menus), menus)
    features = np.concatenate((text_features(layout, lines, title), hint_features(lines.hints)))
    main_chance, menu_chance = shipped_line_model().chances(features.T).T
    return decide(main_chance, menu_chance, lines)


def decide(main_chance: np.ndarray, menu_chance: np.ndarray, lines: Lines) -> Regions:
    """Menus are not searched, so a line needs more than the model's word to be one."""
    named = lines.hinted("nav", "footer")
    declared = lines.hinted("frame") & ~lines.hinted("article", "post", "comment")
    main_chance = main_chance * np.where(declared & (lines.size < _PARAGRAPH), 0.3, 1)
    # A page always has main text: where no line is likely, the likeliest are taken.
    main = main_chance >= min(_MAIN_CHANCE, 0.6 * main_chance.max())
    suspect = named | (2 * lines.link_size > lines.size) | lines.small_print
    suspect |= lines.hinted("header", "sidebar", "overlay")
    near_suspect = np.convolve(suspect, _NEARBY)[3:-3] > 0
    menus = np.where(suspect, menu_chance > _MENU_CHANCE, near_suspect & (menu_chance > _SURELY))
    menus = (menus | declared | (named & (menu_chance > _POSSIBLY))) & ~main
    return Regions(main, ~main & ~menus, menus)
