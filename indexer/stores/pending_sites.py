"""A note on the shelf that pages have changed since the last pass over their sites."""

from .protocol import Shelf

_NOTE = "sites-pending"


def note_pending_sites(shelf: Shelf) -> None:
    """Call it before the change, which a kill then cannot hide from the next run."""
    shelf.save(_NOTE, b"all")


def has_pending_sites(shelf: Shelf) -> bool:
    return shelf.load(_NOTE) is not None


def clear_pending_sites(shelf: Shelf) -> None:
    shelf.remove(_NOTE)
