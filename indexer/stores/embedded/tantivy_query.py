"""A plan as a tantivy query."""

from tantivy import FieldType, Occur, Query, Schema

from ..index_fields import DAY_DIGITS, TIME_DIGITS, digits
from ..plan import (
    Between,
    Boolean,
    Choices,
    Clause,
    FeatureBetween,
    Loose,
    Near,
    OneOf,
    Phrase,
    Prefix,
    Published,
    SeenBefore,
)
from .schema import DAY_SHIFT, feature_key


def translate(clause: Clause, schema: Schema) -> Query:
    match clause:
        case Phrase(field, (token,), weight):
            return Query.boost_query(Query.term_query(schema, field, token, "freq"), weight)
        case Phrase(field, tokens, weight):
            return Query.boost_query(Query.phrase_query(schema, field, list(tokens)), weight)
        case Choices() | Prefix() | Near():
            return _loose(clause, schema)
        case OneOf(field, values):
            return _any_of([Query.term_query(schema, field, value, "basic") for value in values])
        case Between(field, low, high):
            return Query.range_query(schema, field, FieldType.Float, float(low), float(high))
        case Published(since, until):
            first = max(digits(since or "", DAY_DIGITS), 1)
            after = digits(until or "9999-12-31", DAY_DIGITS) + 1
            return _between(schema, "newest", first << DAY_SHIFT, after << DAY_SHIFT)
        case SeenBefore(time):
            return _between(schema, "seen", 1, digits(time, TIME_DIGITS))
        case FeatureBetween(name, low, high):
            return _between(schema, "features", feature_key(name, low), feature_key(name, high) + 1)
        case Boolean():
            return _boolean(clause, schema)


def _loose(clause: Loose, schema: Schema) -> Query:
    match clause:
        case Choices(field, places) if all(len(tokens) == 1 for tokens in places):
            return Query.phrase_query(schema, field, [tokens[0] for tokens in places])
        case Choices(field, places):
            return Query.regex_phrase_query(schema, field, ["|".join(one) for one in places])
        case Prefix(field, start):
            return Query.fuzzy_term_query(schema, field, start, distance=0, prefix=True)
        case Near(field, token, edits):
            return Query.fuzzy_term_query(schema, field, token, edits)


def _boolean(clause: Boolean, schema: Schema) -> Query:
    filters = [translate(each, schema) for each in clause.filters]
    if not (clause.must or filters or clause.minimum):
        filters = [Query.all_query()]
    parts = [
        *((Occur.Must, translate(each, schema)) for each in clause.must),
        *((Occur.Must, Query.const_score_query(query, 0.0)) for query in filters),
        *((Occur.Should, translate(each, schema)) for each in clause.should),
        *((Occur.MustNot, translate(each, schema)) for each in clause.must_not),
    ]
    return Query.boolean_query(parts, clause.minimum or None)


def _any_of(queries: list[Query]) -> Query:
    if not queries:
        return Query.empty_query()
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def _between(schema: Schema, field: str, first: int, after: int) -> Query:
    if first >= after:
        return Query.empty_query()
    return Query.range_query(schema, field, FieldType.Unsigned, first, after - 1)
