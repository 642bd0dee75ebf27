"""The embedded store: a tantivy index in a folder, with its log and shelf beside it."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

import tantivy

from ...core.document import Card, Document
from ...core.iterators import Progress
from ...core.selection import Selection
from .. import codec
from ..plan import Clause
from ..protocol import Matches, Neighbour, Preview, SearchRequest, Writer
from ..versions import IndexFormat
from .folder import (
    PagesFolder,
    disk_errors,
    prepare_folder,
    remove_unused_pages,
    spare_pages,
    switch_to,
)
from .log import SqliteLog
from .neighbours import NeighbourFinder
from .reader import Reader
from .schema import Names
from .searcher import best_ids, run_request
from .shelf import FolderShelf
from .vector_stamp import update_vector_file
from .writer import embedded_writer

_SCAN_BATCH = 50_000  # addresses, not documents
_ROWS_AT_ONCE = 2  # tantivy reads a row whole, and that of a huge page takes much memory


def open_embedded_store(path: str, *, create: bool) -> "EmbeddedStore":
    folder = Path(path).expanduser()
    prepare_folder(folder, create=create)
    return EmbeddedStore(folder)


class EmbeddedStore:
    def __init__(self, folder: Path, pages: PagesFolder | None = None) -> None:
        """`pages` is for a migration, which fills pages that are not yet in use."""
        self.name = str(folder)
        self.log = SqliteLog(folder)
        self.shelf = FolderShelf(folder)
        self._folder = folder
        self._reader = Reader(folder, pages)
        self._names = Names()
        self._row_readers = threading.Semaphore(_ROWS_AT_ONCE)
        self._neighbours = NeighbourFinder(self._reader)

    @property
    def format(self) -> IndexFormat:
        return self._reader.pages().format

    def search(self, requests: Sequence[SearchRequest]) -> list[Matches]:
        snapshot = self._reader.snapshot()
        with self._reading():
            return [run_request(snapshot, request, self._names) for request in requests]

    def find(self, clauses: Sequence[Clause], size: int) -> list[list[str]]:
        snapshot = self._reader.snapshot()
        with self._reading():
            return [best_ids(snapshot, clause, size) for clause in clauses]

    def nearest(
        self, vector: bytes, selection: Selection, size: int, floor: float
    ) -> list[Neighbour]:
        with self._reading():
            return self._neighbours.nearest(vector, selection, size, floor)

    def previews(self, ids: Sequence[str], *, menus: bool = False) -> dict[str, Preview]:
        previews = (
            codec.decode_preview(_card(row), row["shown"][0], menus=menus)
            for row in self._reader.rows(ids)
        )
        with self._row_readers, self._reading():
            return {preview.id: preview for preview in previews}

    def cards(self, ids: Sequence[str]) -> dict[str, Card]:
        with self._row_readers, self._reading():
            return {card.id: card for card in map(_card, self._reader.rows(ids))}

    def documents(self, ids: Sequence[str], *, brief: bool = False) -> dict[str, Document]:
        documents = (_document(row, brief) for row in self._reader.rows(ids))
        with self._row_readers, self._reading():
            return {found.card.id: found for found in documents}

    def scan_cards(self, selection: Selection) -> Iterator[Card]:
        with self._reading():
            yield from map(_card, self._scan(selection))

    def scan(self, selection: Selection) -> Iterator[Document]:
        with self._reading():
            yield from map(_document, self._scan(selection))

    @contextmanager
    def writer(self, *, wait: float = 0) -> Iterator[Writer]:
        if not self.format.is_current:
            from ..migration import migrate_before_writing

            migrate_before_writing(self, wait)
        with embedded_writer(self._folder, self._reader, wait) as writer:
            yield writer
            with disk_errors(self._folder, "write to", ValueError):
                update_vector_file(self._reader.pages().path, self._reader.snapshot())

    def migrate(self, *, wait: float = 0, progress: Progress | None = None) -> int:
        from ..migration import copy_pages

        folder, written = self._folder, 0
        with (
            embedded_writer(folder, self._reader, wait),
            disk_errors(folder, "write to", ValueError),
        ):
            if not self.format.is_current:
                spare = spare_pages(folder)
                with closing(EmbeddedStore(folder, spare)) as new, new.writer() as writer:
                    written = copy_pages(self, new, writer, progress)
                switch_to(spare)
            remove_unused_pages(folder)
        return written

    def close(self) -> None:
        self._reader.close()

    def _scan(self, selection: Selection) -> Iterator[tantivy.Document]:
        """In the order of the ids, from one snapshot."""
        snapshot = self._reader.snapshot()
        searcher, schema = snapshot.searcher, snapshot.schema
        query = rest = snapshot.query(selection, scored=False)
        with self._reading():
            while True:
                hits: Any = searcher.search(
                    rest, _SCAN_BATCH, False, order_by_field="id_high", order=tantivy.Order.Asc
                ).hits
                for _, address in hits:
                    yield searcher.doc(address)
                if len(hits) < _SCAN_BATCH:
                    return
                later = tantivy.Query.range_query(
                    schema, "id_high", tantivy.FieldType.Unsigned, hits[-1][0], include_lower=False
                )
                rest = query.and_must_match(later)

    def _reading(self) -> AbstractContextManager[None]:
        return self._reader.reading()


def _card(row: tantivy.Document) -> Card:
    return codec.decode_card(row["card"][0])


def _document(row: tantivy.Document, brief: bool = False) -> Document:
    return codec.decode_document(_card(row), row["shown"][0], row["analysed"][0], brief=brief)
