"""What the operator of a server chooses."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from ...indexer.core.errors import InputError
from ...indexer.core.limits import MAX_BODY_BYTES, SEARCH_SECONDS
from ...indexer.core.urls import DEFAULT_PORTS
from ..query.options import SearchOptions
from .branding import Branding
from .links import check_template

_FITS_A_HEADER = re.compile(r"[!-~]+")
_ORIGIN = re.compile(r"(https?)://([\w.-]+|\[[0-9a-f:]+\])(?::(\d{1,5}))?/?")


@dataclass(frozen=True, slots=True)
class ServerSettings:
    access_log: bool = False
    thumbnails: bool = True
    link_template: str | None = None
    admin_token: str | None = field(default=None, repr=False)
    defaults: SearchOptions = field(default_factory=SearchOptions)
    max_body_bytes: int = MAX_BODY_BYTES
    search_seconds: float = SEARCH_SECONDS
    allowed_origins: tuple[str, ...] = ()  # as `read_origins` gives them
    query_log_days: int | None = None  # for how long searches are kept; None logs none
    branding: Branding = field(default_factory=Branding)

    def __post_init__(self) -> None:
        if self.link_template is not None:
            check_template(self.link_template)
        if self.admin_token is not None and not _FITS_A_HEADER.fullmatch(self.admin_token):
            raise InputError(
                "The admin token is empty or cannot be sent in a header. Use ASCII letters, "
                "digits and punctuation, such as the output of 'openssl rand -hex 16'."
            )


def read_origins(given: Iterable[str]) -> tuple[str, ...]:
    """Each as a browser writes it in its Origin header, since they are compared as text."""
    return tuple(_origin(one) for listed in given for one in listed.replace(",", " ").split())


def _origin(given: str) -> str:
    if given == "*":
        return given
    if found := _ORIGIN.fullmatch(given.lower()):
        scheme, host, port = found.groups()
        suffix = "" if port in (None, DEFAULT_PORTS[scheme]) else f":{port}"
        with suppress(UnicodeError):
            return f"{scheme}://{host.encode('idna').decode()}{suffix}"
    raise InputError(
        f"'{given}' is not an origin. Give --allow-origin a scheme and a host with no path, "
        "such as https://www.example.org, or '*' for any site."
    )
