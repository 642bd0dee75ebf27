"""A plan in the servers' query language."""

from typing import Any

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
)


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
