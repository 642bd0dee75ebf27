"""Checking, copying and replacing what the folder of an embedded index holds."""

import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from ...core.document import Document
from ...core.errors import DamagedIndexError
from ...core.selection import Selection
from ..damage import DamagedPagesError, damaged_database
from ..protocol import Store
from ..upkeep import NewPages
from .folder import LOG, disk_errors, new_pages, remove_unused_pages, replace_file, switch_to
from .log import connected, forget_journals
from .reader import Reader
from .store import EmbeddedStore
from .writer import embedded_writer

_DATABASE = re.compile(r"[\w-]+\.sqlite")


class FolderUpkeep:
    """The attachments are the SQLite files beside the log."""

    def __init__(self, store: Store, folder: Path) -> None:
        self._store = store
        self._folder = folder

    def damage(self) -> list[DamagedIndexError]:
        found: list[DamagedIndexError] = [*Reader(self._folder).damage()]
        for path in self._databases():
            try:
                with connected(path, "read") as database:
                    (verdict,) = database.execute("PRAGMA quick_check(1)").fetchone()
                if verdict != "ok":
                    found.append(damaged_database(path, verdict.splitlines()[-1]))
            except DamagedIndexError as damage:
                found.append(damage)
        return found

    def snapshot(self) -> Iterator[Document]:
        return self._store.scan(Selection())

    def attachments(self) -> Iterator[tuple[str, bytes]]:
        for path in self._databases():
            if path.name != LOG and path.stat().st_size:
                with connected(path, "read") as database:
                    database.execute("BEGIN")
                    content = database.serialize()
                yield path.name, content

    def attach(self, name: str, content: bytes) -> None:
        if name != LOG and _DATABASE.fullmatch(name):
            with disk_errors(self._folder, "write to"):
                forget_journals(self._folder / name)
                replace_file(self._folder / name, content)

    @contextmanager
    def new_pages(self, wait: float) -> Iterator[NewPages]:
        folder, switched = self._folder, False

        def switch() -> None:
            nonlocal switched
            switched = True  # from here on the marker may name them
            switch_to(pages)

        with ExitStack() as held, disk_errors(folder, "write to", ValueError):
            with suppress(DamagedPagesError):  # no other process can begin to write to those
                reader = held.enter_context(closing(Reader(folder)))
                held.enter_context(embedded_writer(folder, reader, wait))
            pages = new_pages(folder)
            try:
                with closing(EmbeddedStore(folder, pages)) as new, new.writer() as writer:
                    yield NewPages(new, writer, switch)
                    if switched:
                        remove_unused_pages(folder)
            finally:
                if not switched:
                    shutil.rmtree(pages.path, ignore_errors=True)

    def _databases(self) -> list[Path]:
        return sorted(path for path in self._folder.iterdir() if _DATABASE.fullmatch(path.name))
