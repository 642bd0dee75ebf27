"""What a source yields: exactly one of these for each record that it reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from .content_selectors import ContentSelectors

# Reasons to skip what a server sent in place of a page.
BOT_CHECK = "a bot check, not the page"
REFRESH = "a redirect (meta refresh)"

UNFINISHED = "the crawler has not finished this file; give its path to read it anyway"


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a record stands. Offsets rise through a file; docs/inputs.md gives their units."""

    file: str = ""
    offset: int = 0


@dataclass(frozen=True, slots=True)
class RawPage:
    """A page as crawled: `html`, or `title` and `text` if it was already stripped."""

    url: str
    html: bytes | str | None = None
    title: str = ""
    text: str = ""
    content_type: str = ""
    captured: str | None = None  # UTC, as 2024-05-01T08:30:00Z, so that text order is time order
    extra: Mapping[str, Any] = field(default_factory=dict)  # valid JSON, returned untouched
    origin: Origin = Origin()
    saved: str | None = None  # when its file was written, if that cannot be before the fetch
    media_type: str = "text/html"  # what `html` really holds; `content_type` is what was declared
    robots: str = ""  # its X-Robots-Tag headers, one a line
    selectors: ContentSelectors | None = None  # those of the index that it is parsed for
    truncated: bool = False  # the crawler says that it kept only the start
    aliases: str = ""  # by which a revisit can name this capture

    @property
    def last_seen(self) -> str | None:
        return self.captured or self.saved


@dataclass(frozen=True, slots=True)
class Revisit:
    """The crawler saw the page again and found a capture that it had made before."""

    url: str
    captured: str | None
    origin: Origin
    aliases: str = ""  # of that capture; without any, it is the page's latest


@dataclass(frozen=True, slots=True)
class Skipped:
    """A sound record that is not a page to index."""

    url: str
    reason: str
    origin: Origin


@dataclass(frozen=True, slots=True)
class Redirect(Skipped):
    """The server named another address."""


@dataclass(frozen=True, slots=True)
class Gone(Skipped):
    """The server said that there is no such page."""

    captured: str | None = None


@dataclass(frozen=True, slots=True)
class Failed:
    """A record, or a stretch of a file, that could not be read or stored."""

    url: str
    reason: str
    origin: Origin


Record = RawPage | Revisit | Skipped | Failed
