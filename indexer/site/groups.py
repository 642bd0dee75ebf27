"""Groups of pages that are built alike: the same markup, in the same part of the site."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..core.page import Page
from .links import text_hash
from .trails import Trail, address_parts
from .word_lists import listed

_FEWEST_PAGES = 4
_FEWEST_IN_A_PART = 8
_EVERYWHERE = 0.9  # a name on this share of the pages tells none apart
_ALIKE = 0.9  # the share of their other names that two pages of one layout have in common
_MOST_LAYOUTS = 200
_MOST_EXAMPLES = 60
_FOLDERS = 2
_LONGEST_HOST = 255
_NUMBERED_FILE = re.compile(r"([a-z]{3,})[-_]\D{0,5}\d")

Names = frozenset[str]


class Build(NamedTuple):
    """All that a page's group depends on."""

    markup: str
    file_shape: str
    place: Trail  # its first folders, and the section in its breadcrumbs


KeptGroups = Mapping[str, Sequence[Build]]  # by key: some pages that the group once had


def build_of(page: Page) -> Build:
    folder, _, file = page.url.partition("?")[0].rpartition("/")
    # A page of the first release has only the words of its class names.
    markup = page.markup or page.words.get("names", "")
    return Build(markup, _file_shape(file), (*_folders(folder), *page.breadcrumbs[1:2]))


def examples(pages: Iterable[Page]) -> list[Build]:
    return list(dict.fromkeys(map(build_of, pages)))[:_MOST_EXAMPLES]


class PageGroups:
    """A key is made of what the group's pages share, so it does not depend on which they are."""

    def __init__(self, site: str, pages: Sequence[Page], kept: KeptGroups | None = None) -> None:
        self._site = site
        builds = list(map(build_of, pages))
        markups = Counter(build.markup for build in builds)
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
        every = map(self._steps, builds)
        self._sizes = Counter(steps[:end] for steps in every for end in range(2, len(steps) + 1))
        # A kept key passes to the groups that its pages would now be in; of two, the likelier.
        claims = Counter(
            (self._plain_key(build), key) for key, old in (kept or {}).items() for build in old
        )
        self._kept = dict(sorted(claims, key=lambda claim: (claims[claim], claim)))

    def key(self, page: Page) -> str:
        key = self._plain_key(build_of(page))
        return self._kept.get(key, key)

    def _plain_key(self, build: Build) -> str:
        """A folder or a section of only a few pages is no group of its own."""
        steps = self._steps(build)
        while len(steps) > 1 and self._sizes[steps] < _FEWEST_IN_A_PART:
            steps = steps[:-1]
        digest = text_hash("\n".join(steps)) >> 16
        return f"{self._site[-_LONGEST_HOST:]}#{digest:012x}"

    def _steps(self, build: Build) -> Trail:
        """From the broadest likeness to the narrowest."""
        return f"{self._layout_of(build.markup)}/{build.file_shape}", *build.place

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
