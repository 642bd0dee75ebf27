"""Pages with one facet's labels: what is trained on and scored."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..core.page import Page


@dataclass(frozen=True, slots=True)
class Sample:
    pages: tuple[Page, ...]
    labels: tuple[str, ...]
    sites: tuple[str, ...]  # empty for a page that has none

    def __len__(self) -> int:
        return len(self.pages)

    def take(self, indexes: Iterable[int]) -> "Sample":
        chosen = list(indexes)
        return Sample(
            tuple(self.pages[index] for index in chosen),
            tuple(self.labels[index] for index in chosen),
            tuple(self.sites[index] for index in chosen),
        )

    def with_labels(self, kept: Iterable[str]) -> "Sample":
        kept = set(kept)
        return self.take(index for index, label in enumerate(self.labels) if label in kept)
