"""The tuning in force, copied from the log to the shelf so that no search has to read the log."""

from functools import lru_cache

import orjson

from ..core.tuning import NO_TUNING, Setting, Tuning
from .protocol import Shelf

_NAME = "tuning.json"


def stored_tuning(shelf: Shelf) -> Tuning:
    content = shelf.load(_NAME)
    return _decoded(content) if content else NO_TUNING


def save_tuning(shelf: Shelf, tuning: Tuning) -> None:
    if tuning:
        shelf.save(_NAME, orjson.dumps([[id, *one] for id, one in tuning.settings.items()]))
    else:
        shelf.remove(_NAME)


@lru_cache(maxsize=8)
def _decoded(content: bytes) -> Tuning:
    """The same object for the same content, since searches cache what they work out from it."""
    return Tuning({id: Setting(*setting) for id, *setting in orjson.loads(content)})
