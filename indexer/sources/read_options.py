"""What a user can say about how inputs are read."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..core.errors import InputError, did_you_mean
from ..core.limits import MAX_PAGE_BYTES, MEGABYTE

ROLES = ("url", "title", "text", "html")


@dataclass(frozen=True, slots=True)
class ReadOptions:
    base_url: str | None = None  # the address of the folder that HTML files were saved from
    fields: Mapping[str, str] = field(default_factory=dict)  # a role to the input's name for it
    max_page_bytes: int = MAX_PAGE_BYTES


def parse_fields(given: str, roles: tuple[str, ...] = ROLES) -> dict[str, str]:
    """`url=link,text=body` as a mapping from role to field name."""
    fields = {}
    for pair in filter(str.strip, given.split(",")):
        role, _, name = (part.strip() for part in pair.partition("="))
        if role.lower() not in roles or not name:
            raise InputError(
                f"--fields cannot use '{pair.strip()}'. "
                f"{did_you_mean(role, roles) if name else ''}"
                f"Write pairs such as url=link,text=body, for any of: {', '.join(roles)}."
            )
        fields[role.lower()] = name
    return fields


def past_limit(limit: int) -> str:
    """The reason given for anything too large to be a page."""
    return f"larger than the limit of {limit / MEGABYTE:g} MB a page; raise it with --max-page-mb"
