"""Visitors' searches and clicks, kept with the index for a while, and with nothing about who.

Entries go to the shelf in small files, each written by one process alone. A file's name says when
it was begun and when it expires, so any process can remove it without reading it.
"""

import logging
import os
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import orjson
import zstandard

from ...indexer.core.errors import DamagedIndexError, GenrefacetError
from ...indexer.stores.protocol import Shelf
from ...indexer.stores.shelved import QUERY_LOG_PREFIX

LONGEST_QUERY = 200  # characters that are kept
ENTRIES_A_FILE = 500
MOST_FILES = 400
HITS_KEPT = 10
DAY = 86_400

_MOST_WAITING = 10_000
# Between writes, so that a busy server writes many entries at once. A command is slower to start.
_PAUSE_SECONDS = 0.1
_SWEEP_SECONDS = 3600.0
_SECONDS_TO_STOP = 5.0

_log = logging.getLogger(__name__)


class Search(NamedTuple):
    id: str  # random, and known only to the page of results that it made
    time: int
    query: str
    total: int
    partial: bool  # no page had all the words
    page: int
    hits: Sequence[str]


class Click(NamedTuple):
    search: str
    time: int
    page: str  # its id
    genre: str
    position: int


Entry = Search | Click


class QueryLog:
    """A search only queues its entry. A thread writes, and a flood loses the oldest queued."""

    def __init__(self, shelf: Shelf, days: int) -> None:
        self._shelf, self._days = shelf, days
        self._waiting: deque[Entry] = deque(maxlen=_MOST_WAITING)
        self._wake, self._stopped = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._keep_writing, daemon=True)
        self._writing = threading.Lock()
        self._file, self._day = "", 0

    def add(self, entry: Entry) -> None:
        self._waiting.append(entry)
        self._wake.set()

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._wake.set()
        self._thread.join(_SECONDS_TO_STOP)

    def flush(self) -> None:
        with self._writing:
            left = len(self._waiting)
            while left:
                rows = self._rows_with_room()
                taken = min(left, ENTRIES_A_FILE - len(rows))
                rows += [list(self._waiting.popleft()) for _ in range(taken)]
                left -= taken
                self._shelf.save(self._file, zstandard.compress(orjson.dumps(rows)))

    def _rows_with_room(self) -> list[list]:
        """They are read again each time, since another process may have cleared the log."""
        now = time.time()
        rows = _rows(self._shelf, self._file) if self._day == now // DAY else []
        if 0 < len(rows) < ENTRIES_A_FILE:
            return rows
        remove_old_entries(self._shelf, MOST_FILES - 1)
        self._day = int(now // DAY)
        expires = (self._day + self._days) * DAY
        self._file = f"{QUERY_LOG_PREFIX}{int(now * 1e6)}-{expires}-{os.urandom(4).hex()}"
        return []

    def _keep_writing(self) -> None:
        told, last = "", False
        while not last:
            woken = self._wake.wait(_SWEEP_SECONDS)
            self._wake.clear()
            last = self._stopped.is_set()
            try:
                self.flush() if woken else remove_old_entries(self._shelf)
            except (GenrefacetError, OSError) as error:
                if str(error) != told:
                    _log.warning("Searches are not being logged. %s", told := str(error))
            self._stopped.wait(_PAUSE_SECONDS)


def logged_entries(shelf: Shelf, days: int | None = None) -> Iterator[Entry]:
    """Those that have not expired, oldest file first; with `days`, only those of so many days."""
    now = time.time()
    since = 0 if days is None else now - days * DAY
    for name in _files(shelf):
        for row in _rows(shelf, name) if _expiry(name) > now else ():
            entry = Search(*row) if len(row) == len(Search._fields) else Click(*row)
            if entry.time >= since:
                yield entry


def remove_old_entries(shelf: Shelf, most_files: int = MOST_FILES) -> None:
    """Those that have expired, and the oldest of too many."""
    names, now = _files(shelf), time.time()
    live = [name for name in names if _expiry(name) > now]
    kept = set(live[-most_files:] if most_files else ())
    for name in names:
        if name not in kept:
            shelf.remove(name)


def _files(shelf: Shelf) -> list[str]:
    return [name for name in shelf.names() if name.startswith(QUERY_LOG_PREFIX)]


def _expiry(name: str) -> int:
    return int(name.split("-")[-2])


def _rows(shelf: Shelf, name: str) -> list[list]:
    """A damaged file costs its entries alone."""
    with suppress(DamagedIndexError, zstandard.ZstdError):
        if content := shelf.load(name):
            return orjson.loads(zstandard.decompress(content))
    return []
