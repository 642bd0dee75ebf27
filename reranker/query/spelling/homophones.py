"""Chinese characters typed for others of the same or a near sound: 静化器 for 净化器."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import rjieba

from ....indexer.core.document import Document
from ....indexer.stores.plan import Boolean, Choices, Clause, Phrase
from ....indexer.text.folding import simplify
from ....indexer.text.pinyin import blurred, pinyin_table
from ....indexer.text.queries import has_keywords
from .lookup import Lookup, names_of, text_of
from .pieces import Fix, Piece

_LONGEST_RUN = 16  # characters; a longer one is a sentence, which one wrong word does not spoil
_PAGES = 5
_MOST_BODY_PROBES = 4
_MOST_CANDIDATES = 12
_SURE = 4  # characters in a row that a page has
_NEAR_COST = 0.3


@dataclass(frozen=True, slots=True)
class _Stretch:
    """Characters on a page that sound like those of the run from `start`."""

    start: int
    text: str
    named: bool  # in a title, or another term of the site's
    word_ends: frozenset[int]

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Homophones:
    def __init__(self, piece: Piece, lookup: Lookup) -> None:
        self._piece, self._run, self._lookup = piece, piece.folded, lookup
        self._words: list[range] = []  # for each character, the dictionary's word around it
        for word in rjieba.cut(self._run, False):
            at = len(self._words)
            self._words += [range(at, at + len(word))] * len(word)
        # A wrong character seldom makes a word with its neighbours.
        self._strays = [
            at
            for at, word in enumerate(self._words)
            if len(word) == 1 and has_keywords(self._run[at], lookup.analyzer)
        ]

    def fixes(self, context: tuple[Clause, ...], shortest: int) -> list[Fix]:
        """Best first. Each mends at least `shortest` characters in a row that no page has."""
        run, lookup = self._run, self._lookup
        if not shortest <= len(run) <= _LONGEST_RUN or len(self._words) != len(run):
            return []
        if lookup.exist([lookup.having_text(run)])[0]:
            return []
        pages = lookup.pages(list(self._probes(context, shortest)), _PAGES)
        seen: dict[_Stretch, int] = {}
        for document in pages:
            for stretch in set(self._stretches(document, shortest)):
                seen[stretch] = seen.get(stretch, 0) + 1
        ranked = sorted(
            filter(self._is_likely, seen),
            key=lambda one: (
                self._cost(one) - 2 * len(one.text),
                not one.named,
                -seen[one],
                one.text,
            ),
        )[:_MOST_CANDIDATES]
        as_typed = lookup.exist([lookup.having_text(run[one.start : one.end]) for one in ranked])
        return [self._fix(one) for one, right in zip(ranked, as_typed, strict=True) if not right]

    def _probes(self, context: tuple[Clause, ...], shortest: int) -> Iterator[Clause]:
        run = self._run
        width = min(len(run), 3)
        titles = tuple(
            Boolean(
                must=(Choices("sounds", tuple(map(_sounds, run[at : at + size]))),),
                must_not=(Phrase("title_units", tuple(run[at : at + size]), 1.0),),
            )
            for size in {shortest, width}
            for at in range(len(run) - size + 1)
        )
        pairs = tuple(
            Phrase("body_units", tuple(run[at : at + 2]), 1.0) for at in range(len(run) - 1)
        )
        yield Boolean(must=(Boolean(should=titles, minimum=1),), should=(*pairs, *context))
        # The text has no field of sounds, so these are slow, and kept for where a fault shows.
        windows = [(0, len(run))] if len(run) <= _SURE and (self._strays or shortest < 3) else []
        for size in sorted({width, shortest}, reverse=True):
            starts = (at - back for at in self._strays for back in range(size))
            windows += [(at, at + size) for at in starts if 0 <= at <= len(run) - size]
        for start, end in list(dict.fromkeys(windows))[:_MOST_BODY_PROBES]:
            alike = Choices(
                "body_units", tuple(tuple(sorted(_alike(one))) for one in run[start:end])
            )
            yield Boolean(filters=(alike,), should=(*pairs, *context))
        if shortest < 3 and len(pairs) > 2:
            yield Boolean(should=(*pairs, *context), minimum=1)

    def _stretches(self, document: Document, shortest: int) -> Iterator[_Stretch]:
        run = self._run
        alike = [_alike(character) for character in run]
        places: dict[str, list[int]] = {}
        for at, characters in enumerate(alike):
            for character in characters:
                places.setdefault(character, []).append(at)
        for named, text in ((True, "\n".join(names_of(document))), (False, text_of(document))):
            folded, done = simplify(text) + "\n", {run}
            for here, character in enumerate(folded):
                for start in places.get(character, ()):
                    end = start + 1
                    while end < len(run) and folded[here + end - start] in alike[end]:
                        end += 1
                    found = folded[here : here + end - start]
                    if len(found) >= shortest and found != run[start:end] and found not in done:
                        done.add(found)
                        ends = self._lookup.word_ends(folded, here, here + len(found))
                        yield _Stretch(
                            start, text[here : here + len(found)], named, frozenset(ends)
                        )

    def _changed(self, stretch: _Stretch) -> list[int]:
        pairs = enumerate(simplify(stretch.text), stretch.start)
        return [at for at, character in pairs if character != self._run[at]]

    def _is_likely(self, stretch: _Stretch) -> bool:
        """Short stretches sound alike by chance, so the shorter must meet more conditions."""
        changed, length = self._changed(stretch), len(stretch.text)
        words = [self._words[at] for at in changed]
        if any(word.start < stretch.start or word.stop > stretch.end for word in words):
            return False  # 显示器评测 is not mended by 显示器屏
        is_name = stretch.named and length == len(self._run) >= _SURE
        stop_words = [at for at in changed if len(self._words[at]) == 1 and at not in self._strays]
        if stop_words and not is_name:
            return False  # no page needs to have them
        edges = ((stretch.start, 0), (stretch.end - 1, length))
        if any(at in changed and end not in stretch.word_ends for at, end in edges):
            return False
        whole, strays = length == len(self._run), set(changed) <= set(self._strays)
        same_sound = self._cost(stretch) == len(changed)
        if 2 * len(changed) > length:
            return stretch.named and (whole or strays) and same_sound and (strays or length > 2)
        if length > 2:
            return True
        if not {0, length} <= stretch.word_ends:
            return False
        if strays:
            return stretch.named or 1 not in stretch.word_ends
        return whole and stretch.named and same_sound

    def _cost(self, stretch: _Stretch) -> float:
        table, written = pinyin_table(), simplify(stretch.text)
        changed = self._changed(stretch)
        near = sum(
            set(table.readings(self._run[at])).isdisjoint(
                table.readings(written[at - stretch.start])
            )
            for at in changed
        )
        return len(changed) + _NEAR_COST * near

    def _fix(self, stretch: _Stretch) -> Fix:
        start, sure = self._piece.start + stretch.start, len(stretch.text) >= _SURE
        return Fix(start, start + len(stretch.text), stretch.text, self._cost(stretch), sure)


@lru_cache(maxsize=4096)
def _alike(character: str) -> frozenset[str]:
    table = pinyin_table()
    return frozenset(character).union(*map(table.characters.__getitem__, table.alike(character)))


def _sounds(character: str) -> tuple[str, ...]:
    return tuple(sorted(set(map(blurred, pinyin_table().readings(character))))) or (character,)
