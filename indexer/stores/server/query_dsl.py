"""A plan in the servers' query language."""

from bisect import bisect_left
from dataclasses import replace
from typing import Any

from ...core.errors import InputError
from ...core.selection import Selection
from ..index_fields import DAY_DIGITS, digits
from ..plan import (
    Between,
    Boolean,
    Choices,
    Clause,
    FeatureBetween,
    Near,
    OneOf,
    Phrase,
    Prefix,
    Published,
    SeenBefore,
    plan,
)

_MOST_CLAUSES = 1000  # OpenSearch takes 1,024 in all, and so does Elasticsearch on a small heap


def query_for(selection: Selection, *, scored: bool, lacking: frozenset[str]) -> dict[str, Any]:
    """A long query is scored by the body alone, and a still longer one by its first words."""
    clause = plan(selection, scored=scored, lacking=lacking)
    if _size(clause) <= _MOST_CLAUSES:
        return translate(clause)

    def of_first(terms: int) -> Clause:
        first = replace(selection, terms=selection.terms[:terms])
        return plan(first, scored=False, lacking=lacking)

    every = len(selection.terms)
    counts = range(min(selection.minimum, every), every + 1)
    fitting = bisect_left(counts, True, key=lambda terms: _size(of_first(terms)) > _MOST_CLAUSES)
    if not fitting:
        raise InputError("The query has more phrases than a server takes at once. Shorten it.")
    return translate(of_first(counts[fitting - 1]))


def _size(clause: Clause) -> int:
    if not isinstance(clause, Boolean):
        return 1
    unbounded = not (clause.must or clause.filters or clause.minimum)  # it gets a match_all
    parts = (*clause.must, *clause.should, *clause.filters, *clause.must_not)
    return unbounded + sum(map(_size, parts))


def translate(clause: Clause) -> dict[str, Any]:
    match clause:
        case Phrase(field, (token,), weight):
            return {"term": {field: {"value": token, "boost": weight}}}
        case Phrase(field, tokens, weight):
            return {"match_phrase": {field: {"query": " ".join(tokens), "boost": weight}}}
        case Choices(field, places):
            spans = [[{"span_term": {field: token}} for token in tokens] for tokens in places]
            in_a_row = [{"span_or": {"clauses": any_of}} for any_of in spans]
            return {"span_near": {"clauses": in_a_row, "slop": 0, "in_order": True}}
        case Prefix(field, start):
            return {"prefix": {field: start}}
        case Near(field, token, edits):
            return {"fuzzy": {field: {"value": token, "fuzziness": edits}}}
        case OneOf(field, values):
            return {"terms": {field: values}}
        case Between(field, low, high):
            return {"range": {field: {"gte": low, "lte": high}}}
        case Published(since, until):
            first = max(digits(since or "", DAY_DIGITS), 1)
            last = digits(until or "9999-12-31", DAY_DIGITS)
            return {"range": {"day": {"gte": first, "lte": last}}}
        case SeenBefore(time):
            return {"range": {"last_seen": {"lt": time}}}
        case FeatureBetween(name, low, high):
            return {"range": {f"features.{name}": {"gte": low, "lte": high}}}
        case Boolean():
            return _boolean(clause)


def _boolean(clause: Boolean) -> dict[str, Any]:
    parts = {
        "must": clause.must,
        "should": clause.should,
        "filter": clause.filters,
        "must_not": clause.must_not,
    }
    query: dict[str, Any] = {key: list(map(translate, each)) for key, each in parts.items() if each}
    if clause.minimum:
        query["minimum_should_match"] = clause.minimum
    elif not (clause.must or clause.filters):
        query["filter"] = [{"match_all": {}}]
    return {"bool": query}
