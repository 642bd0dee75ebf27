"""The searchable fields of a document. Both stores' schemas follow the two tables here."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from ..core.document import Card, Document
from ..core.labels import lineage
from ..core.media_types import HTML
from ..core.page import ANCHORS, FIELDS, MAIN, MENUS, META, SIDE, TITLE
from ..core.urls import host_of, host_suffixes, path_prefixes, site_name
from ..text.analyzer import units
from ..text.folding import has_unspaced
from ..text.pinyin import sound_texts
from ..text.word_forms import forms_of, joined_pairs
from .page_names import anchor_texts, name_key, own_title, url_depth
from .vector_texts import current_vectors, rows_key

COUNTED_SITES = 20
DAY_DIGITS = 8
TIME_DIGITS = 14
LARGEST_FEATURE = 3e38  # features are searched as 32-bit floats
_LONGEST_HOST = 255  # as in DNS; the suffixes of a longer one would take quadratic space
ANY_PATH = "*"  # that of every page in an index that lacks paths, which then filters by host
_NUMBER = re.compile(r"[$€£¥￥]? ?(-?(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?) ?[€元]?")

# Title and anchor texts are in the body too, so a word in both saturates as a repeated one does.
_BODY = (TITLE, ANCHORS, MAIN, SIDE, FIELDS)

Part = TypeVar("Part", Document, Card)
Value = str | float | list[str] | None


@dataclass(frozen=True, slots=True)
class IndexField(Generic[Part]):
    """Text is analysed words, joined by spaces. No phrase runs from one text into the next."""

    kind: Literal["text", "keyword", "number"]
    value: Callable[[Part], Value]
    counted: bool = False  # a keyword whose values a server can count
    assumed: str | float | None = None  # the value of every page in an index that lacks the field


PAGE_FIELDS: dict[str, IndexField[Document]] = {
    "title_words": IndexField("text", lambda document: _words(document, TITLE)),
    "title_units": IndexField("text", lambda document: _units(document, TITLE)),
    "body_words": IndexField("text", lambda document: _words(document, *_BODY)),
    "body_units": IndexField("text", lambda document: _units(document, *_BODY)),
    "menu_units": IndexField(
        "text", lambda document: _units(document, MENUS) or _words(document, MENUS)
    ),
    "form_units": IndexField("text", lambda document: _forms(document)),
    "short_title_units": IndexField("text", lambda document: _short_title(document)),
    "anchor_units": IndexField("text", lambda document: _anchors(document)),
    "inlinks": IndexField("number", lambda document: _inlinks(document), assumed=0.0),
    "url_depth": IndexField("number", lambda document: float(url_depth(document.card.url))),
    "title_key": IndexField("number", lambda document: name_key(own_title(document))),
    "anchor_key": IndexField(
        "number", lambda document: name_key("".join(anchor_texts(document)[:1]))
    ),
    "translations": IndexField("number", lambda document: float(document.page.translations)),
    "is_alias": IndexField("number", lambda document: float(document.page.is_alias)),
    "vectors_key": IndexField("number", lambda document: _vectors_key(document), assumed=0.0),
    "sounds": IndexField("text", lambda document: _sounds(document)),
    "sites": IndexField("keyword", lambda document: _site_terms(document.card)),
    "media_type": IndexField("keyword", lambda document: document.page.media_type, assumed=HTML),
    "paths": IndexField("keyword", lambda one: path_prefixes(one.card.url), assumed=ANY_PATH),
    "lang": IndexField("keyword", lambda document: document.page.lang, counted=True),
    "unlisted": IndexField("keyword", lambda document: "yes" if document.page.noindex else None),
}

# These are written again whenever a card changes.
CARD_FIELDS: dict[str, IndexField[Card]] = {
    "labels": IndexField("keyword", lambda card: _label_terms(card)),
    "page_group": IndexField("keyword", lambda card: card.group or None),
}


def all_fields() -> dict[str, IndexField[Any]]:
    return {**PAGE_FIELDS, **CARD_FIELDS}


def page_values(document: Document) -> dict[str, Value]:
    values = {name: field.value(document) for name, field in PAGE_FIELDS.items()}
    return {name: value for name, value in values.items() if value not in (None, [])}


def card_values(card: Card) -> dict[str, Value]:
    """Empty ones too, which clear what an earlier card gave."""
    return {name: field.value(card) for name, field in CARD_FIELDS.items()}


def _words(document: Document, *zones: str) -> list[str]:
    return [words for zone in zones if (words := document.words(zone))]


def _units(document: Document, *zones: str) -> list[str]:
    return [units(words) for words in _words(document, *zones) if has_unspaced(words)]


def _forms(document: Document) -> list[str]:
    """What else finds the page: its description and keywords, and other forms of its words."""
    page = document.own_page
    text = "\n".join([page.main_text, page.side_text, page.description, page.field_text])
    forms = [
        *forms_of(page.title, page.lang),
        *joined_pairs(page.title),
        *forms_of(text, page.lang),
    ]
    return [*map(units, _words(document, META)), *forms]


def _short_title(document: Document) -> list[str]:
    words = own_title(document)
    return [units(words)] if words else []


def _anchors(document: Document) -> list[str]:
    return list(map(units, anchor_texts(document)))


def _sounds(document: Document) -> list[str]:
    """The pinyin of the title and of the other terms by which its site knows a page."""
    anchors = anchor_texts(document)
    return sound_texts([document.words(TITLE), *anchors, *document.page.keywords])


def _vectors_key(document: Document) -> float:
    """0 while the page awaits vectors, and -1 if it has no text to make any of."""
    vectors = current_vectors(document)
    return 0.0 if vectors is None else float(rows_key(vectors) if vectors.rows else -1)


def _inlinks(document: Document) -> float:
    return float(document.context.inlinks if document.context else 0)


def label_term(facet: str, value: str) -> str:
    return f"{facet}={value}"


def _label_terms(card: Card) -> list[str]:
    """Every `facet=value` by which a filter finds the document, parents included.

    A record's own field is found in any letter case.
    """
    return [
        label_term(facet, value if facet in card.labels else value.casefold())
        for facet, values in facet_values(card).items()
        for own in values
        for value in lineage(own)
    ]


def facet_values(card: Card) -> dict[str, tuple[str, ...]]:
    """Its labels, and the record's own fields. A page is grouped by the first value of each."""
    return {**card.fields, **{facet: (label.value,) for facet, label in card.labels.items()}}


