"""Opening an index for relabelling, whoever built it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from ...core.errors import StoreError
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
            if _is_enriched(index):
                yield index
                return
    with open_store(location) as store:
        yield store


def open_foreign(location: Location) -> "closing[EnrichedIndex]":
    # An embedded index needs no HTTP client.
    from ...elastic.connection import Connection
    from .enriched_index import EnrichedIndex

    return closing(EnrichedIndex(Connection(location)))


def _is_enriched(index: "EnrichedIndex") -> bool:
    from .stamp import KEY, check_version

    connection, field = index.connection, f"{KEY}.id"
    path = [connection.index, "_field_caps"]
    fields = connection.request("GET", path, params={"fields": field}, accept=[404]).json
    meta = fields.get("fields", {}).get(field, {}).get("keyword", {}).get("meta", {})
    for version in meta.get("version", ()):
        check_version(index.name, version)
    if "version" in meta and not index.stored_fields():
        other = index.other_name()
        raise StoreError(
            f"{index.name} was enriched under the name '{other}', which has its corrections. "
            "Give --index that name."
            if other
            else f"{index.name} was not enriched under this name. Run 'genrefacet enrich' on it."
        )
    return "version" in meta
