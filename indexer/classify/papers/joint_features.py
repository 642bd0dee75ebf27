"""What Gu et al. count in a page's tree, such as joint features: a CSS selector with a word."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from selectolax.lexbor import LexborNode, SelectolaxError

from ...core.errors import InputError
from ...core.page import Page
from ...page.extractors.html_tree import parse_html
from ...text.folding import has_han, has_unspaced, simplify

_REMEMBERED_PAGES = 20_000
_ARROW = "=>"
_EXAMPLE = f"div.place {_ARROW} 项目"


@dataclass(frozen=True, slots=True)
class _Rule:
    text: str
    selector: str
    words: tuple[str, ...]
    pattern: re.Pattern[str]


def parse_rules(text: str, name: str) -> tuple[str, ...]:
    """The rules of a file, checked. A line is `SELECTOR => WORD`, or `... => WORD | WORD`."""
    rules = []
    for number, line in enumerate(text.splitlines(), 1):
        line = " ".join(line.split())
        if line and line != "#" and not line.startswith("# "):  # `#ask` is a selector
            try:
                rules.append(_rule(line).text)
            except ValueError as error:
                raise InputError(
                    f"{name}, line {number}: {error}. Write a rule as: {_EXAMPLE}"
                ) from error
    if not rules:
        raise InputError(f"{name} holds no rule. Write one a line, as: {_EXAMPLE}")
    return tuple(dict.fromkeys(rules))


@lru_cache(maxsize=8)
def joint_counter(rules: tuple[str, ...]) -> Callable[[Page], Counter[str]]:
    """A function from a page to each rule's number of matching elements."""
    if not rules:
        return lambda page: Counter()
    return MarkupCounts(partial(_count, [_rule(text) for text in rules]))


def _count(rules: Sequence[_Rule], page: Page, root: LexborNode) -> Counter[str]:
    visible = _fold(f"{page.title}\n{page.text}")
    selected: dict[str, list[str]] = {}
    counts: Counter[str] = Counter()
    for rule in rules:
        # Selectors are slow, and few rules' words stand on any one page.
        if any(word in visible for word in rule.words):
            if rule.selector not in selected:
                selected[rule.selector] = _fold("\0".join(texts(root, rule.selector))).split("\0")
            counts[rule.text] = sum(
                any(word in text for word in rule.words) and rule.pattern.search(text) is not None
                for text in selected[rule.selector]
            )
    return +counts


def _rule(text: str) -> _Rule:
    selector, _, listed = (part.strip() for part in text.rpartition(_ARROW))
    words = tuple(word for part in listed.split("|") if (word := _fold(part)))
    if not selector or not words:
        raise ValueError(f"a rule needs a selector, '{_ARROW}' and a word")
    if not _is_selector(selector):
        raise ValueError(f"'{selector}' is not a CSS selector")
    return _Rule(text, selector, words, re.compile("|".join(map(_word_pattern, words))))


def _word_pattern(word: str) -> str:
    """Chinese is found anywhere, but `news` is not found in `newsletter`."""
    if has_unspaced(word):
        return re.escape(word)
    before = "(?<![a-z])" if word[0].isalpha() else ""
    after = "(?![a-z])" if word[-1].isalpha() else ""
    return f"{before}{re.escape(word)}{after}"


def _fold(text: str) -> str:
    text = " ".join(text.lower().split())
    return simplify(text) if has_han(text) else text


class MarkupCounts:
    """Something counted in a page's tree; nothing for a page without its HTML.

    Counts are remembered, since two levels and every fold ask about the same pages again.
    """

    def __init__(self, count: Callable[[Page, LexborNode], Counter[str]]) -> None:
        self._count = count
        self._seen: dict[tuple[str, int], Counter[str]] = {}

    def __call__(self, page: Page) -> Counter[str]:
        if not page.html:
            return Counter()
        key = page.url, hash(page.html)
        if (counts := self._seen.get(key)) is None:
            if len(self._seen) >= _REMEMBERED_PAGES:
                self._seen.clear()
            root = _tree(page.html)
            counts = self._seen[key] = self._count(page, root) if root else Counter()
        return counts


def texts(root: LexborNode, selector: str) -> list[str]:
    """Of the outermost matches alone, so that a word counts once however deeply it is wrapped."""
    outermost = f":is({selector}):not(:is({selector}) *)"
    return [element.text(separator=" ") for element in root.css(outermost)]


def _is_selector(selector: str) -> bool:
    try:
        if root := _tree("<p>"):
            root.css(selector)  # alone, since :is() forgives a bad part of a list
            texts(root, selector)
    except SelectolaxError:
        return False
    return True


def _tree(html: str) -> LexborNode | None:
    root = parse_html(html.encode(errors="replace"))
    if root:
        root.strip_tags(["script", "style"])
    return root
