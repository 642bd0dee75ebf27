"""A document as both stores keep it: three parts, so that each reader decodes only its own.

A part that lacks a field decodes with that field's default, and one that is unknown is passed
over. So a new field of Page or Card needs only a default, and its name in _SHOWN if hits show it.
"""

import threading
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import fields
from typing import Any, TypeVar

import orjson
import zstandard

from ..core.document import Capture, Card, Document, SiteContext, Vectors
from ..core.labels import Label, Prediction
from ..core.page import Page
from ..core.records import Failed, Origin
from .protocol import Preview
from .vector_texts import current_vectors

_SHOWN = ("title", "text", "main_text", "side_text", "lang", "published", "images", "questions")
_SHOWN += ("description", "field_text", "media_type", "page_starts")
_SHOWN_DEFAULTS = {name: getattr(Page(""), name) for name in _SHOWN}
_ANALYSED = tuple(field.name for field in fields(Page) if field.name not in (*_SHOWN, "html"))
_TUPLES = tuple(field.name for field in fields(Page) if isinstance(field.default, tuple))
_OWN_TEXTS = ("main_text", "side_text")  # packed beside the page's, they take next to no space
_CONTEXT = tuple(field.name for field in fields(SiteContext) if field.name not in _OWN_TEXTS)
_COMPRESSION_LEVEL = 1
# A hit decodes this much of each text. The rest of a longer one is kept with the analysed part.
SHOWN_CHARACTERS = 1_000_000
_LONG_TEXTS = ("text", "main_text", "side_text", "field_text")

Stored = TypeVar("Stored", bound=Card | Capture | Origin | Prediction | Label | Page | SiteContext)

# What encoding raises for a value that JSON, UTF-8 or the memory left cannot hold.
UNSTORABLE = (orjson.JSONEncodeError, UnicodeEncodeError, MemoryError)


class _Zstd(threading.local):
    """A context takes a while to set up, and serves one thread at a time."""

    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(_COMPRESSION_LEVEL)
        self.decompressor = zstandard.ZstdDecompressor()


_ZSTD = _Zstd()


def encode_card(card: Card) -> bytes:
    return _json(card)


def decode_card(encoded: bytes | str) -> Card:
    card = orjson.loads(encoded)
    for name, kind in (("predictions", Prediction), ("labels", Label)):
        card[name] = {facet: _build(kind, said) for facet, said in card[name].items()}
    if unrevised := card.get("unrevised"):
        card["unrevised"] = {facet: _build(Prediction, said) for facet, said in unrevised.items()}
    if own := card.get("fields"):
        card["fields"] = {name: tuple(values) for name, values in own.items()}
    capture = card.get("capture", {})
    capture["origin"] = _build(Origin, capture.get("origin", {}))
    card["capture"] = _build(Capture, capture)
    return _build(Card, card)


def encode_shown(document: Document) -> bytes:
    """What a results page needs."""
    shown = _heads(document.page, _SHOWN)
    if context := document.context:
        shown["own"] = _heads(context, _OWN_TEXTS)
        shown["short_title"] = context.short_title
    if vectors := current_vectors(document):
        shown["vectors"] = vectors.key, vectors.dimensions, b64encode(vectors.rows).decode()
    return _pack(shown, _parted(document.extra)[0])


def encode_analysed(document: Document) -> bytes:
    """The rest of the page, which the classifiers and the indexed fields are made from."""
    analysed = {name: getattr(document.page, name) for name in _ANALYSED}
    if context := document.context:
        analysed["context"] = {name: getattr(context, name) for name in _CONTEXT}
    tails = [_tails(part) for part in (document.page, context)]
    if any(tails):
        analysed["tails"] = tails
    if huge := _parted(document.extra)[1]:
        analysed["huge_extra"] = huge
    return _pack(analysed)


