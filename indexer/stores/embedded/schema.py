"""The fields of the embedded index, and how a document fills them.

tantivy hands back only numbers from its columns, so a candidate's texts are kept as hashes, and
the `names` field leads from a hash back to its text.
"""

import struct
from collections.abc import Mapping
from functools import lru_cache

import orjson
import tantivy
from tantivy import Searcher
from xxhash import xxh3_64_intdigest, xxh32_intdigest

from ...core.document import Document
from ...core.urls import site_of
from ..codec import encode_card
from ..index_fields import (
    DAY_DIGITS,
    TIME_DIGITS,
    all_fields,
    card_values,
    digits,
    facet_values,
    feature_numbers,
    genre_confidence,
    indexed_host,
    page_values,
)

# `newest` holds the day above the inverted first bits of the id: one column sorts by both.
DAY_SHIFT = 36
_ID_BITS = (1 << DAY_SHIFT) - 1
_UNSIGNED = ("id_high", "id_low", "host_key", "profile_key", "signature", "newest", "seen")
_UNSIGNED += ("site_key", "features")
FURTHER_VALUE = "+"  # in a profile, tags+1 is the second value of the field tags


def build_schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for name, field in all_fields().items():
        match field.kind:
            case "text":
                builder.add_text_field(name, tokenizer_name="whitespace")
            case "keyword":
                builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
            case "number":
                builder.add_float_field(name, fast=True)
    for name in ("id", "names"):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    builder.add_text_field("profile", fast=True, tokenizer_name="raw", index_option="basic")
    for name in _UNSIGNED:
        builder.add_unsigned_field(name, fast=True)
    builder.add_float_field("confidence", fast=True)
    for name in ("card", "shown", "analysed"):
        builder.add_bytes_field(name, stored=True)
    return builder.build()


def build_row(document: Document, shown: bytes, analysed: bytes) -> tantivy.Document:
    card, page = document.card, document.page
    row = tantivy.Document()
    host = indexed_host(card)
    site = site_of(host)
    # All of a page's labels as one value, so that one pass over the matches counts every facet.
    values = {
        f"{facet}{FURTHER_VALUE}{at}" if at else facet: value
        for facet, own in facet_values(card).items()
        for at, value in enumerate(own)
    } | {"lang": page.lang}
    profile = orjson.dumps(values, option=orjson.OPT_SORT_KEYS).decode()
    keys = {name: xxh3_64_intdigest(name.encode()) for name in (host, site, profile)}
    for field, value in (page_values(document) | card_values(card)).items():
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, str):
                row.add_text(field, each)
            elif each is not None:
                row.add_float(field, each)
    for name, key in keys.items():
        row.add_text("names", name_prefix(key) + name)
    row.add_text("id", card.id)
    row.add_text("profile", profile)
    id_high = int(card.id[:16], 16)
    day = digits(page.published or "", DAY_DIGITS)
    row.add_unsigned("id_high", id_high)
    row.add_unsigned("id_low", int(card.id[16:], 16))
    row.add_unsigned("host_key", keys[host])
    row.add_unsigned("site_key", keys[site])
    row.add_unsigned("profile_key", keys[profile])
    row.add_unsigned("signature", document.signature)
    row.add_unsigned("newest", day << DAY_SHIFT | _ID_BITS - (id_high >> 64 - DAY_SHIFT))
    row.add_unsigned("seen", digits(card.capture.last_seen or "", TIME_DIGITS))
    for name, value in feature_numbers(document).items():
        row.add_unsigned("features", feature_key(name, value))
    row.add_float("confidence", genre_confidence(card))
    row.add_bytes("card", encode_card(card))
    row.add_bytes("shown", shown)
    row.add_bytes("analysed", analysed)
    return row


def feature_key(name: str, value: float) -> int:
    """A hash of the name above the value's 32 bits, arranged so that keys sort as values do.

    One column then answers a range on any feature. tantivy's JSON columns would too, but they
    change type with their values, and a range query then fails on some bounds.
    """
    bits = int.from_bytes(struct.pack(">f", value))
    return xxh32_intdigest(name.encode()) << 32 | bits ^ (0xFFFFFFFF if bits >> 31 else 0x80000000)


def name_prefix(key: int) -> str:
    return f"{key:016x}"


def published_of(newest: int) -> str | None:
    day = newest >> DAY_SHIFT
    return f"{day // 10000:04}-{day // 100 % 100:02}-{day % 100:02}" if day else None


_REMEMBERED = 100_000


class Names:
    """Kept from one snapshot to the next, since a hash never changes its meaning."""

    def __init__(self) -> None:
        self._known: dict[int, str] = {}

    def of(self, searcher: Searcher, key: int) -> str:
        name = self._known.get(key)
        if name is None:
            prefix = name_prefix(key)
            name = searcher.terms_with_prefix("names", prefix)[0][0].removeprefix(prefix)
            if len(self._known) >= _REMEMBERED:
                self._known.clear()
            self._known[key] = name
        return name


@lru_cache(maxsize=4096)
def read_profile(written: str) -> Mapping[str, str]:
    """A page's label for each facet, and its language."""
    return orjson.loads(written)
