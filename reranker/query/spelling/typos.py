"""Words of letters that are mistyped or half typed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, product
from string import ascii_lowercase

from rapidfuzz.distance import OSA

from ....indexer.core.document import Document
from ....indexer.core.page import MAIN, SIDE, TITLE
from ....indexer.core.selection import Term
from ....indexer.stores.plan import Boolean, Clause, Near, OneOf, Prefix
from ....indexer.text.analyzer import Analyzer
from ....indexer.text.folding import compiled, fold_word
from .lookup import Lookup, starting_with, text_of
from .pieces import WORD, Fix, Piece

ONE_EDIT = 4  # letters that a word needs before one may be wrong
TWO_EDITS = 8
SHORTEST_PREFIX = 3  # with no word before it

_LONGEST_WORD = 30
_SURE = 6  # letters; a shorter word is one edit from too many others
_PAGES = 5
_OTHER_COMPLETIONS = 4
_COMPLETION_COST = 0.9
_SPACES_COST = 0.5
_FIRST_LETTER_COST = 0.3  # it is seldom the wrong one
_SLIP_COST = 0.8  # a letter left out, doubled or swapped is likelier than a wrong one


@dataclass(frozen=True, slots=True)
class Suspect:
    piece: Piece
    neighbours: tuple[str | None, str | None]  # the keywords before and after it, folded
    context: tuple[Term, ...]  # the other words of the query that some page has
    unfinished: bool  # it ends the query
    known: bool  # some page has it as typed


@dataclass(slots=True)
class _Evidence:
    cost: float
    context: int = 0  # the most words of the query's that one of its pages has
    adjacent: bool = False  # at most one word parts it from its neighbour in the query
    titles: int = 0
    pages: int = 0

    @property
    def order(self) -> tuple[int, float, int, int]:
        cost = self.cost - 0.5 * self.adjacent - 0.25 * bool(self.titles)
        return -self.context, cost, -self.titles, -self.pages


def word_fix(suspect: Suspect, lookup: Lookup) -> Fix | None:
    """The likeliest word on the pages that have the rest of the query."""
    piece = suspect.piece
    if len(piece.folded) > _LONGEST_WORD:
        return None
    found = _weigh(suspect, lookup.pages(list(_probes(suspect, lookup)), _PAGES), lookup.analyzer)
    if suspect.known:  # a word that exists gives way only to a phrase that does
        found = {word: seen for word, seen in found.items() if seen.adjacent}
    elif len(piece.folded) < _SURE:  # more likely a right word that the site does not use
        found = {
            word: seen
            for word, seen in found.items()
            if seen.cost < 1 or seen.adjacent or seen.titles
        }
    if not found:
        return None
    best, *rest = sorted(found, key=lambda word: (found[word].order, len(word), word))
    evidence = found[best]
    sure = not suspect.known and (
        evidence.adjacent or (len(piece.folded) >= _SURE and evidence.cost <= 1)
    )
    completions = [word for word in (best, *rest) if _completes(suspect, word)]
    others = completions[1 : 1 + _OTHER_COMPLETIONS] if best in completions else ()
    return Fix(piece.start, piece.end, best, evidence.cost, sure, tuple(others))


def spaces_fix(piece: Piece, lookup: Lookup) -> Fix | None:
    """Three words typed as one. Two are among every word's variants."""
    word = piece.folded
    if not TWO_EDITS <= len(word) <= _LONGEST_WORD:
        return None

    def held(texts: list[str]) -> list[bool]:
        return lookup.exist(list(map(lookup.having_text, texts)))

    cuts = range(2, len(word) - 1)
    ends = held([*(word[:at] for at in cuts), *(word[at:] for at in cuts)])
    pairs = product(compress(cuts, ends), compress(cuts, ends[len(cuts) :]))
    phrases = [f"{word[:a]} {word[a:b]} {word[b:]}" for a, b in pairs if b - a > 1]
    phrase = next(compress(phrases, held(phrases)), None)
    return Fix(piece.start, piece.end, phrase, _SPACES_COST, sure=True) if phrase else None