def decode_preview(card: Card, shown: bytes, *, menus: bool) -> Preview:
    stored, extra = _unpack(shown)
    vectors = _vectors(stored)
    own = {name: text for name, text in stored.pop("own", {}).items() if text is not None}
    page = _SHOWN_DEFAULTS | stored | own  # a Page would cost as much as all the rest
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
        images=_tuples(page["images"]),
        questions=_tuples(page["questions"]),
        extra=extra,
        details="\n".join(filter(None, (page["field_text"], page["description"]))),
        media_type=page["media_type"],
        page_starts=_tuples(page["page_starts"]),
        short_title=stored.get("short_title") or page["title"],
        vectors=vectors,
    )


def decode_document(card: Card, shown: bytes, analysed: bytes, *, brief: bool = False) -> Document:
    stored, extra = _unpack(shown)
    too_long = brief and zstandard.frame_content_size(analysed) > 2 * SHOWN_CHARACTERS
    (rest,) = [{}] if too_long else _unpack(analysed)
    extra |= rest.pop("huge_extra", {})
    stored.pop("short_title", None)  # the context has it
    context = rest.pop("context", {}) | stored.pop("own", {})
    for part, tails in zip((stored, context), rest.pop("tails", ()), strict=False):
        part |= {name: part[name] + tail for name, tail in tails.items()}
    vectors = _vectors(stored)
    page = _page(card, stored | rest)
    return Document(card, page, extra, _context(context) if context else None, vectors)


def decode_vectors(shown: bytes) -> Vectors | None:
    return _vectors(_unpack(shown)[0])


def unstorable(card: Card, error: Exception) -> Failed:
    if isinstance(error, MemoryError):
        return Failed(card.url, "too large to store in the memory left", card.capture.origin)
    return Failed(card.url, f"holds a value that cannot be stored: {error}", card.capture.origin)


def _heads(part: Page | SiteContext, names: tuple[str, ...]) -> dict[str, Any]:
    heads = {name: getattr(part, name) for name in names}
    return heads | {name: heads[name][:SHOWN_CHARACTERS] for name in _tails(part)}


def _tails(part: Page | SiteContext | None) -> dict[str, str]:
    texts = {name: getattr(part, name, None) or "" for name in _LONG_TEXTS}
    return {name: tail for name, text in texts.items() if (tail := text[SHOWN_CHARACTERS:])}


def _parted(extra: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """A record's own fields: those that a hit has room for, and the others."""
    shown, huge, room = {}, {}, SHOWN_CHARACTERS
    for name, value in extra.items():
        size = len(value if isinstance(value, str) else _json(value))
        if size <= room:
            shown[name], room = value, room - size
        else:
            huge[name] = value
    return shown, huge


def _page(card: Card, stored: dict[str, Any]) -> Page:
    tuples = {name: _tuples(stored[name]) for name in _TUPLES if name in stored}
    return _build(Page, {"url": card.url, **stored, **tuples})


def _vectors(stored: dict[str, Any]) -> Vectors | None:
    key, dimensions, rows = stored.pop("vectors", (0, 0, ""))
    return Vectors(key, dimensions, b64decode(rows)) if key else None


def _context(stored: dict[str, Any]) -> SiteContext:
    tuples = {name: tuple(value) for name, value in stored.items() if isinstance(value, list)}
    return _build(SiteContext, stored | tuples)


def _build(kind: type[Stored], stored: dict[str, Any]) -> Stored:
    try:
        return kind(**stored)
    except TypeError:  # sifting the fields first would slow every scan
        return kind(
            **{each.name: stored[each.name] for each in fields(kind) if each.name in stored}
        )


def _pack(*parts: Mapping[str, Any]) -> bytes:
    return _ZSTD.compressor.compress(_json(parts))


def _json(value: object) -> bytes:
    return orjson.dumps(value, default=_plain, option=orjson.OPT_SERIALIZE_NUMPY)


def _unpack(packed: bytes) -> list[dict[str, Any]]:
    return orjson.loads(_ZSTD.decompressor.decompress(packed))


def _plain(value: object) -> dict[str, Any]:
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(type(value).__name__)


def _tuples(value: Any) -> Any:
    return tuple([_tuples(item) if isinstance(item, list) else item for item in value])
