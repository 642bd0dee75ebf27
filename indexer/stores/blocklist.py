"""Pages and sites that were taken down, and that no later run may bring back."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import orjson

from ..core.urls import host_of, host_suffixes, path_prefixes
from .protocol import Store

_BLOCKED = "blocked.json"


@dataclass(frozen=True, slots=True)
class Blocklist:
    pages: Mapping[str, str] = field(default_factory=dict)  # id to URL
    sites: frozenset[str] = frozenset()

    def blocks(self, page_id: str, url: str) -> bool:
        if page_id in self.pages:
            return True
        if not self.sites:
            return False
        paths = ("", *path_prefixes(url))
        return any(
            host + path in self.sites for host in host_suffixes(host_of(url)) for path in paths
        )

    def plus(self, other: "Blocklist") -> "Blocklist":
        return Blocklist({**self.pages, **other.pages}, self.sites | other.sites)

    def minus(self, other: "Blocklist") -> "Blocklist":
        """Without the other's sites, and without every page that the other blocks."""
        pages = {key: url for key, url in self.pages.items() if not other.blocks(key, url)}
        return Blocklist(pages, self.sites - other.sites)

    def __len__(self) -> int:
        return len(self.pages) + len(self.sites)


def stored_blocklist(store: Store) -> Blocklist:
    content = store.shelf.load(_BLOCKED)
    if content is None:
        return Blocklist()
    stored = orjson.loads(content)
    return Blocklist(stored["pages"], frozenset(stored["sites"]))


def save_blocklist(store: Store, blocklist: Blocklist) -> None:
    """Hold the writer meanwhile."""
    stored = {"pages": dict(blocklist.pages), "sites": sorted(blocklist.sites)}
    store.shelf.save(_BLOCKED, orjson.dumps(stored))
