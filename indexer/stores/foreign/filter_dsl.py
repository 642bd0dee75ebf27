"""Filters and queries in terms of our enrichments and of their fields."""

from collections.abc import Callable, Iterator
from typing import Any

from ...core.errors import InputError
from ...core.fields import Fields
from ...core.selection import Filters
from ...elastic.connection import Connection
from ...text.query_syntax import Query
from .enrichment import HOST_SUFFIXES, KEY

Clause = dict[str, Any]

ENRICHED: Clause = {"exists": {"field": f"{KEY}.id"}}


def passing(filters: Filters) -> Clause:
    """The labelled documents that pass the filters."""
    if filters.ranges or filters.not_seen_since or filters.media_types:
        raise InputError(
            "An enriched index keeps no features, crawl dates or media types. "
            "Filter it by label, site, language or date of publication."
        )
    if with_path := next((site for site in filters.sites if "/" in site), None):
        raise InputError(
            f"An enriched index keeps no paths, so it cannot be filtered by '{with_path}'. "
            "Give the host alone."
        )
    clauses = [ENRICHED]
    for facet, values in filters.labels.items():
        children = [{"prefix": {f"{KEY}.{facet}": f"{value}/"}} for value in values]
        clauses.append(_any([{"terms": {f"{KEY}.{facet}": values}}, *children]))
    for field, values in ((HOST_SUFFIXES, filters.sites), ("lang", filters.langs)):
        if values:
            clauses.append({"terms": {f"{KEY}.{field}": values}})
    if filters.since or filters.until:
        clauses.append(
            {"range": {f"{KEY}.published": {"gte": filters.since, "lte": filters.until}}}
        )
    return {"bool": {"filter": clauses}}


def matching(connection: Connection, fields: Fields, query: Query) -> Clause:
    """Every word must be there, as their analyzer reads it.

    Each is a phrase, since an analyzer that takes Chinese a character at a time would otherwise
    find a word wherever its characters are scattered.
    """
    given = [*query.text.split(), *query.phrases]
    wanted = [text for text in given if any(map(str.isalnum, text))]
    if given and not wanted:
        return {"match_none": {}}
    searches = list(_searches(connection, fields))
    if not searches:
        raise InputError(
            f"The title and text of {connection.name} are not searchable. "
            "Choose pages with --pattern or --filter."
        )

    def anywhere(text: str) -> Clause:
        return _any([search(text) for search in searches])

    either = [_any(list(map(anywhere, query.alternatives)))] if query.alternatives else []
    return {
        "bool": {
            "filter": [passing(query.filters), *map(anywhere, wanted), *either],
            "must_not": [*map(passing, query.exclusions), *map(anywhere, query.excluded)],
        }
    }


def _searches(connection: Connection, fields: Fields) -> Iterator[Callable[[str], Clause]]:
    """For each searchable field that the pages were read from, a way to find a phrase in it."""
    paths = [path for role, path in fields.paths.items() if role != "url"]
    wanted = ",".join(f"{path},{path}.*" for path in paths)
    answer = connection.request("GET", [connection.index, "_field_caps"], params={"fields": wanted})
    kinds = answer.json["fields"]
    for path, types in kinds.items():
        if any(
            kind["searchable"]
            for name, kind in types.items()
            if "text" in name or name == "keyword"
        ):
            parents = [
                name for name in kinds if "nested" in kinds[name] and path.startswith(f"{name}.")
            ]
            yield _search_in(path, max(parents, key=len, default=None))


def _search_in(path: str, nested: str | None) -> Callable[[str], Clause]:
    def search(text: str) -> Clause:
        phrase = {"match_phrase": {path: text}}
        if nested:
            return {"nested": {"path": nested, "query": phrase, "ignore_unmapped": True}}
        return phrase

    return search


def _any(clauses: list[Clause]) -> Clause:
    return {"bool": {"should": clauses, "minimum_should_match": 1}}
