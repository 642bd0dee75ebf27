"""A labelled page, as the stores keep it and the commands print it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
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


@dataclass(frozen=True, slots=True)
class Card:
    """The small part of a document, which can change while its page stays the same."""

    id: str
    url: str
    predictions: Mapping[str, Prediction]  # by facet: what the models said
    labels: Mapping[str, Label]  # by facet: what is in force
    capture: Capture = Capture()


@dataclass(frozen=True, slots=True)
class Document:
    card: Card
    page: Page
    extra: Mapping[str, Any] = field(default_factory=dict)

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
