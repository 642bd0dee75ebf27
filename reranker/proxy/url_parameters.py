"""A search's URL parameters. Those that we must see or change move into its body."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, urlencode

from ...indexer.core.errors import InputError
from ..retrieve.upstream.client_search import as_list

Parameters = dict[str, str]

_QUERY_STRING = {
    "q": "query",
    "df": "default_field",
    "analyzer": "analyzer",
    "analyze_wildcard": "analyze_wildcard",
    "default_operator": "default_operator",
    "lenient": "lenient",
}
_NUMBERS = ("from", "size", "terminate_after")
_SWITCHES = ("explain", "version", "seq_no_primary_term", "track_scores", "track_total_hits")
_LISTS = ("stored_fields", "docvalue_fields")
_TRUTH = {"": True, "true": True, "false": False}


def read_parameters(query: bytes) -> Parameters:
    text = query.decode(errors="surrogateescape").replace(";", "&")  # the servers split at both
    return dict(parse_qsl(text, keep_blank_values=True, errors="surrogateescape"))


def write_parameters(parameters: Mapping[str, str]) -> bytes:
    return urlencode(parameters, errors="surrogateescape").encode()


def is_on(parameters: Mapping[str, str], name: str) -> bool:
    return parameters.get(name) in ("", "true")


def moved_into(body: Mapping[str, Any], given: Parameters) -> tuple[dict[str, Any], Parameters]:
    """The same search, and the parameters that stay. As on the server, the URL wins."""
    body, left = dict(body), dict(given)
    if "q" in left:
        words = {key: left.pop(name) for name, key in _QUERY_STRING.items() if name in left}
        body["query"] = {"query_string": words}
    for name in (*_NUMBERS, *_SWITCHES):
        if (value := left.pop(name, None)) is not None:
            body[name] = int(value) if value.isdecimal() else _TRUTH.get(value, value)
    for name in _LISTS:
        if value := left.pop(name, None):
            body[name] = [*as_list(body.get(name)), *value.split(",")]
    if value := left.pop("sort", None):
        body["sort"] = [*as_list(body.get("sort")), *map(_sort_key, value.split(","))]
    if (source := _source(left)) is not None:
        body["_source"] = source
    return body, left


def whole_number(body: Mapping[str, Any], name: str, default: int) -> int:
    text = str(body.get(name, default))
    if text == "-1":  # some clients' way to say that it is not set
        return default
    if not (text.isascii() and text.isdecimal() and len(text) < 11):
        raise InputError(f"[{name}] cannot be {text:.40}. Give a whole number, 0 or more.")
    return int(text)


def _sort_key(given: str) -> Any:
    field, colon, order = given.rpartition(":")
    return {field: order} if colon else given


def _source(parameters: Parameters) -> Any:
    plain = parameters.pop("_source", None)
    includes = parameters.pop("_source_includes", None)
    excludes = parameters.pop("_source_excludes", None)
    if plain == "false":
        return False
    if plain not in (None, *_TRUTH):
        includes = includes or plain
    lists = {"includes": includes, "excludes": excludes}
    return {name: value.split(",") for name, value in lists.items() if value} or (
        None if plain is None else True
    )