def _probes(suspect: Suspect, lookup: Lookup) -> Iterator[Clause]:
    """One for each kind of mistake, so that a common word of one kind hides none of another."""
    word = suspect.piece.folded
    stem = "".join(lookup.analyzer.words(word)[:1])
    edited = lookup.analyzer.words(" ".join(_edits(word))) if _most_edits(word) else ()
    stems = tuple(sorted(set(edited) - {stem}))
    context = tuple(lookup.having([term], scored=True) for term in suspect.context)
    for field in ("title_words", "body_words"):
        kinds: list[Clause] = [OneOf(field, stems)] if stems else []
        if _most_edits(word) > 1 or (_most_edits(word) and not word.isascii()):
            kinds.append(Near(field, stem, _most_edits(word)))
        if _may_complete(suspect):
            kinds += [Prefix(field, word), starting_with(field, word)]
        for kind in dict.fromkeys(kinds):
            if suspect.known:
                yield Boolean(must=context, filters=(kind,))
            else:
                yield Boolean(should=context, filters=(kind,))


def _edits(word: str) -> set[str]:
    """Edits are made before stemming, since a typo in an ending changes the whole stem."""
    letters = ["", *ascii_lowercase] if word.isascii() else [""]
    edits = set()
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        edits.update(head + letter + rest for letter in letters for rest in (tail, tail[1:]))
        edits.add(head + tail[1:2] + tail[:1] + tail[2:])
    return edits


def _most_edits(word: str) -> int:
    return (len(word) >= ONE_EDIT) + (len(word) >= TWO_EDITS)


def _may_complete(suspect: Suspect) -> bool:
    shortest = 2 if suspect.context else SHORTEST_PREFIX
    return suspect.unfinished and len(suspect.piece.folded) >= shortest


def _completes(suspect: Suspect, word: str) -> bool:
    return _may_complete(suspect) and word.startswith(suspect.piece.folded)


def _cost(suspect: Suspect, word: str) -> float | None:
    typed = suspect.piece.folded
    if word == typed:
        return None
    if _completes(suspect, word):
        return _COMPLETION_COST
    most = _most_edits(typed)
    edits = OSA.distance(typed, word, score_cutoff=most)
    if edits > most or (edits > 1 and word[0] != typed[0]):
        return None
    slip = len(word) > len(typed) or set(word) == set(typed)
    return edits - slip * (1 - _SLIP_COST) + _FIRST_LETTER_COST * (word[0] != typed[0])


def _weigh(suspect: Suspect, pages: Sequence[Document], analyzer: Analyzer) -> dict[str, _Evidence]:
    found: dict[str, _Evidence] = {}
    costs: dict[str, float | None] = {}
    before, after = (analyzer.words(word or "") for word in suspect.neighbours)
    for document in pages:
        title = _words(document.page.title)
        words = [*title, "", "", *_words(text_of(document))]
        costs |= {word: _cost(suspect, word) for word in set(words) - costs.keys()}
        places = [at for at, word in enumerate(words) if word and costs[word] is not None]
        if not places:
            continue
        context = _context_held(suspect, document)
        for word in {words[at] for at in places}:
            evidence = found.setdefault(word, _Evidence(costs[word] or 0.0))
            evidence.context = max(evidence.context, context)
            evidence.titles += word in title
            evidence.pages += 1
        for at in places:
            sides = ((before, words[max(at - 2, 0) : at]), (after, words[at + 1 : at + 3]))
            if any(set(typed) & set(analyzer.words(" ".join(near))) for typed, near in sides):
                found[words[at]].adjacent = True
    return found


def _words(text: str) -> list[str]:
    return [fold_word(word) for word in compiled(WORD).findall(text)]


def _context_held(suspect: Suspect, document: Document) -> int:
    held = f" {' '.join(map(document.words, (TITLE, MAIN, SIDE)))} "
    return sum(f" {' '.join(term.words)} " in held for term in suspect.context)
