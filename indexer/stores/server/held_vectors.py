"""The vectors of an index on a server that cannot search them, held and searched here."""

import base64
import threading
from collections.abc import Callable, Collection

import numpy as np

from ...elastic.connection import Connection
from ...elastic.paging import sorted_hits
from .. import codec
from ..plan import HAS_VECTORS
from ..protocol import Neighbour
from ..vector_search import PAGE_ROW, VectorTable
from .query_dsl import translate

_BATCH = 200


class HeldVectors:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._lock = threading.Lock()
        self._stamp: tuple[int, float] = 0, 0.0
        self._table: VectorTable | None = None

    def nearest(
        self, query: bytes, size: int, floor: float, passing: Callable[[list[str]], Collection[str]]
    ) -> list[Neighbour]:
        # The server caches this answer until the index changes.
        keys = {"keys": {"stats": {"field": HAS_VECTORS.field}}}
        asked = {"query": translate(HAS_VECTORS), "size": 0, "aggs": keys}
        found = self._connection.search([asked])[0]["aggregations"]["keys"]
        with self._lock:
            if (stamp := (found["count"], found["sum"])) != self._stamp:
                self._table, self._stamp = self._read(), stamp
            table = self._table
        return table.nearest(query, size, floor, passing) if table else []

    def _read(self) -> VectorTable | None:
        body = {"query": translate(HAS_VECTORS), "sort": [{"id": "asc"}], "size": _BATCH}
        pages, numbers, dimensions = [], bytearray(), 0
        for hit in sorted_hits(self._connection, body | {"_source": ["shown"]}):
            if vectors := codec.decode_vectors(base64.b64decode(hit["_source"]["shown"])):
                id, dimensions = hit["_id"], vectors.dimensions
                start = len(numbers) // dimensions
                pages.append((int(id[:16], 16), int(id[16:], 16), vectors.key, start))
                numbers += vectors.rows
        if not pages:
            return None
        rows = np.frombuffer(numbers, np.int8).reshape(-1, dimensions)
        return VectorTable(rows, np.packbits(rows > 0, axis=1), np.array(pages, PAGE_ROW))