def indexed_host(card: Card) -> str:
    return host_of(card.url)[-_LONGEST_HOST:]


def site_term(site: str) -> str:
    """It finds the pages of one site, so that the pass over it need read no others."""
    return f"={site[-_LONGEST_HOST:]}"


def _site_terms(card: Card) -> list[str]:
    return [*host_suffixes(indexed_host(card)), site_term(site_name(card.url))]


def feature_numbers(document: Document) -> dict[str, float]:
    """With the record's own fields that hold a number, which are compared in the same way."""
    own = {name: _NUMBER.fullmatch(each[0]) for name, each in document.card.fields.items()}
    numbers = {name: float(found[1].replace(",", "")) for name, found in own.items() if found}
    numbers |= document.page.features
    return {
        name: float(value) + 0.0  # the sum turns -0.0, which the engines sort below 0.0, into it
        for name, value in numbers.items()
        if value is not None and abs(value) <= LARGEST_FEATURE
    }


def genre_confidence(card: Card) -> float:
    return round(float(card.labels["genre"].confidence), 4) if "genre" in card.labels else 1.0


def digits(moment: str, length: int) -> int:
    """2024-05-01 as 20240501, padded to `length` digits, so that number order is time order."""
    return int("".join(filter(str.isdigit, moment))[:length].ljust(length, "0"))


def commonest_first(counts: Mapping[str, int], limit: int | None = None) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:limit])
