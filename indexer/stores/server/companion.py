"""The small index beside an index, which holds its log, its shelf and its writer's lease.

Everything in it is read by id, which needs no refresh and so is never stale. Only a listing
of its ids needs a search.
"""

import base64
import os
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from copy import copy
from typing import Any

import orjson

from ...elastic.connection import Answer, Connection
from ...elastic.lease import Lease, hold_lease
from ...elastic.paging import scrolled_hits
from ..damage import DamagedEntryError, DamagedShelfError
from .indexes import create_index, index_exists

_CHUNK_BYTES = 512 * 1024  # in base64 still under the 1 MB that gateways allow by default
_LOG_PAGE = 50
_REPLICAS = {"index.number_of_replicas": "1", "index.auto_expand_replicas": "false"}  # by default


class Companion:
    """It is made at the first write. `hidden` keeps it out of searches by wildcard."""

    def __init__(self, connection: Connection, index: str, *, hidden: bool = False) -> None:
        self.connection = connection
        self.index = index
        self.name = f"{connection.name.rpartition('/')[0]}/{index}"
        self._hidden = hidden
        self._exists = False

    def exists(self) -> bool:
        self._exists = self._exists or index_exists(self.connection, self.index)
        return self._exists

    def create(self) -> None:
        if not self.exists():
            settings = self._replicas() | ({"hidden": True} if self._hidden else {})
            create_index(self.connection, self.index, "companion.json", settings)
            self._exists = True

    def _replicas(self) -> dict[str, Any]:
        """Those chosen for the index beside it, which therefore suit the cluster."""
        path, params = [self.connection.index, "_settings"], {"flat_settings": "true"}
        answer = self.connection.request("GET", path, params=params, accept=[403, 404])
        beside = next(iter(answer.json.values()), {}) if answer.status == 200 else {}
        settings = beside.get("settings", {})
        chosen = (name for name, usual in _REPLICAS.items() if settings.get(name, usual) != usual)
        return {name: settings[name] for name in chosen}

    def get(self, ids: Sequence[str]) -> dict[str, dict[str, Any]]:
        return self.connection.fetch(self.index, ids) if self.exists() else {}

    def source(self, id: str) -> dict[str, Any] | None:
        return self.get([id]).get(id, {}).get("_source")

    def ids(self) -> list[str]:
        if not self.exists():
            return []
        own = copy(self.connection)  # it shares the sockets, so it is never closed
        own.index = self.index
        # A user who may only read goes by the server's own refresh, a second ago at most.
        own.request("POST", [self.index, "_refresh"], accept=[403])
        hits = scrolled_hits(own, {"size": 1000, "_source": False}, lambda _: None)
        return sorted(hit["_id"] for hit in hits)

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
        head["crc32"] = zlib.crc32(content)
        for id, start in zip(_chunk_ids(head), starts[1:], strict=True):
            self.put(id, {"data": _encode(content[start : start + _CHUNK_BYTES])})
        return head

    def assemble(self, head: Mapping[str, Any]) -> bytes | None:
        """The content, or None if it is damaged or its chunks were discarded meanwhile."""
        with suppress(KeyError, TypeError, ValueError):
            chunks: list[Any] = [head, *map(self.source, _chunk_ids(head))]
            content = b"".join(base64.b64decode(chunk["data"]) for chunk in chunks)
            if head.get("crc32") in (None, zlib.crc32(content)):  # the first release wrote none
                return content
        return None

    def discard(self, head: Mapping[str, Any] | None) -> None:
        for id in _chunk_ids(head) if head else ():
            self.delete(id)


class ServerShelf:
    def __init__(self, companion: Companion) -> None:
        self._companion = companion

    def names(self) -> list[str]:
        return [id[len("shelf:") :] for id in self._companion.ids() if id.startswith("shelf:")]

    def load(self, name: str) -> bytes | None:
        broken = None
        while head := self._companion.source(f"shelf:{name}"):
            if head == broken:
                part = f"{self._companion.name}/_doc/shelf:{name}"
                raise DamagedShelfError(part, "is garbled or incomplete", name)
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
        self.name = companion.name
        self._known = 0  # a number that was taken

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
                number += 1
                if id not in found:
                    # The later ones may have been appended while the server read these.
                    if any(int(one[4:]) > number for one in found):
                        if not self._companion.source(id):
                            raise DamagedEntryError(self.name, number, "is missing")
                        yield from self.after(number - 1)
                    return
                try:
                    entry = orjson.loads(self._companion.assemble(found[id]["_source"]) or b"")
                except orjson.JSONDecodeError:
                    raise DamagedEntryError(self.name, number) from None
                yield number, entry

    def overwrite(self, number: int, entry: Mapping[str, Any]) -> None:
        before = self._companion.source(f"log:{number}")
        self._companion.put(f"log:{number}", self._companion.stage(orjson.dumps(dict(entry))))
        self._companion.discard(before)

    def replace(self, entries: Iterable[Mapping[str, Any]]) -> None:
        last = 0
        for last, entry in enumerate(entries, 1):
            self.overwrite(last, entry)
        taken = [int(id[4:]) for id in self._companion.ids() if id.startswith("log:")]
        for number in sorted(taken, reverse=True):  # from the end, which leaves no gap
            if number > last:
                before = self._companion.source(f"log:{number}")
                self._companion.delete(f"log:{number}")
                self._companion.discard(before)

    def _last_number(self) -> int:
        """Numbers have no gaps, so probes at doubling distances close in on the end."""
        # A restore may have shortened the log.
        last = self._known if self._known and self._companion.source(f"log:{self._known}") else 0
        while self._companion.exists():
            probes = {f"log:{last + 2**power}": last + 2**power for power in range(24)}
            connection, index = self._companion.connection, self._companion.index
            taken = connection.fetch(index, list(probes), _source="false")
            if not taken:
                break
            last = max(probes[id] for id in taken)
        return last


def _chunk_ids(head: Mapping[str, Any]) -> list[str]:
    return [f"chunk:{head['token']}:{number}" for number in range(1, head.get("chunks", 1))]


def _encode(content: bytes) -> str:
    return base64.b64encode(content).decode()
