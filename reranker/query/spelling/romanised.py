"""Chinese typed in pinyin: tongzhi gonggao, tzgg, or 通知gg."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, product

from ....indexer.core.document import Document
from ....indexer.stores.plan import Boolean, Choices, Clause, OneOf, Phrase
from ....indexer.text.folding import simplify
from ....indexer.text.pinyin import blurred, initial_pairs, pinyin_table
from .lookup import Lookup, names_of, text_of
from .pieces import Fix, Piece

_LONGEST = 60  # letters
_MOST_INITIALS = 12
_MOST_READINGS = 6
_PAGES = 10
_BODY_SYLLABLES = 5  # a server limits how many characters one query may name
_NEAR_COST = 0.5
_UNFINISHED_COST = 1.0
_INITIALS_COST = 1.3


@dataclass(frozen=True, slots=True)
class Sound:
    """What is typed for one character."""

    typed: str
    partial: bool = False  # only the start of its syllable


@dataclass(frozen=True, slots=True)
class Reading:
    """One way to take what is typed as a row of characters."""

    sounds: tuple[Sound, ...]

    @property
    def by_initials(self) -> bool:
        return any(sound.partial for sound in self.sounds[:-1])

    @property
    def cost(self) -> float:
        return _INITIALS_COST if self.by_initials else _UNFINISHED_COST * self.sounds[-1].partial

    def in_names(self) -> Clause:
        if not self.by_initials:
            places = (sorted(set(map(blurred, _syllables(sound)))) for sound in self.sounds)
            first, *rest = map(tuple, places)
            return Choices("sounds", (first, *rest)) if rest else OneOf("sounds", first)
        han = "".join(sound.typed if not sound.typed.isascii() else " " for sound in self.sounds)
        read = pinyin_table().read(han)
        letters = [
            (one.strip() or sound.typed)[0] for one, sound in zip(read, self.sounds, strict=True)
        ]
        return Phrase("sounds", tuple(initial_pairs(letters)), 1.0)

    def in_text(self) -> Clause:
        first = self.sounds[:_BODY_SYLLABLES]
        return Choices("body_units", tuple(tuple(sorted(_characters(one))) for one in first))

    def places(self, folded: str) -> Iterator[int]:
        """Where a simplified text is read so."""
        first, *rest = map(_characters, self.sounds)
        for at in range(len(folded) - len(rest)):
            if folded[at] in first and all(
                folded[after] in allowed for after, allowed in enumerate(rest, at + 1)
            ):
                yield at

    def misreadings(self, folded: str) -> int:
        """How many of the characters sound only near to what is typed."""
        pairs = zip(self.sounds, pinyin_table().read(folded), strict=True)
        return sum(
            not (read.startswith(sound.typed) if sound.partial else read == sound.typed)
            for sound, read in pairs
            if sound.typed.isascii()
        )


def readings_of(pieces: Sequence[Piece], *, unfinished: bool) -> list[Reading]:
    """The likeliest first."""
    if sum(len(piece.folded) for piece in pieces) > _LONGEST:
        return []
    ways = [_ways(piece, unfinished and piece is pieces[-1]) for piece in pieces]
    joined = (sum(parts, ()) for parts in islice(product(*ways), _MOST_READINGS))
    return [Reading(sounds) for sounds in dict.fromkeys(joined)]


def pinyin_fix(
    pieces: Sequence[Piece],
    context: tuple[Clause, ...],
    lookup: Lookup,
    *,
    unfinished: bool,
    suggesting: bool = False,
) -> Fix | None:
    """The Chinese that the pieces spell together: a term of the site's, or else in its text.

    If `suggesting`, one syllable or two initials are enough, and the text is not searched.
    """
    readings = readings_of(pieces, unfinished=unfinished)
    if not suggesting:  # any two letters are the initials of something
        readings = [one for one in readings if len(one.sounds) > 1 + one.by_initials]
    probes = [Boolean(must=(reading.in_names(),), should=context) for reading in readings]
    found = _spelt(readings, lookup.pages(probes, _PAGES), lookup, named=True)
    whole = [reading for reading in readings if not reading.cost][:2]
    if whole and not suggesting and min(found.values(), default=(1,))[0] > 0:
        probes = [Boolean(filters=(reading.in_text(),), should=context) for reading in whole]
        found = _spelt(whole, lookup.pages(probes, _PAGES), lookup, named=False) | found
    if not found:
        return None
    best = min(found, key=lambda text: (found[text], text))
    cost = found[best][0]
    return Fix(pieces[0].start, pieces[-1].end, best, cost, sure=cost < 1 and len(best) > 2)


def _spelt(
    readings: Sequence[Reading], pages: Sequence[Document], lookup: Lookup, *, named: bool
) -> dict[str, tuple[float, int]]:
    """Each spelling on the pages with its cost and, negated, how well it is attested."""
    costs: dict[str, float] = {}
    support: dict[str, int] = {}
    for document in pages:
        text = "\n".join(names_of(document)) if named else text_of(document)
        folded, here = simplify(text), {}
        for reading in readings:
            length = len(reading.sounds)
            for at in islice(reading.places(folded), _PAGES):
                cost = _cost(reading, folded, at, lookup)
                if cost is not None:
                    written = text[at : at + length]
                    costs[written] = min(cost + 0.25 * (not named), costs.get(written, cost + 1))
                    alone = _stands_alone(folded, at, at + length)
                    here[written] = max(here.get(written, 0), 3 if alone else 1)
        for written, weight in here.items():
            support[written] = support.get(written, 0) + weight
    return {written: (cost, -support[written]) for written, cost in costs.items()}


def _cost(reading: Reading, folded: str, at: int, lookup: Lookup) -> float | None:
    """None where the match may be chance, as a few letters across two words are."""
    length = len(reading.sounds)
    ends = lookup.word_ends(folded, at, at + length)
    near = reading.misreadings(folded[at : at + length])
    cut = (0 not in ends) + (length not in ends)
    is_word = not cut and ends.isdisjoint(range(1, length))
    if reading.by_initials:
        initials = sum(sound.partial for sound in reading.sounds)
        enough = initials > 3 or (initials == 3 and is_word)
        if cut or near or not (enough or _stands_alone(folded, at, at + length)):
            return None
    elif 2 * near > length or (length < 3 and (0 not in ends or (near and not is_word))):
        return None
    return reading.cost + _NEAR_COST * near + 0.3 * cut + 0.1 * (length < 3 and not is_word)


def _stands_alone(text: str, start: int, end: int) -> bool:
    return not (text[start - 1 : start].isalpha() or text[end : end + 1].isalpha())


def _ways(piece: Piece, unfinished: bool) -> list[tuple[Sound, ...]]:
    if piece.is_han:
        return [tuple(map(Sound, piece.folded))]
    table, letters = pinyin_table(), piece.folded.replace("'", "")
    ways = [tuple(map(Sound, way)) for way in table.divisions(letters)[:2]]
    if unfinished:
        for *whole, last in table.divisions(letters, unfinished=True)[:1]:
            if table.starting(last) != [last]:
                ways.append((*map(Sound, whole), Sound(last, partial=True)))
    if len(letters) <= _MOST_INITIALS and all(map(table.starting, letters)):
        ways.append(tuple(Sound(letter, partial=True) for letter in letters))
    return ways


def _syllables(sound: Sound) -> list[str]:
    table = pinyin_table()
    if not sound.typed.isascii():
        return table.readings(sound.typed) or [sound.typed]
    return table.starting(sound.typed) if sound.partial else table.near(sound.typed)


def _characters(sound: Sound) -> frozenset[str]:
    return _spelt_so(sound) if sound.typed.isascii() else frozenset(sound.typed)


@cache
def _spelt_so(sound: Sound) -> frozenset[str]:
    return frozenset("".join(map(pinyin_table().characters.__getitem__, _syllables(sound))))
