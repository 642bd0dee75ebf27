"""Opening an index for relabelling, whoever built it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from ...core.location import Location
from ...relabel.labelled_index import LabelledIndex
from ..factory import open_store

if TYPE_CHECKING:
    from .enriched_index import EnrichedIndex


@contextmanager
def open_labelled(location: Location) -> Iterator[LabelledIndex]:
    """An index that `enrich` has labelled, or else a store of our own."""
    if location.is_server:
        with open_foreign(location) as index:
            if index.is_enriched():
                yield index
                return
    with open_store(location) as store:
        yield store


def open_foreign(location: Location) -> "closing[EnrichedIndex]":
    # An embedded index needs no HTTP client.
    from ...elastic.connection import Connection
    from .enriched_index import EnrichedIndex

    return closing(EnrichedIndex(Connection(location)))
