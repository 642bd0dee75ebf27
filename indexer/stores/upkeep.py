"""What `check`, `backup` and `restore` need of a store, beyond reading and writing it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ..core.document import Document
from ..core.errors import DamagedIndexError
from .protocol import Store, Writer


@dataclass(frozen=True, slots=True)
class NewPages:
    """Empty pages beside those in use, which readers do not see before `switch`."""

    store: Store
    writer: Writer
    switch: Callable[[], None]


class Upkeep(Protocol):
    def damage(self) -> list[DamagedIndexError]:
        """What the engine's own checksums show."""
        ...

    def snapshot(self) -> Iterator[Document]:
        """Every document as it was when the first was asked for."""
        ...

    def attachments(self) -> Iterator[tuple[str, bytes]]:
        """Whatever the index keeps beside its pages, its log and its shelf."""
        ...

    def attach(self, name: str, content: bytes) -> None:
        """Put an attachment back. One from the other kind of store is passed over."""

    def new_pages(self, wait: float) -> AbstractContextManager[NewPages]:
        """It holds the index's one writer, and on leaving removes the pages that are not in use."""
        ...


def upkeep_of(store: Store) -> Upkeep:
    from .server.store import ServerStore

    if isinstance(store, ServerStore):
        from .server.server_upkeep import ServerUpkeep

        return ServerUpkeep(store)
    from .embedded.folder_upkeep import FolderUpkeep

    return FolderUpkeep(store, Path(store.name))
