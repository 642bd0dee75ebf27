"""What to offer while a query is typed: ways to finish it, and pages.

Each is read off a page that the index lists at that moment, so nothing outlives its page.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from ...indexer.core.selection import Filters, Selection
from ...indexer.core.tuning import NO_TUNING, Tuning
from ...indexer.stores.plan import Boolean, Clause, Phrase
from ...indexer.stores.protocol import Preview, Store
from ...indexer.text.analyzer import Analyzer
from ...indexer.text.folding import HAN, compiled, fold_word, has_han, simplify
from ...indexer.text.queries import has_keywords, within
from ...indexer.text.query_syntax import split_query
from .spelling.lookup import CHARACTERS_READ, Lookup, starting_with
from .spelling.pieces import WORD, pieces_of
from .spelling.romanised import pinyin_fix
from .tuned_selection import without_hidden

SUGGESTIONS = 8
MOST_SUGGESTIONS = 50

_LONGEST_QUERY = 100  # characters; nobody types more and waits for help
_MOST_PLACES = 20  # on one page
_LAST_WORD = rf"[{HAN}]+$|{WORD}$|\d+$"
_WORD = rf"{WORD}|\d+"
_NEXT_WORD = re.compile(r" ([A-Za-z]+)\b")


@dataclass(frozen=True, slots=True)
class Suggestion:
    text: str  # a query, or a page's title; plain text
    url: str | None = None


def suggest(
    store: Store,
    analyzer: Analyzer,
    text: str,
    filters: Filters,
    size: int = SUGGESTIONS,
    tuning: Tuning = NO_TUNING,
) -> list[Suggestion]:
    """Completed queries, then pages. Up to half are queries, or more if pages are few."""
    if len(text) > _LONGEST_QUERY:
        return []
    query = split_query(text)
    scope = Selection(filters=query.filters, exclusions=query.exclusions, listed_only=True)
    scope = within(without_hidden(scope, filters, tuning), filters)
    typed = " ".join(text.encode(errors="replace").decode().split())
    if scope.nothing or not query.text or not typed.endswith(query.text.split()[-1]):
        return []
    lookup = Lookup(store, analyzer, scope)
    queries, pages = _Completer(typed, query.text, lookup).complete(size)
    if not pages and (chinese := _from_pinyin(typed, lookup)):
        more, pages = _Completer(chinese, split_query(chinese).text, lookup).complete(size)
        queries = [*more, *queries]
    queries = [one for one in dict.fromkeys(queries) if _folded(one) != _folded(typed)]
    queries = queries[: max(size // 2, size - len(pages))]
    return [*map(Suggestion, queries), *pages][:size]


class _Completer:
    def __init__(self, typed: str, words: str, lookup: Lookup) -> None:
        """`words` is what is typed, less its operators."""
        self._lookup = lookup
        last = compiled(_LAST_WORD).search(words)
        self._typed_last = last[0] if last else ""
        self._last = _folded(self._typed_last)
        self._head = typed.removesuffix(self._typed_last)
        self._before = lookup.analyzer.words(words.removesuffix(self._typed_last))
        # "college of" goes on only as some page does, where "college" may take any word.
        previous = "".join(self._head.lower().split()[-1:])
        is_link = previous.isalpha() and not has_keywords(previous, lookup.analyzer)
        self._link = previous if is_link else ""

    def complete(self, size: int) -> tuple[list[str], list[Suggestion]]:
        """From the titles, or where they give nothing, from the text."""
        if not (self._last or self._before):
            return [], []
        endings: Counter[str] = Counter()
        titles: dict[str, str] = {}
        for page in self._pages("title", size):
            found = list(self._endings(page.title))
            endings.update(dict.fromkeys(found, 1))
            if found or not self._last:
                titles.setdefault(page.title, page.url)
        if not titles and self._last:
            for page in self._pages("body", size):
                endings.update(dict.fromkeys(self._endings(page.text[:CHARACTERS_READ]), 1))
        ranked = sorted(endings, key=lambda ending: (-endings[ending], len(ending), ending))
        queries = [self._head + one for one in ranked if one]
        return queries, [Suggestion(*page) for page in titles.items()]

    def _pages(self, zone: str, size: int) -> list[Preview]:
        """The shortest first, since a section's title is shorter than its articles'."""
        lookup = self._lookup
        before = [self._holding(zone, word) for word in dict.fromkeys(self._before)]
        if not self._last:
            clause: Clause = Boolean(must=tuple(before))
        elif has_han(self._last) or self._last.isdigit():
            last = self._holding(zone, self._last)
            clause = Boolean(must=(*before, last)) if before else last
        else:
            whole = self._holding(zone, "".join(lookup.analyzer.words(self._last)[:1]))
            clause = Boolean(
                must=tuple(before),
                should=(whole,),
                filters=(starting_with(f"{zone}_words", self._last),),
            )
        [ids] = lookup.ids([clause], size)
        previews = lookup.store.previews(ids) if ids else {}
        pages = [previews[one] for one in ids if one in previews]
        return sorted(pages, key=lambda page: (len(page.title), len(page.url)))

    def _holding(self, zone: str, word: str) -> Clause:
        if has_han(word):
            return Phrase(f"{zone}_units", tuple(word), 1.0)
        return Phrase(f"{zone}_words", (word,), 1.0)

    def _endings(self, text: str) -> Iterator[str]:
        """The last word finished as the text has it, and with the word that follows there.

        An empty ending is a match that makes no query.
        """
        if has_han(self._last):
            yield from self._han_endings(text)
        elif self._last:
            for found in compiled(_WORD).finditer(text):
                if not fold_word(found[0]).startswith(self._last):
                    continue
                if not self._follows_link(text, found.start()):
                    yield ""
                else:
                    word = found[0].lower()
                    yield word
                    after = _NEXT_WORD.match(text, found.end())
                    if after and has_keywords(after[1], self._lookup.analyzer):
                        yield f"{word} {after[1].lower()}"

    def _follows_link(self, text: str, at: int) -> bool:
        return not self._link or text[max(at - 20, 0) : at].lower().split()[-1:] == [self._link]

    def _han_endings(self, text: str) -> Iterator[str]:
        folded, analyzer, at = simplify(text), self._lookup.analyzer, -1
        for _ in range(_MOST_PLACES):
            if (at := folded.find(self._last, at + 1)) < 0:
                return
            length = len(self._last)
            ends = self._lookup.word_ends(folded, at, at + length)
            yield self._typed_last if length in ends and length > 1 else ""
            if 0 in ends or length > 1:
                start = max(end for end in ends if end <= length)
                for end in sorted(end for end in ends if end > length)[: 1 + (start < length)]:
                    word, start = folded[at + max(start, 0) : at + end], end
                    if len(word) < 2 or not has_keywords(word, analyzer):
                        break
                    yield self._typed_last + text[at + length : at + end]


def _from_pinyin(typed: str, lookup: Lookup) -> str | None:
    """The query with the pinyin at its end as Chinese."""
    pieces = pieces_of(typed)
    if not pieces or pieces[-1].is_han or pieces[-1].end < len(typed):
        return None
    for row in dict.fromkeys([tuple(pieces), tuple(pieces[-2:]), tuple(pieces[-1:])]):
        if fix := pinyin_fix(row, (), lookup, unfinished=True, suggesting=True):
            # An anchor text may be all that is left of a deleted page.
            found = lookup.exist([lookup.having_text(fix.text)])[0]
            return typed[: fix.start] + fix.text if found else None
    return None


def _folded(text: str) -> str:
    return fold_word(simplify(text) if has_han(text) else text)
