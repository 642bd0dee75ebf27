"""The server store: an index behind an alias on Elasticsearch or OpenSearch, and a companion."""

import base64
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ...core.document import Card, Document
from ...core.errors import StoreError
from ...core.iterators import Progress, batches
from ...core.location import Location
from ...core.selection import Filters, Selection
from ...elastic.connection import Connection
from ...elastic.paging import scrolled_hits, sorted_hits
from ...elastic.refusals import missing_index
from ...text.queries import within
from .. import codec
from ..plan import Clause, plan
from ..protocol import Matches, Neighbour, Preview, SearchRequest, Writer
from ..versions import IndexFormat
from .companion import Companion, ServerLog, ServerShelf
from .indexes import create_pages, fit_to_single_node, index_format
from .multi_search import ServerSearcher
from .query_dsl import query_for
from .spare_index import SpareIndex
from .vector_field import VectorField, vector_field
from .writer import ServerWriter

if TYPE_CHECKING:
    from .held_vectors import HeldVectors

_CARD_BATCH = 2000
_PAGE_BATCH = 200
_OLD_FORMAT_SECONDS = 1.0  # between looks for a migration that another process finished
_WHOLE = ["card", "shown", "analysed"]


def open_server_store(
    location: Location, *, create: bool, shards: int | None = None, replicas: int | None = None
) -> "ServerStore":
    store = ServerStore(Connection(location))
    try:
        if store.look_at_format() is None:
            if not create:
                raise missing_index(store.name)
            store.create(shards, replicas)
    except BaseException:
        store.close()
        raise
    return store


