"""The words that someone typed, found again inside an application's query."""

from collections.abc import Iterator
from typing import Any

_BY_FIELD = ("match", "match_phrase", "match_phrase_prefix", "match_bool_prefix")
_OVER_FIELDS = ("multi_match", "query_string", "simple_query_string", "combined_fields")
_NOT_TYPED = ("filter", "must_not", "negative", "functions", "script")


def typed_text(query: Any) -> str:
    """The longest text among the clauses that score: applications repeat it field by field."""
    return max((text for text in _texts(query) if isinstance(text, str)), key=len, default="")


def _texts(clause: Any) -> Iterator[Any]:
    if isinstance(clause, list):
        for each in clause:
            yield from _texts(each)
    elif isinstance(clause, dict):
        for kind, inner in clause.items():
            if kind in _OVER_FIELDS and isinstance(inner, dict):
                yield inner.get("query")
            elif kind in _BY_FIELD and isinstance(inner, dict):
                yield from (v.get("query") if isinstance(v, dict) else v for v in inner.values())
            elif kind not in _NOT_TYPED:
                yield from _texts(inner)
