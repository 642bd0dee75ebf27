"""Asking the index which pages might hold a spelling."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

from ....indexer.core.document import Document
from ....indexer.core.selection import Selection, Term
from ....indexer.stores.plan import Boolean, Clause, OneOf, Prefix, plan
from ....indexer.stores.protocol import Store
from ....indexer.text.analyzer import Analyzer

CHARACTERS_READ = 30_000  # of a page

_LONGEST_ENDING = 5  # of those that a stem lacks
_SHORTEST_STEM = 3
_CONTEXT = 6  # characters on each side, by which a word's ends are told


class Lookup:
    """It sees only the pages that the selection's filters let through."""

    def __init__(self, store: Store, analyzer: Analyzer, selection: Selection) -> None:
        self.store, self.analyzer = store, analyzer
        self._wordless = replace(selection, terms=(), required=(), boosts=(), nothing=False)
        scope = plan(self._wordless, scored=False)
        self._scope = () if scope == Boolean() else (scope,)

    def ids(self, clauses: Sequence[Clause], size: int) -> list[list[str]]:
        if self._scope:
            clauses = [Boolean(must=(clause,), filters=self._scope) for clause in clauses]
        return self.store.find(clauses, size) if clauses else []

    def exist(self, clauses: Sequence[Clause]) -> list[bool]:
        unscored = [Boolean(filters=(clause,)) for clause in clauses]
        return list(map(bool, self.ids(unscored, 1)))

    def pages(self, clauses: Sequence[Clause], size: int) -> list[Document]:
        """The best few for each clause."""
        ids = list(dict.fromkeys(one for found in self.ids(clauses, size) for one in found))
        documents = self.store.documents(ids, brief=True) if ids else {}
        return [documents[one] for one in ids if one in documents]

    def having(self, terms: Iterable[Term], *, scored: bool = False) -> Clause:
        wanted = Selection(required=tuple(terms), everywhere=self._wordless.everywhere)
        return plan(wanted, scored=scored)

    def having_text(self, text: str) -> Clause:
        return self.having([Term(tuple(self.analyzer.words(text)))])

    def word_ends(self, text: str, start: int, end: int) -> set[int]:
        """Where words part around text[start:end], which is Chinese, counted from `start`."""
        first, last = start, end
        while first > max(start - _CONTEXT, 0) and _is_han(text[first - 1]):
            first -= 1
        while last < min(end + _CONTEXT, len(text)) and _is_han(text[last]):
            last += 1
        lengths = map(len, self.analyzer.words(text[first:last]))
        return set(accumulate(lengths, initial=first - start))


def starting_with(field: str, letters: str) -> Clause:
    """A stem may be shorter than what is typed of its word: educ, for educati."""
    shortest = max(len(letters) - _LONGEST_ENDING, _SHORTEST_STEM)
    stems = tuple(letters[:end] for end in range(shortest, len(letters)))
    if letters.endswith("y"):
        stems += (letters[:-1] + "i",)
    prefix = Prefix(field, letters)
    return Boolean(should=(prefix, OneOf(field, stems)), minimum=1) if stems else prefix


def names_of(document: Document) -> list[str]:
    """Its title, then the other terms by which its site knows it."""
    anchors = document.context.anchors if document.context else ()
    return [document.page.title, *anchors, *document.page.keywords]


def text_of(document: Document) -> str:
    page = document.own_page
    return f"{page.main_text}\n{page.side_text}"[:CHARACTERS_READ]


def _is_han(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff"
