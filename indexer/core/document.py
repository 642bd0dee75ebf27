"""A labelled page, as the stores keep it and the commands print it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from .labels import Label, Prediction, label_fields
from .page import Page
from .records import Origin
from .urls import host_of, site_of


@dataclass(frozen=True, slots=True)
class Capture:
    """Which copy of a page was indexed, and how."""

    digest: str = ""  # of the content
    recipe: str = ""  # of the analysis and the models
    captured: str | None = None
    last_seen: str | None = None
    origin: Origin = field(default_factory=Origin)
    truncated: bool = False
    aliases: str = ""  # by which a revisit can name this content
    revisited: str | None = None  # when a revisit last named it

    @property
    def as_of(self) -> str | None:
        """The latest time at which the page is known to have been this copy."""
        return max(self.captured or "", self.revisited or "") or None


@dataclass(frozen=True, slots=True)
class Card:
    """The small part of a document, which can change while its page stays the same."""

    id: str
    url: str
    predictions: Mapping[str, Prediction]  # by facet: what the models said
    labels: Mapping[str, Label]  # by facet: what is in force
    capture: Capture = Capture()
    group: str = ""  # the key of the pages of its site that are built like it
    # What the models said of the page alone, for each facet that its site has revised.
    unrevised: Mapping[str, Prediction] = field(default_factory=dict)
    # The values of the record's own fields that the index filters by and counts.
    fields: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class SiteContext:
    """What the other pages of its site show about a page."""

    short_title: str = ""  # without the site's name; empty if the title holds nothing else
    anchors: tuple[str, ...] = ()  # what other pages call it, commonest first
    inlinks: int = 0  # how many pages link to it, rounded down to a power of two
    in_menu: bool = False  # the site's template links to it
    listed_in: tuple[str, ...] = ()  # short titles of pages whose own content links to it
    own_links: int = 0  # how many of its links are not the template's
    # The next three are without the template, and None where it changes nothing.
    main_text: str | None = None
    side_text: str | None = None
    signature: int | None = None
    # As Page.words: the zones that differ without the template, SHORT_TITLE and ANCHORS.
    words: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Vectors:
    """What the index's encoder made of a page's title and of each of its first passages."""

    key: int  # of the text that they were made from; see `stores.vector_texts`
    dimensions: int
    rows: bytes  # one vector after another, a signed byte a number


@dataclass(frozen=True, slots=True)
class Document:
    card: Card
    page: Page
    extra: Mapping[str, Any] = field(default_factory=dict)
    context: SiteContext | None = None  # until the pass over its site gives it one
    vectors: Vectors | None = None

    @property
    def own_page(self) -> Page:
        """The page as it is searched and shown, with its site's template among the menus."""
        page, context = self.page, self.context
        if context is None:
            return page
        return replace(
            page,
            main_text=page.main_text if context.main_text is None else context.main_text,
            side_text=page.side_text if context.side_text is None else context.side_text,
            signature=self.signature,
            words={**page.words, **context.words},
        )

    @property
    def signature(self) -> int:
        own = self.context.signature if self.context else None
        return self.page.signature if own is None else own

    def words(self, zone: str) -> str:
        """As `own_page.words` has them."""
        if self.context and zone in self.context.words:
            return self.context.words[zone]
        return self.page.words.get(zone, "")

    def to_json(self) -> dict[str, Any]:
        """The public form. Extra input fields stand beside ours unless their name is taken."""
        card, page = self.card, self.page
        host = host_of(card.url)
        fields = {
            "id": card.id,
            "url": card.url,
            "host": host,
            "site": site_of(host),
            "title": page.title,
            **label_fields(card.labels),
            "media_type": page.media_type,
            "lang": page.lang,
            "published": page.published,
            "noindex": page.noindex,
            "captured": card.capture.captured,
            "last_seen": card.capture.last_seen,
            "file": card.capture.origin.file,
            "offset": card.capture.origin.offset,
            "keywords": list(page.keywords),
            "features": dict(page.features),
            "main_text": page.main_text,
            "text": page.text,
        }
        return with_extra(fields, self.extra)


def with_extra(fields: dict[str, Any], extra: Mapping[str, Any]) -> dict[str, Any]:
    """Add a record's own fields; one whose name is taken goes under `extra` instead."""
    free = {key: value for key, value in extra.items() if key not in fields and key != "extra"}
    taken = {key: value for key, value in extra.items() if key not in free}
    return fields | free | ({"extra": taken} if taken else {})
