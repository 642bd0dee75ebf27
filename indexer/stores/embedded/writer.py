"""The one writer of an embedded index. Its lock is tantivy's, which dies with the process."""

import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import tantivy

from ...core.document import Card, Document
from ...core.errors import IndexBusyError, StoreError
from ...core.iterators import batches
from ...core.records import Failed
from .. import codec
from .folder import disk_errors, share_commit
from .reader import Reader, open_index
from .schema import build_row
from .shelf import FolderShelf

_HEAP_BYTES = 64_000_000
_POLL_SECONDS = 0.05
_UPDATE_BATCH = 200


@contextmanager
def embedded_writer(folder: Path, reader: Reader, wait: float) -> Iterator["EmbeddedWriter"]:
    pages, engine = _take_writer(folder, reader, wait)
    try:
        yield EmbeddedWriter(pages, reader, engine)
    finally:
        # This drops what is not committed and frees the lock. A failed merge loses nothing.
        with suppress(ValueError):
            engine.wait_merging_threads()
        share_commit(pages)
        with suppress(StoreError):
            reader.snapshot()  # verifies the new files, so that no search has to


def _take_writer(folder: Path, reader: Reader, wait: float) -> tuple[Path, tantivy.IndexWriter]:
    """Of the pages that are in use, which the holder may switch while this one waits."""
    deadline = time.monotonic() + wait
    with disk_errors(folder, "write to", ValueError):
        while True:
            pages = reader.pages()
            reader.snapshot()  # a merge would give damaged files new checksums
            try:
                engine = open_index(pages.path).writer(_HEAP_BYTES, 1)
            except ValueError as error:
                if "LockBusy" not in str(error) and reader.pages() == pages:
                    raise
            else:
                if reader.pages() == pages:
                    engine.garbage_collect_files()  # what a killed writer left
                    FolderShelf(folder).sweep()
                    return pages.path, engine
            if time.monotonic() >= deadline:
                raise IndexBusyError(
                    f"Another process is writing to the index {folder}. "
                    "Run again when it has finished, or add --wait SECONDS."
                )
            time.sleep(_POLL_SECONDS)


class EmbeddedWriter:
    def __init__(self, pages: Path, reader: Reader, engine: tantivy.IndexWriter) -> None:
        self._pages = pages
        self._reader = reader
        self._engine = engine
        self._changed = False
        self._failed: list[Failed] = []
        # An update rewrites the committed row, so one for an uncommitted id has to wait for it.
        self._uncommitted: set[str] = set()
        self._waiting: dict[str, Card] = {}
        self._updates: dict[str, Card] = {}

    def put(self, documents: Iterable[Document]) -> None:
        for document in documents:
            card = document.card
            try:
                shown, analysed = codec.encode_shown(document), codec.encode_analysed(document)
                row = build_row(document, shown, analysed)
            except codec.UNSTORABLE as error:
                self._failed.append(codec.unstorable(card, error))
            else:
                self._supersede(card.id)
                self._replace(card.id, row)

    def update(self, cards: Iterable[Card]) -> None:
        for card in cards:
            (self._waiting if card.id in self._uncommitted else self._updates)[card.id] = card
            if len(self._updates) >= _UPDATE_BATCH:
                self._apply(self._updates)

    def delete(self, ids: Iterable[str]) -> None:
        for id in ids:
            self._supersede(id)
            self._replace(id, None)

    def commit(self) -> list[Failed]:
        self._apply(self._updates)
        self._commit_changes()
        self._apply(self._waiting)
        self._commit_changes()
        failed, self._failed = self._failed, []
        return failed

    def _supersede(self, id: str) -> None:
        self._uncommitted.add(id)
        self._waiting.pop(id, None)
        self._updates.pop(id, None)

    def _apply(self, cards: dict[str, Card]) -> None:
        for batch in batches(cards, _UPDATE_BATCH):
            for row in self._reader.rows(batch):
                before = codec.decode_card(row["card"][0])
                if cards[before.id] != before or self._changed:
                    self._rewrite(cards[before.id], row["shown"][0], row["analysed"][0])
        cards.clear()

    def _rewrite(self, card: Card, shown: bytes, analysed: bytes) -> None:
        try:
            row = build_row(codec.decode_document(card, shown, analysed), shown, analysed)
        except codec.UNSTORABLE as error:
            self._failed.append(codec.unstorable(card, error))
        else:
            self._replace(card.id, row)

    def _replace(self, id: str, row: tantivy.Document | None) -> None:
        self._changed = True
        with self._writing():
            self._engine.delete_documents_by_term("id", id)
            if row is not None:
                self._engine.add_document(row)

    def _commit_changes(self) -> None:
        if self._changed:
            with self._writing():
                self._engine.commit()
            share_commit(self._pages)
        self._changed = False
        self._uncommitted.clear()

    def _writing(self) -> AbstractContextManager[None]:
        return disk_errors(self._pages.parent, "write to", ValueError)
