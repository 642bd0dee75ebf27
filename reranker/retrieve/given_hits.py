"""Reading another engine's hits, whatever it calls their fields."""

import logging
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ...indexer.core.errors import InputError
from ...indexer.core.fields import (
    CONTENT_ROLES,
    PAGE_ROLES,
    MappedRecord,
    as_named,
    as_text,
    checked_fields,
    values_by_role,
)
from ...indexer.core.records import RawPage
from ...indexer.core.schemes import GENRE, TOPIC
from ..query.passage_choice import PageText
from .foreign_text import foreign_text

# The key under which `enrich` writes its labels. Importing it would load the HTTP client too.
_ENRICHED = "genrefacet"

ROLES = ("id", "score", *PAGE_ROLES, "snippet", "published", "lang", GENRE, TOPIC)
_READABLE = frozenset({*CONTENT_ROLES, "snippet"})
_LISTS = ("hits", "results", "items", "response", "docs", "data", "web")
_EMPHASIS = re.compile(r"</?(?:em|mark|b|strong)>")

_log = logging.getLogger(__name__)


@dataclass(slots=True)
class ForeignHit(MappedRecord):
    given: Mapping[str, Any]  # as it came

    @property
    def score(self) -> float | None:
        score: Any = self.values.get("score")
        try:
            return None if score is None or not math.isfinite(score := float(score)) else score
        except (TypeError, ValueError, OverflowError):
            return None

    @property
    def snippet(self) -> str:
        """Its own, or the fragments that Elasticsearch highlighted."""
        highlight = self.given.get("highlight")
        if not highlight or not isinstance(highlight, dict) or "snippet" in self.given:
            return self.string("snippet")
        title = self.string("title")
        fragments = (_EMPHASIS.sub("", as_text(each, " ")) for each in highlight.values())
        return " … ".join(each for each in fragments if each != title) or self.string("snippet")

    def page_text(self) -> PageText:
        text = self.string("text") or ("" if self.html else self.snippet)
        raw = RawPage(self.string("url"), self.html or None, self.string("title"), text)
        return foreign_text(as_named(raw, self.text_name))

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
    fields = checked_fields(fields, ROLES)
    hits = [_read(hit, number, fields) for number, hit in enumerate(_list_in(given), 1)]
    _warn_of_unread(hits)
    return hits


def is_lone_hit(given: Any) -> bool:
    """Whether one JSON value is itself a hit. A response may have an `id` or a `name` too."""
    if not isinstance(given, dict) or "hits" in given:
        return False
    if any(name in given for name in _LISTS):
        return "url" in given or "title" in given
    return not values_by_role(given)[1].keys().isdisjoint(PAGE_ROLES)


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
    return ForeignHit(*values_by_role(hit, fields), hit)


def _warn_of_unread(hits: list[ForeignHit]) -> None:
    """A hit that has a URL and a genre can be ranked without a text."""
    unread = [
        (number, hit)
        for number, hit in enumerate(hits, 1)
        if not any(map(hit.values.get, _READABLE))
        and not (hit.snippet or (hit.values.get("url") and hit.label(GENRE)))
    ]
    if unread:
        number, hit = unread[0]
        _log.warning(
            "Found no title or text in %d of %d hits. Hit %d has the fields %.200r; name the right "
            "ones with --fields, as in url=link,title=headline,text=body.",
            len(unread),
            len(hits),
            number,
            list(hit.source),
        )
