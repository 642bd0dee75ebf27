"""What can be asked of clustering. Light to import."""

from dataclasses import dataclass
from enum import StrEnum

from ...core.errors import InputError

SECTION = "section"  # the facet, and the column of a file of known sections

_LEAST_RESOLUTION, _MOST_RESOLUTION = 0.01, 100


class ClusterMethod(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"
    LINKS = "links"
    TEXT = "text"


class Signal(StrEnum):
    PATHS = "paths"
    BREADCRUMBS = "breadcrumbs"


@dataclass(frozen=True, slots=True)
class ClusterOptions:
    method: ClusterMethod = ClusterMethod.DEFAULT
    resolution: float = 1.0
    ignored: frozenset[Signal] = frozenset()

    def __post_init__(self) -> None:
        if not _LEAST_RESOLUTION <= self.resolution <= _MOST_RESOLUTION:
            raise InputError(
                f"A resolution of {self.resolution:g} is not between {_LEAST_RESOLUTION} and "
                f"{_MOST_RESOLUTION}. Try 0.5 for coarser sections, or 2 for finer ones."
            )