class ServerStore:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.name = connection.name
        self.companion = Companion(connection, f"{connection.index}-genrefacet-state")
        self._searcher = ServerSearcher(connection)
        self.log = ServerLog(self.companion)
        self.shelf = ServerShelf(self.companion)
        self._format: IndexFormat | None = None
        self._looked_at = 0.0
        self._vector_field: VectorField | None = None

    @property
    def format(self) -> IndexFormat:
        found = self._format
        if not found or (
            not found.is_current and time.monotonic() - self._looked_at > _OLD_FORMAT_SECONDS
        ):
            found = self.look_at_format()
        if not found:
            raise missing_index(self.name)
        return found

    def look_at_format(self) -> IndexFormat | None:
        """As the server has it now. None if there is no index."""
        self._format = found = index_format(self.connection, self.connection.index)
        self._looked_at = time.monotonic()
        return found

    def create(self, shards: int | None, replicas: int | None) -> None:
        alias = self.connection.index
        index = f"{alias}-genrefacet-pages"
        # Some clusters refuse settings, or all but their own, so it is made with none unasked.
        asked = {"number_of_shards": shards, "number_of_replicas": replicas}
        settings = {name: value for name, value in asked.items() if value is not None}
        self.companion.exists()  # one of an unknown format is refused before anything is made
        create_pages(self.connection, index, settings, alias)
        if self.look_at_format() is None:
            raise StoreError(
                f"The server of {self.name} has the index {index} without its alias. "
                f"Add the alias {alias} again, or choose another name."
            )
        if replicas is None:
            fit_to_single_node(self.connection, index)

    def search(self, requests: Sequence[SearchRequest]) -> list[Matches]:
        return self._searcher.search(requests, self.format.lacking)

    def find(self, clauses: Sequence[Clause], size: int) -> list[list[str]]:
        return self._searcher.find(clauses, size, self.format.lacking)

    def nearest(
        self, vector: bytes, selection: Selection, size: int, floor: float
    ) -> list[Neighbour]:
        if self._vector_field is None:
            self._vector_field = vector_field(self.connection)
        if self._vector_field:
            query = query_for(selection, scored=False, lacking=self.format.lacking)
            return self._vector_field.nearest(vector, query, size, floor)

        def passing(ids: list[str]) -> set[str]:
            parts = (
                within(selection, Filters(ids=tuple(some))) for some in batches(ids, _CARD_BATCH)
            )
            found = self.find([plan(part, scored=False) for part in parts], _CARD_BATCH)
            return set().union(*found)

        return self._held_vectors.nearest(vector, size, floor, passing)

    def previews(self, ids: Sequence[str], *, menus: bool = False) -> dict[str, Preview]:
        found = self._fetch(ids, _PAGE_BATCH, _source_includes="card,shown")
        return {hit["_id"]: _preview(hit["_source"], menus) for hit in found}

    def cards(self, ids: Sequence[str]) -> dict[str, Card]:
        found = self._fetch(ids, _CARD_BATCH, stored_fields="card", _source="false")
        return {hit["_id"]: _card(hit) for hit in found}

    def documents(self, ids: Sequence[str], *, brief: bool = False) -> dict[str, Document]:
        found = self._fetch(ids, _PAGE_BATCH, _source_includes=",".join(_WHOLE))
        return {hit["_id"]: _document(hit, brief) for hit in found}

    def scan_cards(self, selection: Selection) -> Iterator[Card]:
        return map(_card, self._scan(selection, size=_CARD_BATCH, stored_fields=["card"]))

    def scan(self, selection: Selection) -> Iterator[Document]:
        return map(_document, self._scan(selection, size=_PAGE_BATCH, _source=_WHOLE))

    def scroll(self) -> Iterator[Document]:
        """Every document as it is now, whatever is written meanwhile."""
        body = {"size": _PAGE_BATCH, "_source": _WHOLE}
        return map(_document, scrolled_hits(self.connection, body, lambda _: None))

    @contextmanager
    def writer(self, *, wait: float = 0) -> Iterator[Writer]:
        if not self.format.is_current:
            from ..migration import migrate_before_writing

            migrate_before_writing(self, wait)
        with (
            self.companion.lease(wait) as lease,
            closing(ServerWriter(self.connection, lease.check, self.shelf)) as writer,
        ):
            self.look_at_format()  # a later release may have migrated it since it was opened
            self.connection.refresh()  # scans must see what a killed holder had written
            yield writer

    def migrate(self, *, wait: float = 0, progress: Progress | None = None) -> int:
        from ..migration import copy_pages

        spare, written = SpareIndex(self.connection), 0
        with self.companion.lease(wait) as lease:
            self.look_at_format()
            if not self.format.is_current:
                spare.prepare()
                self.connection.refresh()
                spare.connection.refresh()
                with closing(ServerWriter(spare.connection, lease.check, self.shelf)) as writer:
                    written = copy_pages(self, ServerStore(spare.connection), writer, progress)
                lease.check()
                spare.switch()
                self.look_at_format()
            spare.remove_unless_new()
        return written

    def helping_writer(self) -> AbstractContextManager[Writer]:
        """A writer that takes no lease, for a process that works for the one that holds it."""
        return closing(ServerWriter(self.connection, lambda: None, self.shelf))

    def close(self) -> None:
        self.connection.close()

    @cached_property
    def _held_vectors(self) -> "HeldVectors":
        from .held_vectors import HeldVectors

        return HeldVectors(self.connection)

    def _fetch(self, ids: Sequence[str], batch: int, **params: str) -> Iterator[dict[str, Any]]:
        for some in batches(ids, batch):
            yield from self.connection.fetch(self.connection.index, some, **params).values()

    def _scan(self, selection: Selection, **options: Any) -> Iterator[dict[str, Any]]:
        """In the order of the ids, which no write changes, so none comes twice."""
        query = query_for(selection, scored=False, lacking=self.format.lacking)
        return sorted_hits(self.connection, {"query": query, "sort": [{"id": "asc"}], **options})


def _card(hit: dict[str, Any]) -> Card:
    return codec.decode_card(hit["fields"]["card"][0])


def _preview(source: dict[str, str], menus: bool) -> Preview:
    card = codec.decode_card(source["card"])
    return codec.decode_preview(card, base64.b64decode(source["shown"]), menus=menus)


def _document(hit: dict[str, Any], brief: bool = False) -> Document:
    card, shown, analysed = (hit["_source"][part] for part in _WHOLE)
    return codec.decode_document(
        codec.decode_card(card), base64.b64decode(shown), base64.b64decode(analysed), brief=brief
    )
