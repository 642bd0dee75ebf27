"""Hits from an index that genrefacet built, which holds labels and texts in its own way."""

import base64

import orjson

from ....indexer.stores import codec
from ....indexer.stores.foreign.enrichment import Enrichment
from .raw_hits import RawHit

STORED_FIELDS = ("card", "page_brief")


def stored_enrichment(found: RawHit) -> Enrichment | None:
    if not all(name in found.source for name in STORED_FIELDS):
        return None
    _, lang, signature, published, *_ = orjson.loads(found.member("page_brief"))
    return Enrichment(codec.decode_card(found.member("card")), lang, published, signature, "", "")


def stored_text(found: RawHit) -> str:
    """Empty for any other hit, and if the caller left the text out of `_source`."""
    if not (found.enrichment and found.source.keys() >= {"shown", *STORED_FIELDS}):
        return ""
    shown = base64.b64decode(found.member("shown"))
    return codec.decode_preview(found.enrichment.card, shown, menus=False).text
