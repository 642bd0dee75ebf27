"""The search by vector in an embedded index."""

import threading
from typing import TYPE_CHECKING, Any

from ...core.selection import Selection
from ..plan import EVERYTHING
from ..protocol import Neighbour
from .reader import Reader, Snapshot
from .vector_stamp import Stamp, stamp_of

if TYPE_CHECKING:
    from ..vector_search import VectorTable

_FEW_PAGES = 3000  # a filter that leaves no more has them listed, and all compared


class NeighbourFinder:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._lock = threading.Lock()
        self._commit = b""
        self._stamp: Stamp | None = None
        self._table: VectorTable | None = None

    def nearest(
        self, vector: bytes, selection: Selection, size: int, floor: float
    ) -> list[Neighbour]:
        snapshot, table = self._latest()
        if table is None:
            return []
        if snapshot.plan(selection, scored=False) == EVERYTHING:
            return table.nearest(vector, size, floor, lambda ids: ids)
        searcher: Any = snapshot.searcher
        query = snapshot.query(selection, scored=False)
        if searcher.search(query, 1).count <= _FEW_PAGES:
            addresses = [address for _, address in searcher.search(query, _FEW_PAGES).hits]
            halves = searcher.fast_field_values("id_high", addresses)
            return table.among(vector, size, floor, halves)

        def passing(ids: list[str]) -> set[str]:
            hits = searcher.search(query.and_must_match(snapshot.with_ids(ids)), len(ids)).hits
            halves = set(searcher.fast_field_values("id_high", [address for _, address in hits]))
            return {id for id in ids if int(id[:16], 16) in halves}

        return table.nearest(vector, size, floor, passing)

    def _latest(self) -> tuple[Snapshot, "VectorTable | None"]:
        from .vector_file import current_table

        with self._lock:
            snapshot = self._reader.snapshot()
            if snapshot.commit != self._commit:
                if (stamp := stamp_of(snapshot)) != self._stamp:
                    folder = self._reader.pages().path
                    self._table = current_table(folder, snapshot, stamp) if stamp else None
                self._commit, self._stamp = snapshot.commit, stamp
            return snapshot, self._table
