"""Deciding whether a query is respelt, and how."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

from ....indexer.core.selection import Selection, Term
from ....indexer.stores.plan import Boolean, Clause, Phrase, Prefix, plan
from ....indexer.stores.protocol import Store
from ....indexer.text.analyzer import Analyzer
from ..interpretation import Interpretation, read_query
from ..options import SearchOptions
from .lookup import Lookup
from .pieces import Fix, Piece, fixed, pieces_of
from .romanised import pinyin_fix

_MOST_PIECES = 24
_MOST_SUSPECTS = 4
_MOST_PINYIN_TRIES = 8


class Corrector:
    def __init__(
        self, store: Store, analyzer: Analyzer, query: Interpretation, options: SearchOptions
    ) -> None:
        self._query, self._options, self._analyzer = query, options, analyzer
        self._lookup = Lookup(store, analyzer, query.selection)
        self._pieces = pieces_of(query.text)[:_MOST_PIECES]
        self._known = query.selection.terms  # the terms that some page has

    def corrected(self, *, matched: bool) -> Interpretation | None:
        """`matched` says that the query finds pages as typed, and so needs stronger reasons."""
        selection = self._query.selection
        if matched and selection.minimum == len(selection.terms):
            return self._first_to_match(self._with_homophones(self._finished(), shortest=3))
        held = self._lookup.exist([self._lookup.having([term]) for term in selection.terms])
        self._known = tuple(compress(selection.terms, held))
        unknown = [piece for piece in self._pieces if self._is_unknown(piece)][:_MOST_SUSPECTS]
        fixes = self._mend_letters(unknown)
        if not matched:  # else it is a sentence, whose other words would hide a wrong guess
            fixes = self._with_homophones(fixes, shortest=2)
            if found := self._first_to_match(fixes):
                return found
            if not unknown and (found := self._with_real_word()):
                return found
        query = self._respelt([fix for fix in fixes if fix.sure])
        return query if matched or not query else self._with_second_slip(query)

    def _with_second_slip(self, query: Interpretation) -> Interpretation:
        """No page has all the mended words either, as when the last is half typed too."""
        mended = replace(query, text=query.corrected)
        again = Corrector(self._lookup.store, self._analyzer, mended, self._options)
        found = again._with_real_word()
        return replace(found, text=query.text) if found else query

    def _with_real_word(self) -> Interpretation | None:
        return next(filter(None, (self._first_to_match([fix]) for fix in self._real_words())), None)

    def _with_homophones(self, fixes: list[Fix], *, shortest: int) -> list[Fix]:
        runs = [piece for piece in self._pieces if piece.is_han and len(piece.folded) >= shortest]
        for piece in runs[:_MOST_SUSPECTS]:
            from .homophones import Homophones  # which loads the segmenter

            for fix in Homophones(piece, self._lookup).fixes(self._context([piece]), shortest):
                if not any(map(fix.overlaps, fixes)):
                    fixes = [*fixes, fix]
        return fixes

    def _finished(self) -> list[Fix]:
        """No page says "vision and miss", though some have its words, and a title goes on."""
        keywords = list(filter(self._terms_of, self._pieces))
        if len(keywords) < 2 or keywords[-1].is_han or not self._is_last(keywords[-1]):
            return []
        lookup, (before, last) = self._lookup, keywords[-2:]
        typed = self._query.text[before.start : last.end]
        others = (Phrase("title_words", term.words, 1.0) for term in self._other_terms([last]))
        longer = Boolean(
            filters=(*others, Prefix("title_words", last.folded)),
            must_not=tuple(Phrase("title_words", one.words, 1.0) for one in self._terms_of(last)),
        )
        if not lookup.exist([longer])[0] or lookup.exist([lookup.having_text(typed)])[0]:
            return []
        fix = self._as_word(last, known=True)
        if not (fix and fix.text.lower().startswith(last.folded)):
            return []
        return [replace(fix, others=(last.folded, *fix.others))]  # what matched as typed stays

    def _mend_letters(self, unknown: Sequence[Piece]) -> list[Fix]:
        fixes: list[Fix] = []
        for piece in unknown:
            if any(fix.overlaps(piece) for fix in fixes):
                continue
            pinyin = self._as_pinyin(piece, fixes)
            word = None if pinyin and not pinyin.cost else self._as_word(piece, known=False)
            if found := [fix for fix in (word, pinyin) if fix]:
                fixes.append(min(found, key=lambda fix: (fix.start - fix.end, fix.cost)))
        return fixes

    def _real_words(self) -> Iterator[Fix]:
        """Each word is on some page, but none has them all: one may be a slip for another."""
        words = [piece for piece in self._pieces if not piece.is_han and self._terms_of(piece)]
        if len(self._pieces) > 1:
            for piece in words[::-1][:_MOST_SUSPECTS]:
                if fix := self._as_word(piece, known=True) or self._as_pinyin(piece, ()):
                    yield fix

    def _as_word(self, piece: Piece, *, known: bool) -> Fix | None:
        from .typos import Suspect, spaces_fix, word_fix  # rapidfuzz is slow to import

        text, at = self._query.text, self._pieces.index(piece)
        if text[piece.start - 1 : piece.start].isdigit() or text[piece.end :][:1].isdigit():
            return None  # part of a model number
        before, after = (
            next((one.folded for one in side if self._terms_of(one)), None)
            for side in (reversed(self._pieces[:at]), self._pieces[at + 1 :])
        )
        others = self._other_terms([piece])
        suspect = Suspect(piece, (before, after), others, self._is_last(piece), known)
        fix = word_fix(suspect, self._lookup)
        if not (fix or known):
            fix = spaces_fix(piece, self._lookup)
        return fix and replace(fix, text=_cased_as(text[piece.start : piece.end], fix.text))

    def _as_pinyin(self, piece: Piece, done: Sequence[Fix]) -> Fix | None:
        """With as many of its neighbours as spell one term with it."""
        pieces, at = self._pieces, self._pieces.index(piece)
        first, last = at, at + 1
        while first and self._joins(first) and not any(f.overlaps(pieces[first - 1]) for f in done):
            first -= 1
        while last < len(pieces) and self._joins(last):
            last += 1
        rows = [pieces[a:b] for a in range(first, at + 1) for b in range(at + 1, last + 1)]
        rows.sort(key=len, reverse=True)
        for row in [*rows[:-1][: _MOST_PINYIN_TRIES - 1], rows[-1]]:
            unfinished = self._is_last(row[-1])
            if fix := pinyin_fix(row, self._context(row), self._lookup, unfinished=unfinished):
                return fix
        return None

    def _joins(self, at: int) -> bool:
        return not self._query.text[self._pieces[at - 1].end : self._pieces[at].start].strip()

    def _is_last(self, piece: Piece) -> bool:
        return piece is self._pieces[-1] and not self._query.text[piece.end :][:1].strip()

    def _terms_of(self, piece: Piece) -> list[Term]:
        words = set(self._analyzer.words(piece.folded))
        return [term for term in self._query.selection.terms if words.intersection(term.words)]

    def _is_unknown(self, piece: Piece) -> bool:
        terms = [] if piece.is_han else self._terms_of(piece)
        return bool(terms) and not any(term in self._known for term in terms)

    def _other_terms(self, pieces: Sequence[Piece]) -> tuple[Term, ...]:
        own = [term for piece in pieces for term in self._terms_of(piece)]
        return tuple(term for term in self._known if term not in own)

    def _context(self, pieces: Sequence[Piece]) -> tuple[Clause, ...]:
        return tuple(self._lookup.having([term], scored=True) for term in self._other_terms(pieces))

    def _first_to_match(self, fixes: Sequence[Fix]) -> Interpretation | None:
        """With all the fixes, or else with one of them."""
        attempts = [fixes, *([fix] for fix in fixes if len(fixes) > 1)]
        for query in filter(None, map(self._respelt, attempts)):
            if self._lookup.exist([plan(query.selection, scored=False)])[0]:
                return query
        return None

    def _respelt(self, fixes: Sequence[Fix]) -> Interpretation | None:
        if not fixes:
            return None
        text = fixed(self._query.text, fixes)
        options = replace(self._options, max_query_characters=len(text))
        query = read_query(text, self._analyzer, options)
        selection = query.selection
        for fix in fixes:
            selection = self._with_other_endings(selection, fix)
        return replace(query, text=self._query.text, corrected=text, selection=selection)

    def _with_other_endings(self, selection: Selection, fix: Fix) -> Selection:
        if not fix.others:
            return selection
        best, *others = (tuple(self._analyzer.words(word)) for word in (fix.text, *fix.others))
        variants = tuple(dict.fromkeys(words for words in others if words != best))
        terms = (
            replace(term, variants=(*term.variants, *variants)) if term.words == best else term
            for term in selection.terms
        )
        return replace(selection, terms=tuple(terms))


def _cased_as(typed: str, word: str) -> str:
    if typed.isupper() and len(typed) > 1:
        return word.upper()
    return word.capitalize() if typed[0].isupper() else word
