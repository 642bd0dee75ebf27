"""What every extractor gives, whatever the format."""

import html
from dataclasses import dataclass, field

from ..regions.layout import Layout
from ..regions.lines import Lines

_LONGEST_META = 1000


@dataclass(slots=True)
class Metadata:
    title: str = ""
    base: str = ""
    lang: str = ""
    canonical: str = ""  # as written
    alternates: list[str] = field(default_factory=list)  # hrefs that have an hreflang
    robots: str = ""  # the content of each robots meta tag, one a line
    meta: dict[str, str] = field(default_factory=dict)  # by lower-case name; the first one wins
    types: list[str] = field(default_factory=list)  # of schema.org
    properties: list[str] = field(default_factory=list)
    dates: list[str] = field(default_factory=list)  # said to be of publication
    changes: list[str] = field(default_factory=list)  # dates said to be of a later change
    times: list[tuple[int, str]] = field(default_factory=list)  # line and value of each <time>
    created: str | None = None  # the day on which a document's file was made
    page_starts: tuple[int, ...] = ()  # as in Page

    @property
    def description(self) -> str:
        return self.first("description", "og:description", "twitter:description")

    def first(self, *names: str) -> str:
        """The content of the first of these meta tags that has any."""
        content = next(filter(None, map(self.meta.get, names)), "")
        return " ".join(html.unescape(content[:_LONGEST_META]).split())


@dataclass(frozen=True, slots=True)
class Extraction:
    """A format without markup needs only its lines, from `lay_out_text`. All are main text."""

    layout: Layout
    metadata: Metadata = field(default_factory=Metadata)
    html: str | None = None
    html_size: int = 0  # in UTF-8 bytes
    is_selected: bool = False  # a user's selectors chose its main text
    lines: Lines | None = None  # the layout's measures, if the extractor needed them already
