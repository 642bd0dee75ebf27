"""What a client's search asks of the upstream, and what it asks of us."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ....indexer.stores.foreign.filter_dsl import Clause
from ...query.interpretation import Interpretation
from ...query.options import SearchOptions

# What a top_hits aggregation can fetch just as a search does.
FETCH_KEYS = frozenset(
    {"_source", "highlight", "fields", "docvalue_fields", "script_fields"}
    | {"version", "seq_no_primary_term"}
)


class CannotRerankError(Exception):
    """The caller gets the upstream's own answer, with this as a warning."""


@dataclass(frozen=True, slots=True)
class ClientSearch:
    body: Mapping[str, Any]  # without our key, `from` and `size`
    start: int
    size: int
    options: SearchOptions
    shown: tuple[int, int]  # which of the list's hits, or of each group's, go under our key
    query: Interpretation
    passing: Clause | None  # the options' filters
    fixed_order: bool  # the caller sorts
    plain: bool  # a hit's score and content do not depend on which other hits are asked for


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
