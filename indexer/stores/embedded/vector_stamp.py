"""Telling which vectors a commit holds, without NumPy, which an index without any never loads."""

from pathlib import Path

from tantivy import Query

from ..plan import HAS_VECTORS
from .reader import Snapshot
from .tantivy_query import translate

VECTOR_FILE = "vectors.bin"

Stamp = tuple[int, int]  # how many pages have vectors, and the sum of their keys


def having_vectors(snapshot: Snapshot) -> Query:
    return translate(HAS_VECTORS, snapshot.schema)


def stamp_of(snapshot: Snapshot) -> Stamp | None:
    """None if no page has vectors. A merge or a new label leaves it as it is."""
    if HAS_VECTORS.field in snapshot.lacking:
        return None
    asked = {"keys": {"stats": {"field": HAS_VECTORS.field}}}
    keys = snapshot.searcher.aggregate(having_vectors(snapshot), asked)["keys"]
    return (keys["count"], round(keys["sum"])) if keys["count"] else None


def update_vector_file(pages: Path, snapshot: Snapshot) -> None:
    """For the writer, after its last commit."""
    if stamp := stamp_of(snapshot):
        from .vector_file import save_table

        save_table(pages, snapshot, stamp)
    else:
        (pages / VECTOR_FILE).unlink(missing_ok=True)
