"""Going through many items: in batches, or counting them for a progress line."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Generic, TypeVar

Item = TypeVar("Item")
Progress = Callable[[int], None]


class Counted(Generic[Item]):
    """Passes items on, and tells `progress` how many have gone by."""

    def __init__(self, items: Iterable[Item], progress: Progress | None = None) -> None:
        self._items = items
        self._progress = progress
        self.count = 0

    def __iter__(self) -> Iterator[Item]:
        for item in self._items:
            self.count += 1
            if self._progress:
                self._progress(self.count)
            yield item


def batches(items: Iterable[Item], size: int = 500) -> Iterator[list[Item]]:
    """The default size suits one request to a store."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
