"""What a user can say about how inputs are read."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..core.limits import MAX_PAGE_BYTES, MEGABYTE


@dataclass(frozen=True, slots=True)
class ReadOptions:
    base_url: str | None = None  # the address of the folder that HTML files were saved from
    fields: Mapping[str, str] = field(default_factory=dict)  # a role to the input's name for it
    max_page_bytes: int = MAX_PAGE_BYTES


def past_limit(limit: int) -> str:
    """The reason given for anything too large to be a page."""
    return f"larger than the limit of {limit / MEGABYTE:g} MB a page; raise it with --max-page-mb"
