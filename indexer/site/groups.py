"""Groups of pages that are built alike: the same layout, in the same part of the site."""

from collections import Counter
from collections.abc import Sequence

from ..core.page import Page
from .links import text_hash
from .trails import Trail, address_parts

_FEWEST_PAGES = 4
_ALIKE = 0.6
_MOST_LAYOUTS = 100


class PageGroups:
    def __init__(self, host: str, pages: Sequence[Page]) -> None:
        self._host = host
        names = [_names(page) for page in pages]
        counts = Counter(name for each in names for name in each)
        self._recurring = frozenset(n for n, count in counts.items() if count >= _FEWEST_PAGES)
        self._everywhere = frozenset(n for n, count in counts.items() if count >= 0.9 * len(pages))
        self._layouts: list[frozenset[str]] = []
        kinds = Counter(each & self._recurring for each in names)
        for kind in sorted(kinds, key=lambda kind: (-kinds[kind], sorted(kind))):
            if len(self._layouts) < _MOST_LAYOUTS and self._layout(kind) is None:
                self._layouts.append(kind)
        self._folders = Counter(_folder(page) for page in pages)

    def key(self, page: Page) -> str:
        names = _names(page) & self._recurring
        layout = " ".join(sorted(self._layout(names) or names))
        folder = _folder(page)
        place = "/".join(folder if self._folders[folder] >= _FEWEST_PAGES else ())
        return f"{self._host}/{place}#{text_hash(layout):016x}"[:-8]

    def _layout(self, names: frozenset[str]) -> frozenset[str] | None:
        for layout in self._layouts:
            either = len((names | layout) - self._everywhere)
            if len((names & layout) - self._everywhere) >= _ALIKE * either:
                return layout
        return None


def _names(page: Page) -> frozenset[str]:
    return frozenset((page.markup or page.words.get("names", "")).split())


def _folder(page: Page) -> Trail:
    return address_parts(page.url)[0][:-1][:2]
