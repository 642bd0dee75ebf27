"""Reading another engine's hits, whatever it calls their fields."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ...indexer.core.errors import InputError, did_you_mean
from ...indexer.core.schemes import GENRE, TOPIC

# The key under which `enrich` writes its labels. Importing it would load the HTTP client too.
_ENRICHED = "genrefacet"

# Usual names, in any letter case, the likeliest first.
_NAMES = {
    "id": ("id", "_id", "objectid", "docid", "doc_id"),
    "score": ("score", "_score", "relevance", "relevance_score", "_rankingscore", "@search.score"),
    "url": ("url", "link", "href", "uri", "permalink"),
    "title": ("title", "headline", "name", "heading", "subject"),
    "text": ("text", "main_text", "body", "content", "contents", "page_content"),
    "html": ("html", "raw_html", "body_html", "content_html"),
    "snippet": ("snippet", "excerpt", "summary", "description", "abstract"),
    "published": ("published", "date", "published_at", "publisheddate", "pubdate"),
    "lang": ("lang", "language"),
    GENRE: (GENRE,),
    TOPIC: (TOPIC,),
}
ROLES = tuple(_NAMES)
_WRAPPERS = ("_source", "fields", "document", "payload")  # where engines nest a hit's own fields
_LISTS = ("hits", "results", "items", "response", "docs")
_EMPHASIS = re.compile(r"</?(?:em|mark|b|strong)>")
_MARKUP = re.compile(r"\s*<(?:!doctype|html|head|body|div|p|article|h1)\b", re.IGNORECASE)


@dataclass(slots=True)
class ForeignHit:
    given: Mapping[str, Any]  # as it came
    source: Mapping[str, Any]  # the part of it that holds the document's fields
    values: dict[str, Any]  # by the roles in _NAMES, for those that it has

    def string(self, role: str) -> str:
        value = self.values.get(role)
        return value if type(value) is str else _as_string(value)

    @property
    def score(self) -> float | None:
        score: Any = self.values.get("score")
        try:
            return None if score is None or not math.isfinite(score := float(score)) else score
        except (TypeError, ValueError, OverflowError):
            return None

    @property
    def html(self) -> str:
        text = self.string("text")
        return self.string("html") or (text if _MARKUP.match(text) else "")

    @property
    def snippet(self) -> str:
        """Its own, or the fragments that Elasticsearch highlighted."""
        highlight = self.given.get("highlight")
        if not highlight or not isinstance(highlight, dict) or "snippet" in self.given:
            return self.string("snippet")
        title = self.string("title")
        fragments = (_EMPHASIS.sub("", _as_string(each)) for each in highlight.values())
        return " … ".join(each for each in fragments if each != title) or self.string("snippet")

    def label(self, facet: str) -> tuple[str, float] | None:
        """The label that it came with, and how sure that is."""
        holder = self.source.get(_ENRICHED)
        if type(holder) is dict and holder.get(facet):
            value = holder[facet]
        else:
            holder = self.source
            value = self.values.get(facet) or holder.get(facet) or self.given.get(facet)
        if type(value) is list and value:
            value = value[0]
        if not value or type(value) is not str:
            return None
        sure = holder.get(f"{facet}_confidence")
        return value, sure if type(sure) is float and 0 <= sure <= 1 else 1.0


def read_hits(given: Any, fields: Mapping[str, str] | None = None) -> list[ForeignHit]:
    """Hits from a list or from a response that holds one. `fields` maps roles to dotted paths."""
    if fields is not None and not _maps_names(fields):
        raise InputError('\'fields\' must map names to names, as {"title": "headline"} does.')
    for role in fields or ():
        if role not in ROLES:
            raise InputError(
                f"fields cannot name '{role}'. {did_you_mean(str(role), ROLES)}"
                f"Use any of: {', '.join(ROLES)}."
            )
    return [_read(hit, number, fields) for number, hit in enumerate(_list_in(given), 1)]


def _maps_names(value: object) -> bool:
    return isinstance(value, Mapping) and all(isinstance(name, str) for name in value.values())


def _field_at(source: Any, path: str) -> Any:
    """The value at a dotted path, whether its parts are nested or are one key."""
    if isinstance(source, list):
        return [value for each in source if (value := _field_at(each, path)) is not None]
    if not isinstance(source, Mapping):
        return None
    if path in source:
        return source[path]
    parent = next((key for key in source if path.startswith(f"{key}.")), None)
    return None if parent is None else _field_at(source[parent], path[len(parent) + 1 :])


def _list_in(given: Any) -> list[Any] | tuple[Any, ...]:
    given = getattr(given, "body", given)  # a response object of the Elasticsearch client
    while isinstance(given, Mapping):
        given = next((given[key] for key in _LISTS if key in given), None)
    if isinstance(given, list | tuple):
        return given
    if isinstance(given, Iterator):  # as a client's scan gives
        return list(given)
    raise InputError(
        "Found no list of hits. Give a JSON list of objects, an object with such a list under "
        "'hits', or an Elasticsearch response."
    )


def _read(hit: Any, number: int, fields: Mapping[str, str] | None) -> ForeignHit:
    if type(hit) is not dict and not isinstance(hit, Mapping):
        raise InputError(
            f"Hit {number} is {hit!r:.40}, not an object. Give each hit fields such as url, title "
            "and text."
        )
    wrapper, roles = _layout(tuple(hit))
    values = {role: hit[key] for role, key in roles}
    source = hit
    if wrapper and isinstance(hit[wrapper], dict):
        source = hit[wrapper]
        values = {role: source[key] for role, key in _layout(tuple(source))[1]} | values
    if fields:
        values.update((role, _field_at(source, path)) for role, path in fields.items())
    return ForeignHit(hit, source, values)


@lru_cache(maxsize=256)
def _layout(keys: tuple[Any, ...]) -> tuple[str | None, tuple[tuple[str, Any], ...]]:
    """The wrapper and each role's key. One engine's hits share their keys, so this runs once."""
    lowered = {str(key).lower(): key for key in reversed(keys)}
    roles = (
        (role, next((lowered[name] for name in names if name in lowered), None))
        for role, names in _NAMES.items()
    )
    wrapper = next((name for name in _WRAPPERS if name in keys), None)
    return wrapper, tuple((role, key) for role, key in roles if key is not None)


def _as_string(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(each for each in value if isinstance(each, str))
    return str(value) if isinstance(value, str | int) else ""
