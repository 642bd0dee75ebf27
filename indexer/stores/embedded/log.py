"""The log of an embedded index, in SQLite, which numbers appends from any process."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson

from ..damage import DamagedEntryError, damaged_database
from .folder import LOG, disk_errors, unfinished_path

if TYPE_CHECKING:
    import sqlite3

_JOURNALS = ("-journal", "-wal", "-shm")
_BUSY_SECONDS = 60
_PAGE = 100
_CREATE = "CREATE TABLE IF NOT EXISTS log (number INTEGER PRIMARY KEY, entry TEXT NOT NULL)"


class SqliteLog:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._path = folder / LOG
        self.name = str(self._path)

    def append(self, entry: Mapping[str, Any]) -> int:
        encoded = _encoded(entry)
        with connected(self._path, "write to") as database:
            database.execute("BEGIN IMMEDIATE")
            database.execute(_CREATE)
            number = database.execute("INSERT INTO log (entry) VALUES (?)", (encoded,)).lastrowid
            database.execute("COMMIT")
        assert number is not None
        return number

    def after(self, number: int) -> Iterator[tuple[int, dict[str, Any]]]:
        # A page at a time, so that no lock is held while the caller works or appends.
        while rows := self._page_after(number):
            for found, encoded in rows:
                number += 1
                if found != number:
                    raise DamagedEntryError(self.name, number, "is missing")
                try:
                    entry = orjson.loads(encoded)
                except orjson.JSONDecodeError:
                    raise DamagedEntryError(self.name, number) from None
                yield number, entry

    def overwrite(self, number: int, entry: Mapping[str, Any]) -> None:
        with connected(self._path, "write to") as database:
            database.execute("INSERT OR REPLACE INTO log VALUES (?, ?)", (number, _encoded(entry)))

    def replace(self, entries: Iterable[Mapping[str, Any]]) -> None:
        """A new file, since the old one may be past reading."""
        unfinished = unfinished_path(self._folder)
        try:
            with connected(unfinished, "write to") as database:
                database.execute("BEGIN IMMEDIATE")
                database.execute(_CREATE)
                rows = enumerate(map(_encoded, entries), 1)
                database.executemany("INSERT INTO log VALUES (?, ?)", rows)
                database.execute("COMMIT")
            with disk_errors(self._folder, "write to"):
                forget_journals(self._path)
                unfinished.replace(self._path)
        finally:
            unfinished.unlink(missing_ok=True)

    def _page_after(self, number: int) -> list[tuple[int, bytes]]:
        if not self._path.exists():
            return []
        with connected(self._path, "read") as database:
            if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'log'").fetchone():
                return []
            return database.execute(
                "SELECT number, CAST(entry AS BLOB) FROM log WHERE number > ? "
                "ORDER BY number LIMIT ?",
                (number, _PAGE),
            ).fetchall()


@contextmanager
def connected(path: Path, doing: str) -> Iterator["sqlite3.Connection"]:
    """Any SQLite file in an index's folder, with failures in one line."""
    import sqlite3  # every search looks for a log, and many indexes have none

    with (
        disk_errors(path.parent, doing, sqlite3.Error),
        closing(sqlite3.connect(path, _BUSY_SECONDS, isolation_level=None)) as database,
    ):
        try:
            yield database
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise damaged_database(path, error) from error
            raise


def forget_journals(path: Path) -> None:
    """SQLite would play those of a replaced file into the new one."""
    for ending in _JOURNALS:
        Path(f"{path}{ending}").unlink(missing_ok=True)


def _encoded(entry: Mapping[str, Any]) -> str:
    return orjson.dumps(dict(entry)).decode()
