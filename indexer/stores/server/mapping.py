"""How a document fills the fields of an index on a server."""

import base64
from typing import Any

import orjson

from ...core.document import Card, Document
from ...core.urls import site_of
from .. import codec
from ..index_fields import (
    DAY_DIGITS,
    card_values,
    digits,
    facet_values,
    feature_numbers,
    genre_confidence,
    indexed_host,
    label_term,
    page_values,
)

OWN_FACETS = ("genre", "topic")  # each has a field; users' facets share `facets`


def build_source(document: Document, *, readable: bool = True) -> dict[str, Any]:
    card, page = document.card, document.page
    host = indexed_host(card)
    return {
        "id": card.id,
        "url": card.url,
        "host": host,
        "site": site_of(host) or None,
        "title": page.title,
        # For other clients of the server, which cannot analyse a query as we do.
        "text": document.own_page.main_and_side_text if readable else None,
        "published": page.published,
        "day": digits(page.published or "", DAY_DIGITS),
        "keywords": page.keywords,
        "features": feature_numbers(document),
        "page_brief": _json(
            [host, page.lang, document.signature, page.published, page.translations, page.is_alias]
        ),
        **card_fields(card),
        **page_values(document),
        "shown": base64.b64encode(codec.encode_shown(document)).decode(),
        "analysed": base64.b64encode(codec.encode_analysed(document)).decode(),
    }


def card_fields(card: Card) -> dict[str, Any]:
    """None is an object, since a partial update would merge it with the old one."""
    every = facet_values(card)
    values = {facet: own[0] for facet, own in every.items()}
    counted = [(facet, value) for facet, own in every.items() for value in own]
    return {
        **{facet: values.get(facet) for facet in OWN_FACETS},
        "facets": [label_term(*pair) for pair in counted if pair[0] not in OWN_FACETS],
        **card_values(card),
        "captured": card.capture.captured,
        "last_seen": card.capture.last_seen,
        "card_brief": _json([values, genre_confidence(card)]),
        "card": codec.encode_card(card).decode(),
    }


def _json(value: object) -> str:
    return orjson.dumps(value).decode()
