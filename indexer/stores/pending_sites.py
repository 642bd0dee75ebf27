"""A note on the shelf that pages have changed since the last pass over their sites."""

from collections.abc import Collection

import orjson

from .protocol import Shelf

_NOTE = "sites-pending"
_ALL = b"all"


def note_pending_sites(shelf: Shelf, only: Collection[str] | None = None) -> None:
    """Call it before the change, which a kill then cannot hide from the next run."""
    shelf.save(_NOTE, _ALL if only is None else orjson.dumps(sorted(only)))


def has_pending_sites(shelf: Shelf) -> bool:
    return shelf.load(_NOTE) is not None


def deferred_sites(shelf: Shelf) -> list[str] | None:
    """The sites that wait for their pass; None if any may."""
    note = shelf.load(_NOTE)
    return None if note == _ALL else orjson.loads(note or b"[]")


def clear_pending_sites(shelf: Shelf) -> None:
    shelf.remove(_NOTE)
