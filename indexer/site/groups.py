"""Groups of pages that are built alike: the same markup, in the same part of the site."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from ..core.page import Page
from .links import text_hash
from .trails import Trail, address_parts
from .word_lists import listed

_FEWEST_PAGES = 4
_EVERYWHERE = 0.9  # a name on this share of the pages tells none apart
_ALIKE = 0.9  # the share of their other names that two pages of one layout have in common
_MOST_LAYOUTS = 200
_FOLDERS = 2
_NUMBERED_FILE = re.compile(r"([a-z]{3,})[-_]\D{0,5}\d")

Names = frozenset[str]


class PageGroups:
    """A key is made of what the group's pages share, so it does not depend on which they are."""

    def __init__(self, site: str, pages: Sequence[Page]) -> None:
        self._site = site
        markups = Counter(map(_markup, pages))
        counts: Counter[str] = Counter()
        for markup, count in markups.items():
            counts.update(dict.fromkeys(markup.split(), count))
        self._recurring = Names(name for name in counts if counts[name] >= _FEWEST_PAGES)
        everywhere = _EVERYWHERE * len(pages)
        self._everywhere = Names(name for name in counts if counts[name] >= everywhere)
        variants: Counter[Names] = Counter()
        for markup, count in markups.items():
            variants[self._recurring.intersection(markup.split())] += count
        # The commonest variant of a layout stands for it.
        self._layouts: dict[Names, str] = {}
        for names in sorted(variants, key=lambda names: (-variants[names], sorted(names))):
            if len(self._layouts) < _MOST_LAYOUTS:
                layout = self._layout(names)
                if layout == _spelt(names):
                    self._layouts[names - self._everywhere] = layout
        self._layout_of = lru_cache(maxsize=len(markups) + 1000)(self._markup_layout)
        self._sizes = Counter(
            steps[:depth] for steps in map(self._steps, pages) for depth in range(2, len(steps) + 1)
        )

    def key(self, page: Page) -> str:
        """A folder or a section of only a few pages is no group of its own."""
        steps = self._steps(page)
        while len(steps) > 1 and self._sizes[steps] < _FEWEST_PAGES:
            steps = steps[:-1]
        digest = text_hash("\n".join(steps)) >> 16
        return f"{self._site[-100:]}#{digest:012x}"

    def _steps(self, page: Page) -> Trail:
        """From the broadest likeness to the narrowest."""
        folder, _, file = page.url.partition("?")[0].rpartition("/")
        layout = f"{self._layout_of(_markup(page))}/{_file_shape(file)}"
        return layout, *_folders(folder), *page.breadcrumbs[1:2]

    def _markup_layout(self, markup: str) -> str:
        return self._layout(self._recurring.intersection(markup.split()))

    def _layout(self, names: Names) -> str:
        telling = names - self._everywhere
        for other, layout in self._layouts.items():
            shared = len(telling & other)
            if shared >= _ALIKE * (len(telling) + len(other) - shared):
                return layout
        return _spelt(names)


def _spelt(names: Names) -> str:
    return " ".join(sorted(names))


def _markup(page: Page) -> str:
    """A page of the first release has only the words of its class names."""
    return page.markup or page.words.get("names", "")


@lru_cache(maxsize=4096)
def _folders(folder: str) -> Trail:
    return address_parts(f"{folder}/")[0][:_FOLDERS]


def _file_shape(file: str) -> str:
    """`thread-12-1.html` is `thread#`, `4711.html` is `#` and `about.html` is `*`."""
    name = file.lower().partition(".")[0]
    if not name or name in listed("front_files"):
        return ""
    if numbered := _NUMBERED_FILE.match(name):
        return f"{numbered[1]}#"
    return "#" if 2 * sum(map(str.isdigit, name)) >= len(name) else "*"
