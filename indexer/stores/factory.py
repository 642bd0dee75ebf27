"""Opening the store that a location names."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from ..core.limits import spare_address_space
from ..core.location import Location
from .labelled_index import LabelledIndex
from .protocol import Store


def open_store(
    location: Location,
    *,
    create: bool = False,
    shards: int | None = None,
    replicas: int | None = None,
) -> AbstractContextManager[Store]:
    """Open an index, or with `create` make it first. Shards and replicas are for a new one."""
    spare_address_space()
    # Each engine's client takes longer to import than a search takes.
    if location.is_server:
        from .server.store import open_server_store

        return closing(open_server_store(location, create=create, shards=shards, replicas=replicas))

    from .embedded.store import open_embedded_store

    return closing(open_embedded_store(location.index, create=create))


@contextmanager
def open_labelled(location: Location) -> Iterator[LabelledIndex]:
    """An index that `enrich` has labelled, or else a store of our own."""
    if location.is_server:
        from ..elastic.connection import Connection
        from .foreign.enriched_index import EnrichedIndex

        with closing(EnrichedIndex(Connection(location))) as index:
            if index.is_enriched():
                yield index
                return
    with open_store(location) as store:
        yield store
