"""The small index beside an index, which holds its log, its shelf and its writer's lease.

Everything in it is read by id, which needs no refresh and so is never stale.
"""

import base64
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

import orjson

from ...core.errors import StoreError
from ...elastic.connection import Answer, Connection
from ...elastic.lease import Lease, hold_lease
from .indexes import create_index, index_exists

_CHUNK_BYTES = 512 * 1024  # in base64 still under the 1 MB that gateways allow by default
_LOG_PAGE = 50


class Companion:
    """It is made at the first write. `hidden` keeps it out of searches by wildcard."""

    def __init__(self, connection: Connection, index: str, *, hidden: bool = False) -> None:
        self.connection = connection
        self.index = index
        self._hidden = hidden
        self._exists = False

    def exists(self) -> bool:
        self._exists = self._exists or index_exists(self.connection, self.index)
        return self._exists

    def create(self) -> None:
        if not self.exists():
            create_index(self.connection, self.index, "companion.json", {"hidden": self._hidden})
            self._exists = True

    def get(self, ids: Sequence[str]) -> dict[str, dict[str, Any]]:
        return self.connection.fetch(self.index, ids) if self.exists() else {}

    def source(self, id: str) -> dict[str, Any] | None:
        return self.get([id]).get(id, {}).get("_source")

    def put(self, id: str, source: Mapping[str, Any], **conditions: object) -> Answer:
        """The answer's status is 409 if the conditions do not hold."""
        self.create()
        path = [self.index, "_doc", id]
        return self.connection.request("PUT", path, source, params=conditions, accept=[409])

    def delete(self, id: str) -> None:
        self.connection.request("DELETE", [self.index, "_doc", id], accept=[404, 409])

    def lease(self, wait: float) -> AbstractContextManager[Lease]:
        self.create()
        return hold_lease(self.connection, self.index, wait=wait)

    def stage(self, content: bytes) -> dict[str, Any]:
        """Store all but the first chunk, and return the head whose writing makes them count."""
        token = os.urandom(16).hex()
        starts = range(0, len(content) or 1, _CHUNK_BYTES)
        head = {"token": token, "chunks": len(starts), "data": _encode(content[:_CHUNK_BYTES])}
        for id, start in zip(_chunk_ids(head), starts[1:], strict=True):
            self.put(id, {"data": _encode(content[start : start + _CHUNK_BYTES])})
        return head

    def assemble(self, head: Mapping[str, Any]) -> bytes | None:
        """The content, or None if its chunks were discarded meanwhile."""
        chunks = [head, *map(self.source, _chunk_ids(head))]
        if None in chunks:
            return None
        return b"".join(base64.b64decode(chunk["data"]) for chunk in chunks if chunk)

    def discard(self, head: Mapping[str, Any] | None) -> None:
        for id in _chunk_ids(head) if head else ():
            self.delete(id)

    def damaged(self, what: str) -> StoreError:
        return StoreError(
            f"Part of {what} is missing from {self.index}. Restore that index from a snapshot."
        )


class ServerShelf:
    def __init__(self, companion: Companion) -> None:
        self._companion = companion

    def load(self, name: str) -> bytes | None:
        broken = None
        while head := self._companion.source(f"shelf:{name}"):
            if head == broken:
                raise self._companion.damaged(name)
            if (content := self._companion.assemble(head)) is not None:
                return content
            broken = head  # or just replaced, which the next look shows
        return None

    def save(self, name: str, content: bytes) -> None:
        before = self._companion.source(f"shelf:{name}")
        self._companion.put(f"shelf:{name}", self._companion.stage(content))
        self._companion.discard(before)

    def remove(self, name: str) -> None:
        if before := self._companion.source(f"shelf:{name}"):
            self._companion.delete(f"shelf:{name}")
            self._companion.discard(before)


class ServerLog:
    """An entry's number is its id, which the server lets only one appender create."""

    def __init__(self, companion: Companion) -> None:
        self._companion = companion
        self._known = 0  # a number that is taken

    def append(self, entry: Mapping[str, Any]) -> int:
        head = self._companion.stage(orjson.dumps(dict(entry)))
        while True:
            number = self._last_number() + 1
            id = f"log:{number}"
            created = self._companion.put(id, head, op_type="create").status != 409
            # A request whose answer was lost is sent again, and then meets its own entry.
            if created or self._companion.source(id) == head:
                self._known = number
                return number

    def after(self, number: int) -> Iterator[tuple[int, dict[str, Any]]]:
        while True:
            ids = [f"log:{number + step}" for step in range(1, _LOG_PAGE + 1)]
            found = self._companion.get(ids)
            for id in ids:
                if id not in found:
                    return
                number += 1
                content = self._companion.assemble(found[id]["_source"])
                if content is None:
                    raise self._companion.damaged(f"log entry {number}")
                yield number, orjson.loads(content)

    def _last_number(self) -> int:
        """Numbers have no gaps, so probes at doubling distances close in on the end."""
        last = self._known
        while self._companion.exists():
            probes = {f"log:{last + 2**power}": last + 2**power for power in range(24)}
            connection, index = self._companion.connection, self._companion.index
            taken = connection.fetch(index, list(probes), _source="false")
            if not taken:
                break
            last = max(probes[id] for id in taken)
        return last


def _chunk_ids(head: Mapping[str, Any]) -> list[str]:
    return [f"chunk:{head['token']}:{number}" for number in range(1, head["chunks"])]


def _encode(content: bytes) -> str:
    return base64.b64encode(content).decode()
