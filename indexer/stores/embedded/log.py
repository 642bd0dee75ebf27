"""The log of an embedded index, in SQLite, which numbers appends from any process."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson

from .folder import disk_errors

if TYPE_CHECKING:
    import sqlite3

_BUSY_SECONDS = 60
_PAGE = 100


class SqliteLog:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._path = folder / "log.sqlite"

    def append(self, entry: Mapping[str, Any]) -> int:
        encoded = orjson.dumps(dict(entry)).decode()
        with self._connected("write to") as database:
            database.execute("BEGIN IMMEDIATE")
            database.execute(
                "CREATE TABLE IF NOT EXISTS log (number INTEGER PRIMARY KEY, entry TEXT NOT NULL)"
            )
            number = database.execute("INSERT INTO log (entry) VALUES (?)", (encoded,)).lastrowid
            database.execute("COMMIT")
        assert number is not None
        return number

    def after(self, number: int) -> Iterator[tuple[int, dict[str, Any]]]:
        # A page at a time, so that no lock is held while the caller works or appends.
        while rows := self._page_after(number):
            for number, entry in rows:
                yield number, orjson.loads(entry)

    def _page_after(self, number: int) -> list[tuple[int, str]]:
        if not self._path.exists():
            return []
        with self._connected("read") as database:
            if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'log'").fetchone():
                return []
            return database.execute(
                "SELECT number, entry FROM log WHERE number > ? ORDER BY number LIMIT ?",
                (number, _PAGE),
            ).fetchall()

    @contextmanager
    def _connected(self, doing: str) -> Iterator["sqlite3.Connection"]:
        import sqlite3  # every search looks for a log, and many indexes have none

        with (
            disk_errors(self._folder, doing, sqlite3.Error),
            closing(sqlite3.connect(self._path, _BUSY_SECONDS, isolation_level=None)) as database,
        ):
            yield database
