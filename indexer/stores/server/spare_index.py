"""The second index of pages that a server holds during a migration or a restore.

An alias marks whichever of the two is not in use: the new one until the switch, and the old one
after it. So the next attempt finds what a killed one left, and deletes nothing else.
"""

from copy import copy
from typing import Any

from ...core.errors import StoreError
from ...elastic.connection import Connection
from ..versions import current_format
from .indexes import create_pages

_KEPT_SETTINGS = ("number_of_shards", "number_of_replicas", "auto_expand_replicas")


class SpareIndex:
    """For the holder of the lease."""

    def __init__(self, in_use: Connection, tag: str = "") -> None:
        self._in_use = in_use
        self._new = f"{in_use.index}-genrefacet-pages-{tag or current_format().tag}"
        self.connection = copy(in_use)  # it shares the sockets, so it is never closed
        self.connection.index = f"{in_use.index}-genrefacet-spare"

    def prepare(self) -> None:
        """Make the new index with the shards of the old one, unless an earlier attempt did."""
        self.remove_unless_new()
        _, old = self._old()
        own = old["settings"]["index"]
        settings = {name: own[name] for name in _KEPT_SETTINGS if name in own}
        create_pages(self._in_use, self._new, settings, self.connection.index)

    def switch(self) -> None:
        """Move every alias of the old index to the new one, the owner's too, in one request."""
        name, old = self._old()
        spare = self.connection.index
        actions: list[dict[str, Any]] = [
            {"remove": {"index": self._new, "alias": spare}},
            {"add": {"index": name, "alias": spare}},
        ]
        for alias, options in old["aliases"].items():
            actions.append({"remove": {"index": name, "alias": alias}})
            actions.append({"add": {"index": self._new, "alias": alias, **options}})
        # A request whose answer was lost is sent again, and then finds nothing to remove.
        self._in_use.request("POST", ["_aliases"], {"actions": actions}, accept=[404])
        if self._old()[0] != self._new:
            raise StoreError(
                f"The aliases of {self._in_use.name} changed during its migration. "
                "Run `genrefacet migrate` again."
            )

    def remove_unless_new(self) -> None:
        """The old index after the switch, or what a migration to another format left."""
        self.remove(keeping=self._new)

    def remove(self, keeping: str = "") -> None:
        for name, index in self._behind(self.connection.index).items():
            if name != keeping and self._in_use.index not in index["aliases"]:
                self._in_use.request("DELETE", [name], accept=[404])

    def _old(self) -> tuple[str, dict[str, Any]]:
        indexes = self._behind(self._in_use.index)
        if len(indexes) != 1 or self._in_use.index in indexes:
            raise StoreError(
                f"Cannot migrate {self._in_use.name}: it is not the alias of one index. "
                "Give --index the name that the index was made with."
            )
        return next(iter(indexes.items()))

    def _behind(self, alias: str) -> dict[str, dict[str, Any]]:
        answer = self._in_use.request("GET", [alias], accept=[404])
        return {} if answer.status == 404 else answer.json
