"""What `enrich` writes into a document, under one key, and the mapping of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import orjson

from ...core.document import Capture, Card
from ...core.errors import FormatVersionError
from ...core.labels import Label, Prediction, label_fields
from ...core.schemes import GENRE
from ...core.urls import host_of, host_suffixes, site_of
from .documents import ForeignDocument

KEY = "genrefacet"
ENRICHMENT_VERSION = 1
# No facet's name can start with an underscore.
ABOUT = "_about"
HOST_SUFFIXES = "_sites"
SUMMARY = "_summary"
GENRE_ON_HOST = "_genre_host"
_LONGEST_KEYWORD = 1024
_ABOUT_KEYS = ("version", "name", "fields", "url", "signature", "digest", "recipe", "predictions")
_NO_PREDICTION = Prediction("", 0.0)


class Summary(NamedTuple):
    """What ranking needs of an enrichment. It is indexed as one keyword, a JSON array."""

    digest: str
    genre: str
    confidence: float
    runner_up: str
    runner_up_confidence: float
    host: str
    published: str | None
    signature: int

    @classmethod
    def read(cls, written: str) -> "Summary | None":
        try:
            return cls._make(orjson.loads(written))
        except (TypeError, ValueError):
            return None

    @property
    def written(self) -> str:
        return orjson.dumps(tuple(self)).decode()


@dataclass(frozen=True, slots=True)
class Enrichment:
    card: Card
    lang: str
    published: str | None
    signature: int
    fields: str  # those that were read, as --fields takes them
    name: str  # the index or alias that was enriched, beside which its corrections are kept

    @property
    def summary(self) -> Summary:
        card = self.card
        genre, said = card.labels[GENRE], card.predictions.get(GENRE, _NO_PREDICTION)
        return Summary(
            card.capture.digest,
            genre.value,
            round(genre.confidence, 4),  # as in `label_fields`
            said.runner_up,
            said.runner_up_confidence,
            host_of(card.url),
            self.published,
            self.signature,
        )

    def to_json(self) -> dict[str, Any]:
        card, summary = self.card, self.summary
        about = {
            "version": ENRICHMENT_VERSION,
            "name": self.name,
            "fields": self.fields,
            "url": card.url,
            "signature": f"{self.signature:x}",
            "digest": card.capture.digest,
            "recipe": card.capture.recipe,
            # A list, since a partial update would merge an object with the one that was there.
            "predictions": [
                [facet, said.value, said.confidence, said.runner_up, said.runner_up_confidence]
                for facet, said in card.predictions.items()
            ],
        }
        return {
            "id": card.id,
            **label_fields(card.labels),
            "lang": self.lang,
            "site": site_of(summary.host) or None,
            "published": self.published,
            HOST_SUFFIXES: list(host_suffixes(summary.host)),
            SUMMARY: summary.written,
            GENRE_ON_HOST: genre_on_host(summary.genre, summary.host),
            ABOUT: about,
        }


def genre_on_host(genre: str, host: str) -> str:
    """One keyword for both, since counting hosts under each genre costs as much as a search."""
    return f"{genre} {host}"


def read_enrichment(hit: ForeignDocument) -> Enrichment | None:
    """None if the document has none, or has one that its application cut down or garbled."""
    try:
        stored = hit.source[KEY]
        about = stored[ABOUT]
        check_version(hit.index, about["version"])
        predictions = {
            facet: Prediction(value, float(confidence), second, float(second_confidence))
            for facet, value, confidence, second, second_confidence in about["predictions"]
        }
        capture = Capture(about["digest"], about["recipe"], origin=hit.origin)
        card = Card(stored["id"], about["url"], predictions, _labels(stored), capture)
        published, signature = stored.get("published"), int(about["signature"], 16)
        return Enrichment(
            card, stored["lang"], published, signature, about["fields"], about["name"]
        )
    except (KeyError, TypeError, ValueError):
        return None


def lacks_newer_fields(hit: ForeignDocument) -> bool:
    """Those that the first release did not map, `published.date` too. One write fills them all."""
    return SUMMARY not in hit.source[KEY]


def holds_ours(hit: ForeignDocument) -> bool:
    """Whether what stands under our key is an enrichment, or what is left of one."""
    stored = hit.source.get(KEY)
    return isinstance(stored, dict) and (ABOUT in stored or "genre_source" in stored)


def _labels(stored: Mapping[str, Any]) -> dict[str, Label]:
    sources = [key for key, value in stored.items() if value and key.endswith("_source")]
    facets = [key.removesuffix("_source") for key in sources]
    if GENRE not in facets:
        raise KeyError(GENRE)
    return {
        facet: Label(stored[facet], float(stored[f"{facet}_confidence"]), stored[f"{facet}_source"])
        for facet in facets
    }


def check_version(index: str, version: object) -> None:
    if str(version) != str(ENRICHMENT_VERSION):
        raise FormatVersionError(
            f"The labels in {index} have format version {version}, and this release reads version "
            f"{ENRICHMENT_VERSION}. Use the release that wrote them."
        )


def mapping_for(facets: Iterable[str], *, flat: bool = False) -> dict[str, Any]:
    """The version is metadata of a field, which the `read` privilege lets a user see.

    A `flat` mapping is for an index with `subobjects: false`, which can map no object.
    """
    keyword = {"type": "keyword", "ignore_above": _LONGEST_KEYWORD}
    properties: dict[str, Any] = {
        "id": {"type": "keyword", "meta": {"version": str(ENRICHMENT_VERSION)}},
        **dict.fromkeys(("lang", "site", HOST_SUFFIXES, SUMMARY, GENRE_ON_HOST), keyword),
        "published": keyword | {"fields": {"date": {"type": "date", "ignore_malformed": True}}},
    }
    for facet in facets:
        properties[facet] = properties[f"{facet}_source"] = keyword
        properties[f"{facet}_confidence"] = {"type": "float"}
    if flat:
        unindexed = {"type": "keyword", "index": False, "doc_values": False}
        properties |= {f"{ABOUT}.{key}": unindexed for key in _ABOUT_KEYS}
        paths = {f"{KEY}.{name}": field for name, field in properties.items()}
        # A strict index refuses an object whose own name is not mapped, before it flattens it.
        paths |= dict.fromkeys((KEY, f"{KEY}.{ABOUT}"), unindexed)
        return {"subobjects": False, "properties": paths}
    properties[ABOUT] = {"type": "object", "enabled": False}
    return {"properties": {KEY: {"dynamic": False, "properties": properties}}}
