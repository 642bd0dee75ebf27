"""Removing the pages that an input no longer holds.

An input speaks for the hosts on which it has pages, and for the pages that came from its paths.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..core.document import Card
from ..core.iterators import batches
from ..core.records import UNFINISHED, Failed, Gone, RawPage, Record, Redirect, Revisit
from ..core.selection import Selection
from ..core.urls import host_of, page_id
from ..relabel.patterns import UrlFilter
from ..sources.folders import STANDARD_INPUT, readable_path
from ..stores.protocol import Store, Writer

_SAMPLE = 5
_FEWEST_OF_HOST = 3  # a crawl holds the odd changing page of another host, as an embedded one


@dataclass(slots=True)
class Holdings:
    """What an input was seen to hold."""

    ids: set[str] = field(default_factory=set)
    hosts: set[str] = field(default_factory=set)
    newest: str = ""  # capture time
    gap: str = ""  # the first place at which pages may have been lost unseen

    def note(self, record: Record) -> None:
        if isinstance(record, RawPage | Revisit):
            self.hosts.add(host_of(record.url))
        if isinstance(record, RawPage | Revisit | Gone):
            self.newest = max(self.newest, record.captured or "")
        elif not self.gap and _hides_pages(record.url, record.reason, isinstance(record, Failed)):
            self.gap = f"{record.origin.file} at {record.origin.offset}: {record.reason}"
        # A page that gave a server's error, or could not be read, is still there.
        if record.url and not isinstance(record, Gone | Redirect):
            self.ids.add(page_id(record.url))

    def add(self, other: "Holdings") -> None:
        self.ids |= other.ids
        self.hosts |= other.hosts
        self.newest = max(self.newest, other.newest)
        self.gap = self.gap or other.gap


def is_gone(answer: Gone, card: Card, holdings: Holdings | None) -> bool:
    """Whether a 404 or 410 is the last word on an indexed page."""
    capture = card.capture
    seen = capture.captured and max(capture.last_seen or "", capture.captured)
    if answer.captured and seen and answer.captured != seen:
        return answer.captured > seen
    if holdings and card.id not in holdings.ids:
        return True
    if capture.origin.file == answer.origin.file:
        return capture.origin.offset <= answer.origin.offset
    return holdings is None


def _hides_pages(url: str, reason: str, failed: bool) -> bool:
    if failed:
        return not url or "cut short" in reason or "damaged" in reason
    return reason == UNFINISHED


@dataclass(frozen=True, slots=True)
class Removal:
    """What a sync would remove."""

    ids: Sequence[str]
    sample: Sequence[str]  # URLs
    covered: int  # the indexed pages that the input speaks for
    doubt: str  # why this looks like an accident, if it does


@dataclass(frozen=True, slots=True)
class Sync:
    paths: Sequence[str]
    approve: Callable[[Removal], bool]  # is told before anything is removed

    def carry_out(
        self, store: Store, writer: Writer, holdings: Holdings, gone: set[str], urls: UrlFilter
    ) -> int:
        """Return how many pages went. Their corrections stay in the log."""
        removal = self._plan(store, holdings, gone, urls)
        if not self.approve(removal):
            return 0
        for batch in batches(removal.ids):
            writer.delete(batch)
        return len(removal.ids) - len(writer.commit())

    def _plan(self, store: Store, holdings: Holdings, gone: set[str], urls: UrlFilter) -> Removal:
        covered: Counter[str] = Counter()
        going: Counter[str] = Counter()
        ids, sample, with_gone = [], [], set()
        beside: Counter[str] = Counter()  # pages that the input says nothing of
        for card, host, is_covered in self._pages(store, holdings, gone, urls):
            (covered if is_covered else beside)[host] += 1
            if not is_covered:
                continue
            if host and card.id in gone:
                with_gone.add(host)
            is_newer = holdings.newest and (card.capture.as_of or "") > holdings.newest
            if card.id in gone or not (card.id in holdings.ids or is_newer):
                going[host] += 1
                ids.append(card.id)
                sample = sorted([*sample, card.url])[:_SAMPLE]
        # A lone 404 is weighed against all pages of its host.
        covered.update({host: beside[host] for host in with_gone})
        return Removal(ids, sample, covered.total(), _doubt(holdings, covered, going))

    def _pages(
        self, store: Store, holdings: Holdings, gone: set[str], urls: UrlFilter
    ) -> Iterator[tuple[Card, str, bool]]:
        """Each page that the patterns take, its host, and whether the input speaks for it."""
        paths = [path for path in self.paths if path != STANDARD_INPUT]
        roots = tuple(_whole(readable_path(path)) + end for path in paths for end in (os.sep, "!"))
        for card in store.scan_cards(Selection()):
            host, file = host_of(card.url), card.capture.origin.file
            is_own = (host and host in holdings.hosts) or (
                file and (_whole(file) + os.sep).startswith(roots)
            )
            if urls.takes(card.url):
                yield card, host, bool(is_own) or card.id in holdings.ids or card.id in gone


def _whole(path: str) -> str:
    return os.path.normpath(Path(path).absolute())


def _doubt(holdings: Holdings, covered: Counter[str], going: Counter[str]) -> str:
    if going and holdings.gap:
        return f"the input was not read whole ({holdings.gap})"
    if 2 * going.total() > covered.total():
        return "that is most of them"
    for host, count in going.most_common():
        if count >= _FEWEST_OF_HOST and 2 * count > covered[host]:
            return f"that is most pages of {host or 'the files'} ({count:,} of {covered[host]:,})"
    return ""
