"""Which lines are the main text, which the rest of the page's own content, and which menus."""

from dataclasses import dataclass

import numpy as np

from .layout import Layout
from .lines import Lines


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
    linked = lines.link_size > 0.6 * lines.size
    menus = lines.hinted("nav", "footer", "sidebar", "breadcrumb", "overlay")
    menus |= linked & (lines.size < 20)
    side = ~menus & (linked | lines.hinted("related", "social", "promotion", "comment", "control"))
    main = ~menus & ~side
    return Regions(main, side, menus) if main.any() else all_main(lines)
