"""Near-duplicates, and translations of a page, share one slot."""

import re
from collections.abc import Iterable, Sequence

from xxhash import xxh3_64_intdigest

from ...indexer.stores.protocol import Candidate
from .ordering import Slot, is_error
from .signals import signals_of, with_signals

# A signature leaves out headline and byline, so a reprint differs in none. From 4 bits on, most
# pairs are one notice issued again for another year.
MOST_DIFFERING_BITS = 3


class Slots:
    """Gives each new text a slot, and counts its later copies there.

    Signatures that differ in three bits or fewer agree on one of four bands of bits, so only those
    that share a band are compared.
    """

    def __init__(self, *, collapse: bool = True, languages: Sequence[str] = ()) -> None:
        self._collapse, self._languages = collapse, languages
        self._by_translations: dict[int, Slot] = {}
        self._seen: set[str] = set()
        self._by_band: dict[int, tuple[Slot, ...]] = {}

    def admit(self, candidates: Iterable[Candidate]) -> list[Slot]:
        """Slots, in order, for the candidates that are neither known nor copies."""
        slots = []
        for candidate in candidates:
            if candidate.id not in self._seen:
                self._seen.add(candidate.id)
                slot = Slot(candidate)
                if not (self._collapse and (self._is_translation(slot) or self._is_copy(slot))):
                    slots.append(slot)
                    if candidate.translations:
                        self._by_translations[candidate.translations] = slot
        for slot in slots:
            if slot.copies and self._languages:
                self._show_translation(slot)
            if slot.copies and slot.candidate.is_alias:
                _show_canonical(slot)
        return slots

    def _is_translation(self, slot: Slot) -> bool:
        if other := self._by_translations.get(slot.candidate.translations):
            other.copies += (slot.candidate,)
        return other is not None

    def _show_translation(self, slot: Slot) -> None:
        """The one in the most wanted language takes the place and the score of the best."""
        best = slot.candidate
        if not best.translations:
            return
        sound = [c for c in slot.copies if c.translations == best.translations and not is_error(c)]
        wanted = (one for lang in self._languages for one in (best, *sound) if one.lang == lang)
        if (shown := next(wanted, best)) is not best:
            _show(slot, shown)
            slot.translated = True

    def _is_copy(self, slot: Slot) -> bool:
        bits, by_band = slot.candidate.signature, self._by_band
        if not bits:
            return False
        # One band more than MOST_DIFFERING_BITS, so that copies agree on a whole one.
        bands = (bits & 0xFFFF, bits & 0xFFFF << 16, bits & 0xFFFF << 32, bits & 0xFFFF << 48)
        if by_band.keys().isdisjoint(bands):  # as nearly all are
            by_band.update(dict.fromkeys(bands, (slot,)))
            return False
        for band in bands:
            for other in by_band.get(band, ()):
                if (bits ^ other.candidate.signature).bit_count() <= MOST_DIFFERING_BITS:
                    other.copies += (slot.candidate,)
                    return True
        for band in bands:
            by_band[band] = (*by_band.get(band, ()), slot)
        return False


def _show_canonical(slot: Slot) -> None:
    best = slot.candidate
    for one in slot.copies:
        if not one.is_alias and one.lang == best.lang and not is_error(one):
            _show(slot, one)
            return


def _show(slot: Slot, shown: Candidate) -> None:
    best = slot.candidate
    slot.copies = (best, *(one for one in slot.copies if one is not shown))
    slot.candidate = with_signals(shown, signals_of(best))


_OWN_TEXT = 200  # characters; a shorter text, such as "Sign in", may stand on different pages
_PIECE = 24
_MOST_PIECES = 32
_SHARED = 0.95
_BYLINE = 80  # characters at either end that a reprint has of its own
_MOST_COMPARED = 8  # of the texts under one headline, as a site may give all its pages the same
_SITE_NAME = re.compile(r" [-–—·] |[|_｜]|(?<=[一-鿿])[-—]")


def signatures(hits: Iterable[tuple[str, str, str]]) -> list[int]:
    """For each title, text and snippet, a number that its copies share; 0 for a title alone.

    Copies have the same long text, or the same headline and nearly the same text.
    """
    by_text: dict[tuple[int, str], tuple[str, int]] = {}
    by_headline: dict[str, list[tuple[str, int]]] = {}
    found = []
    for place, (title, text, snippet) in enumerate(hits):
        if len(text) < _OWN_TEXT:
            first = by_text.setdefault((0, f"{title}\n{text or snippet}"), (text, place))[1]
        else:
            middle = text[len(text) // 2 : len(text) // 2 + _BYLINE]
            earlier, first = by_text.get((len(text), middle), ("", 0))
            if earlier != text:
                alike = by_headline.setdefault(max(_SITE_NAME.split(title), key=len).strip(), [])
                first = _original(text, place, alike)
                by_text[len(text), middle] = text, first
        found.append(xxh3_64_intdigest(b"%d" % first) if text or snippet else 0)
    return found


def _original(text: str, place: int, alike: list[tuple[str, int]]) -> int:
    """The place of the text that this one reprints, or else its own."""
    for other, first in alike[:_MOST_COMPARED]:
        if _is_reprint(text, other):
            return first
    alike.append((text, place))
    return place


def _is_reprint(text: str, other: str) -> bool:
    shorter, longer = sorted((text, other), key=len)
    if len(longer) - len(shorter) > _BYLINE + (1 - _SHARED) * len(longer):
        return False
    margin = min(_BYLINE, len(shorter) // 8)
    body = shorter[margin:-margin]
    starts = range(0, len(body), max(_PIECE, len(body) // _MOST_PIECES))
    spare = (1 - _SHARED) * len(starts)
    for start in starts:
        spare -= body[start : start + _PIECE] not in longer
        if spare < 0:
            return False
    return True
