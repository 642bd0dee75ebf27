"""The texts behind the hashes in the columns of the embedded index."""

from collections.abc import Mapping
from functools import lru_cache

import orjson
from tantivy import Searcher

from .embedded_schema import name_prefix

_REMEMBERED = 100_000


class Names:
    """Kept from one snapshot to the next, since a hash never changes its meaning."""

    def __init__(self) -> None:
        self._known: dict[int, str] = {}

    def of(self, searcher: Searcher, key: int) -> str:
        name = self._known.get(key)
        if name is None:
            prefix = name_prefix(key)
            name = searcher.terms_with_prefix("names", prefix)[0][0].removeprefix(prefix)
            if len(self._known) >= _REMEMBERED:
                self._known.clear()
            self._known[key] = name
        return name


@lru_cache(maxsize=4096)
def read_profile(written: str) -> Mapping[str, str]:
    """A page's label for each facet, and its language."""
    return orjson.loads(written)
