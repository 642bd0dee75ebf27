"""What the operator of a server chooses."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from ...indexer.core.errors import InputError
from ...indexer.core.limits import MAX_BODY_BYTES, MAX_QUERY_CHARACTERS
from .links import check_template

_FITS_A_HEADER = re.compile(r"[!-~]+")


@dataclass(frozen=True, slots=True)
class ServerSettings:
    thumbnails: bool = True
    link_template: str | None = None
    admin_token: str | None = field(default=None, repr=False)
    cues: Path | None = None
    max_body_bytes: int = MAX_BODY_BYTES
    max_query_characters: int = MAX_QUERY_CHARACTERS

    def __post_init__(self) -> None:
        if self.link_template is not None:
            check_template(self.link_template)
        if self.admin_token is not None and not _FITS_A_HEADER.fullmatch(self.admin_token):
            raise InputError(
                "The admin token is empty or cannot be sent in a header. Use ASCII letters, "
                "digits and punctuation, such as the output of 'openssl rand -hex 16'."
            )
