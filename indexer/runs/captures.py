"""Which copy of a page the index keeps: a whole one, then the newest, then the last one read."""

from dataclasses import dataclass, replace
from enum import Enum, auto

import orjson
import xxhash

from ..core.document import Capture, Card
from ..core.records import RawPage, Skipped
from ..core.urls import page_id
from .document_builder import size_of

SUPERSEDED = "a newer copy of the page is indexed"
TRUNCATED = "the crawler kept only its start, and a whole copy is indexed"
_MOST_ALIASES = 12
_HELD_BYTES = 32 * 1024 * 1024
_HELD_PAGES = 10_000


class Verdict(Enum):
    WRITE = auto()
    UNCHANGED = auto()
    OLDER = auto()


@dataclass(frozen=True, slots=True)
class Copy:
    """A raw page, identified."""

    id: str
    raw: RawPage
    capture: Capture


def identify(raw: RawPage, recipe: str) -> Copy:
    html = raw.html.encode(errors="replace") if isinstance(raw.html, str) else raw.html
    digest = xxhash.xxh3_128(html or b"")
    digest.update(f"\0{raw.content_type}\0{raw.title}\0{raw.text}\0".encode(errors="replace"))
    digest.update(raw.robots.encode(errors="replace"))
    digest.update(b"\0truncated" * raw.truncated)
    if raw.extra:
        digest.update(orjson.dumps(dict(raw.extra), option=orjson.OPT_SORT_KEYS))
    capture = Capture(
        digest.hexdigest(),
        recipe,
        raw.captured,
        raw.last_seen,
        raw.origin,
        raw.truncated,
        raw.aliases,
    )
    return Copy(page_id(raw.url), raw, capture)


def judge(new: Capture, stored: Card | None) -> Verdict:
    if stored is None:
        return Verdict.WRITE
    old = stored.capture
    if new.digest == old.digest:
        return Verdict.UNCHANGED if new.recipe == old.recipe else Verdict.WRITE
    return Verdict.OLDER if _is_before(new, old) else Verdict.WRITE


def merged(new: Capture, stored: Card | None) -> Capture:
    """The capture to store for a copy that was not judged older."""
    if stored is None:
        return new
    old = stored.capture
    keeps_place = new.digest == old.digest and (new.captured or "") <= (old.captured or "")
    capture = replace(old, recipe=new.recipe) if keeps_place else new
    if new.digest == old.digest:
        # Sorted, they lose the digest last. Another capture of the same content adds its own.
        aliases = sorted({*old.aliases.split(), *new.aliases.split()})[:_MOST_ALIASES]
        capture = replace(capture, aliases=" ".join(aliases), revisited=old.revisited)
    elif old.truncated and not new.truncated:
        return new  # as if the cut copy had been read second
    return seen_at(seen_at(capture, old.last_seen), new.last_seen)


def passed_over(copy: Copy, winner: Capture) -> Skipped:
    reason = TRUNCATED if copy.capture.truncated and not winner.truncated else SUPERSEDED
    return Skipped(copy.raw.url, reason, copy.raw.origin)


def seen_at(capture: Capture, time: str | None) -> Capture:
    if time and time > (capture.last_seen or ""):
        return replace(capture, last_seen=time)
    return capture


def _is_before(one: Capture, other: Capture) -> bool:
    if one.truncated != other.truncated:
        return one.truncated
    return bool(one.as_of and other.as_of and one.as_of < other.as_of)


class Rivals:
    """Holds back copies that would replace a stored page which may itself still be read.

    A crawl with two copies of a URL and no dates to part them would otherwise rewrite that page
    twice on every run. Holding only saves work: the copy that ends in the index is the same.
    """

    def __init__(self) -> None:
        self._held: dict[str, list[Copy]] = {}
        self._bytes = 0

    def offer(self, copy: Copy, stored: Card | None) -> list[Copy | Skipped]:
        """What may go ahead now, in order."""
        if copy.id in self._held and judge(copy.capture, stored) is Verdict.UNCHANGED:
            rivals = self._release(copy.id)
            if any(_is_before(copy.capture, rival.capture) for rival in rivals):
                return [*rivals, copy]
            return [*(passed_over(one, copy.capture) for one in rivals), copy]
        if copy.id not in self._held and not _may_be_overtaken(copy.capture, stored):
            return [copy]
        self._held.setdefault(copy.id, []).append(copy)
        self._bytes += size_of(copy.raw)
        released: list[Copy | Skipped] = []
        while self._bytes > _HELD_BYTES or len(self._held) > _HELD_PAGES:
            released += self._release(next(iter(self._held)))
        return released

    def release_all(self) -> list[Copy]:
        return [copy for key in list(self._held) for copy in self._release(key)]

    def _release(self, key: str) -> list[Copy]:
        copies = self._held.pop(key)
        self._bytes -= sum(size_of(copy.raw) for copy in copies)
        return copies


def _may_be_overtaken(new: Capture, stored: Card | None) -> bool:
    if stored is None:
        return False
    old = stored.capture
    tied = new.digest != old.digest and not _is_before(new, old) and not _is_before(old, new)
    return tied and (old.origin.file != new.origin.file or old.origin.offset > new.origin.offset)
