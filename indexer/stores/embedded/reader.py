"""Snapshots of the latest commit of an embedded index, on a read-only folder too."""

import re
import shutil
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import tantivy

from ..plan import OneOf
from .folder import COMMIT, PAGES, disk_errors
from .schema import SCHEMA
from .tantivy_query import translate

_MIRROR_ATTEMPTS = 5
_FEW_IDS = 100


class Reader:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._pages = folder / PAGES
        self._lock = threading.Lock()
        self._mirror: tempfile.TemporaryDirectory[str] | None = None
        with disk_errors(folder, "read", ValueError):
            self._commit = self._latest_commit()
            try:
                self._index = open_index(self._pages)
            except ValueError as error:
                if not re.search("Lockfile|PermissionDenied", str(error)):
                    raise
                self._index = self._open_mirror()

    def searcher(self) -> tantivy.Searcher:
        with self._lock, disk_errors(self._folder, "read", ValueError):
            # Another user's merge is theirs alone until their next commit, and changes no result.
            with suppress(PermissionError):
                self._catch_up()
            return self._index.searcher()

    def rows(self, ids: Sequence[str]) -> Iterator[tantivy.Document]:
        """The stored parts of those of the documents that exist."""
        if not ids:
            return
        searcher = self.searcher()
        with disk_errors(self._folder, "read", ValueError):
            for _, address in searcher.search(_with_ids(ids), len(ids), count=False).hits:
                yield searcher.doc(address)

    def close(self) -> None:
        if self._mirror:
            self._mirror.cleanup()

    def _catch_up(self) -> None:
        commit = self._latest_commit()
        if commit != self._commit:
            if self._mirror:
                self._index = self._open_mirror()
            else:
                self._index.reload()
            self._commit = commit

    def _latest_commit(self) -> bytes:
        # Its content and not its time, which is too coarse to tell two quick commits apart.
        return (self._pages / COMMIT).read_bytes()

    def _open_mirror(self, attempts: int = _MIRROR_ATTEMPTS) -> tantivy.Index:
        """tantivy's readers write a lock file, so give them a folder of links to the index."""
        self.close()
        self._mirror = tempfile.TemporaryDirectory(prefix="genrefacet-")
        mirror = Path(self._mirror.name)
        shutil.copyfile(self._pages / COMMIT, mirror / COMMIT)
        for path in self._pages.absolute().iterdir():
            if path.name != COMMIT and not path.name.startswith("."):
                (mirror / path.name).symlink_to(path)
        try:
            return open_index(mirror)
        except ValueError:
            if not attempts:
                raise
            return self._open_mirror(attempts - 1)  # the owner's writer merged a segment away


def _with_ids(ids: Sequence[str]) -> tantivy.Query:
    """A set query builds an automaton first, which costs more than a few look-ups."""
    if len(ids) > _FEW_IDS:
        return tantivy.Query.term_set_query(SCHEMA, "id", list(ids))
    return tantivy.Query.const_score_query(translate(OneOf("id", tuple(ids))), 0.0)


def open_index(pages: Path) -> tantivy.Index:
    index = tantivy.Index.open(str(pages))
    index.config_reader("manual")
    return index
