"""The lines that a site repeats around its pages' own content."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress, groupby

from ..core.page import Page
from .trails import unpaged_title

FEWEST_PAGES = 5  # fewer cannot tell a template from pages that happen to agree
_NEARLY_ALL = 0.8
_MOST_HOMES = 2
_RECURRING_SHARE = 0.01
_SHORTEST_RUN = 3
_SENTENCE = 40  # characters
_HEADLINE = 6
_TEASER_LINES = 3  # from a teaser's headline to its text
_AROUND_A_STEP = " /|\\>»›→＞-:："


class Template:
    """A line on most pages is the template's. A rarer one must also look like a menu.

    That leaves a page the values that it shares with others, such as a price or an author.
    """

    def __init__(self, pages: Sequence[Page]) -> None:
        pages = _distinct([page for page in pages if page.has_html])
        seen: Counter[str] = Counter()
        as_main: Counter[str] = Counter()
        as_side: Counter[str] = Counter()
        for page in pages:
            seen.update(set(page.text.split("\n")))
            as_main.update(set(page.main_text.split("\n")))
            as_side.update(set(page.side_text.split("\n")))
        fewest = max(FEWEST_PAGES, _RECURRING_SHARE * len(pages))
        self._recurring = {line for line, count in seen.items() if count >= fewest}
        self._on_half = {line for line in self._recurring if 2 * seen[line] >= len(pages)}
        self._certain = {
            line
            for line in self._recurring
            if seen[line] > 2 * (as_main[line] + as_side[line])  # in the menus, on most pages
            or seen[line] >= _NEARLY_ALL * len(pages)
            or (line in self._on_half and (len(line) >= _SENTENCE or as_side[line] > as_main[line]))
        }
        # The address in every footer is the content of the contact page.
        self._at_home = {line for line in self._recurring if as_main[line] <= _MOST_HOMES}
        self._headlines = _headlines(pages, self._recurring - self._at_home)
        self._has_trails = sum(len(page.breadcrumbs) > 1 for page in pages) >= FEWEST_PAGES

    def lines_of(self, page: Page) -> set[str]:
        """Those of the page's main text and side text that are the template's."""
        if not page.has_html:  # what PDFs or a table's rows have in common is still their content
            return set()
        lines = page.text.split("\n")
        main = set(page.main_text.split("\n"))
        content = main.union(page.side_text.split("\n"))
        found = (content & self._recurring) - (main & self._at_home)
        if unsure := found - self._certain:
            linked = {lines[at] for at in page.link_lines}
            if links := unsure & linked:
                unsure -= links & self._on_half | links.intersection(self._runs(lines, linked))
            found -= unsure
        if self._has_trails:
            trail = trail_lines(lines, page.breadcrumbs)
            found |= content.intersection(lines[trail.start : trail.stop])
        return {line for line in found if not self._belongs_to(page, line)}

    def _runs(self, lines: Sequence[str], linked: set[str]) -> Iterable[str]:
        """Recurring links in a row, as in one section's sidebar."""
        for recurs, run in groupby(lines, self._recurring.__contains__):
            if recurs and len(links := [line for line in run if line in linked]) >= _SHORTEST_RUN:
                yield from links

    def _belongs_to(self, page: Page, line: str) -> bool:
        """Other pages repeat an article's headline and opening, to lead to it."""
        return line in page.title or any(
            headline in page.title for headline in self._headlines.get(line, ())
        )


def _distinct(pages: Sequence[Page]) -> list[Page]:
    """The copies of one article, and the pages of its comments, would make its text a template."""
    articles = {
        (unpaged_title(page.title), max(page.main_text.split("\n"), key=len)): page
        for page in pages
    }
    return list(articles.values())


def _headlines(pages: Sequence[Page], lines: set[str]) -> dict[str, set[str]]:
    """For each sentence among `lines`, the links that stand just above it."""
    sentences = {line for line in lines if len(line) >= _SENTENCE}
    above: defaultdict[str, set[str]] = defaultdict(set)
    for page in pages if sentences else ():
        text, linked = page.text.split("\n"), set(page.link_lines)
        for at in compress(range(len(text)), map(sentences.__contains__, text)):
            near = range(max(0, at - _TEASER_LINES), at)
            links = (text[each] for each in near if each in linked or not page.anchors)
            above[text[at]].update(link for link in links if len(link) >= _HEADLINE)
    return above


def trail_lines(lines: Sequence[str], steps: Sequence[str]) -> range:
    """Where the breadcrumbs stand: all on one line, or a step a line."""
    if len(steps) < 2:
        return range(0)
    for at, line in enumerate(lines):
        if steps[0] not in line:
            continue
        if all(step in line for step in steps):
            return range(at, at + 1)
        run = [following.strip(_AROUND_A_STEP) for following in lines[at : at + 2 * len(steps)]]
        if list(filter(None, run))[1 : len(steps)] == list(steps[1:]):
            return range(at, at + run.index(steps[-1]) + 1)
    return range(0)
