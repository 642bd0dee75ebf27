"""Copying and replacing what an index on a server holds."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import orjson

from ...core.document import Document
from ...core.errors import DamagedIndexError, StoreError
from ..upkeep import NewPages
from ..versions import FORMAT_VERSION
from .spare_index import SpareIndex
from .store import ServerStore
from .writer import ServerWriter

_ATTACHMENT = "companion:"
_NOT_ATTACHED = ("log", "shelf", "chunk", "lease")


class ServerUpkeep:
    """The attachments are the companion's other documents."""

    def __init__(self, store: ServerStore) -> None:
        self._store = store
        self._companion = store.companion

    def damage(self) -> list[DamagedIndexError]:
        return []  # the server verifies its own files, and fails a shard that is damaged

    def snapshot(self) -> Iterator[Document]:
        return self._store.scroll()

    def attachments(self) -> Iterator[tuple[str, bytes]]:
        for id in self._companion.ids():
            if id.partition(":")[0] not in _NOT_ATTACHED and (source := self._companion.source(id)):
                yield _ATTACHMENT + id, orjson.dumps(source)

    def attach(self, name: str, content: bytes) -> None:
        if name.startswith(_ATTACHMENT):
            self._companion.put(name.removeprefix(_ATTACHMENT), orjson.loads(content))

    @contextmanager
    def new_pages(self, wait: float) -> Iterator[NewPages]:
        spare = SpareIndex(self._store.connection, f"{FORMAT_VERSION}-{os.urandom(4).hex()}")

        def switch() -> None:
            lease.check()
            spare.switch()
            self._store.look_at_format()

        with self._companion.lease(wait) as lease:
            spare.prepare()
            try:
                with closing(
                    ServerWriter(spare.connection, lease.check, self._store.shelf)
                ) as writer:
                    yield NewPages(ServerStore(spare.connection), writer, switch)
            finally:
                with suppress(StoreError):  # the next restore or migration finds it by its alias
                    lease.check()
                    spare.remove()
