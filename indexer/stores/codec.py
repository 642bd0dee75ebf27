"""A document as both stores keep it: three parts, so that each reader decodes only its own."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import orjson
import zstandard

from ..core.document import Capture, Card, Document
from ..core.labels import Label, Prediction
from ..core.page import Page
from ..core.records import Failed, Origin
from .protocol import Preview

_SHOWN = ("title", "text", "main_text", "side_text", "lang", "published", "images", "questions")
_ANALYSED = tuple(field.name for field in fields(Page) if field.name not in (*_SHOWN, "html"))
_TUPLES = tuple(field.name for field in fields(Page) if isinstance(field.default, tuple))
_COMPRESSION_LEVEL = 1

# What encoding raises for a value that JSON, UTF-8 or the memory left cannot hold.
UNSTORABLE = (orjson.JSONEncodeError, UnicodeEncodeError, MemoryError)


def encode_card(card: Card) -> bytes:
    return orjson.dumps(card, default=_plain, option=orjson.OPT_SERIALIZE_NUMPY)


def decode_card(encoded: bytes | str) -> Card:
    card = orjson.loads(encoded)
    capture = card["capture"]
    return Card(
        card["id"],
        card["url"],
        {facet: Prediction(**said) for facet, said in card["predictions"].items()},
        {facet: Label(**label) for facet, label in card["labels"].items()},
        Capture(**capture | {"origin": Origin(**capture["origin"])}),
    )


def encode_shown(document: Document) -> bytes:
    """What a results page needs."""
    return _pack({name: getattr(document.page, name) for name in _SHOWN}, document.extra)


def encode_analysed(page: Page) -> bytes:
    """The rest of the page, which the classifiers and the indexed fields are made from."""
    return _pack({name: getattr(page, name) for name in _ANALYSED})


def decode_preview(card: Card, shown: bytes, *, menus: bool) -> Preview:
    page, extra = _unpack(shown)
    own_text = "\n".join(filter(None, (page["main_text"], page["side_text"])))
    return Preview(
        id=card.id,
        url=card.url,
        title=page["title"],
        text=page["text"] if menus else own_text,
        lang=page["lang"],
        published=page["published"],
        captured=card.capture.captured,
        labels=card.labels,
        images=tuple(page["images"]),
        questions=_tuples(page["questions"]),
        extra=extra,
    )


def decode_document(card: Card, shown: bytes, analysed: bytes) -> Document:
    page, extra = _unpack(shown)
    (rest,) = _unpack(analysed)
    page |= {name: rest[name] for name in _ANALYSED if name in rest}
    page |= {name: _tuples(page[name]) for name in _TUPLES if name in page}
    return Document(card, Page(**page), extra)


def unstorable(card: Card, error: Exception) -> Failed:
    if isinstance(error, MemoryError):
        return Failed(card.url, "too large to store in the memory left", card.capture.origin)
    return Failed(card.url, f"holds a value that cannot be stored: {error}", card.capture.origin)


def _pack(*parts: Mapping[str, Any]) -> bytes:
    encoded = orjson.dumps(parts, default=_plain, option=orjson.OPT_SERIALIZE_NUMPY)
    return zstandard.compress(encoded, _COMPRESSION_LEVEL)


def _unpack(packed: bytes) -> list[dict[str, Any]]:
    return orjson.loads(zstandard.decompress(packed))


def _plain(value: object) -> dict[str, Any]:
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(type(value).__name__)


def _tuples(value: Any) -> Any:
    return tuple([_tuples(item) if isinstance(item, list) else item for item in value])
