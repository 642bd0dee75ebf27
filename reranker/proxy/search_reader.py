"""Reading a client's search: our options, its paging, and the words that were typed."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ...indexer.core.errors import InputError
from ...indexer.core.selection import Filters
from ...indexer.stores.foreign.enrichment import KEY
from ...indexer.stores.foreign.filter_dsl import passing
from ...indexer.text.analyzer import Analyzer
from ..query.interpretation import Interpretation, read_query
from ..query.options import PAGE_SIZE, SearchOptions, build_options
from ..retrieve.upstream.client_search import FETCH_KEYS, CannotRerankError, ClientSearch, as_list
from .proxy_settings import ProxySettings
from .url_parameters import whole_number

_PLAIN_KEYS = FETCH_KEYS | {
    *("query", "post_filter", "aggs", "aggregations", "suggest", "track_total_hits"),
    *("timeout", "pit", "runtime_mappings", "stats", "track_scores"),
}
# Without any of these, a search that has `suggest` looks for no hits.
_FINDING_KEYS = frozenset({"query", "knn", "retriever", "aggs", "aggregations"})
_NOT_PLAIN = ("'inner_hits'", "'semantic'")  # a semantic query finds more for a larger `size`
_NEWEST_FIRST = [
    {f"{KEY}.published": {"order": "desc", "missing": "_last", "unmapped_type": "keyword"}},
    "_score",
]


def read_client_search(
    body: Mapping[str, Any],
    given: Any,
    settings: ProxySettings,
    analyzer: Analyzer,
    *,
    scroll: bool,
) -> ClientSearch | None:
    """None if the search is to go through as it is. Raises InputError for a bad option."""
    fixed_order = bool(body.get("sort") or body.get("search_after"))
    only_suggests = "suggest" in body and not body.keys() & _FINDING_KEYS
    if given is None:
        hitless = only_suggests or str(body.get("size")) == "0"
        if not settings.always or scroll or fixed_order or hitless:
            return None
    elif given is False:
        return None
    elif given is not True and not isinstance(given, dict):
        raise InputError(f'ext.{KEY} must be an object, such as {{"view": "groups"}}, or false.')
    given = dict(given) if isinstance(given, dict) else {}
    typed = given.pop("query", None)
    options = build_options(given, settings.defaults)
    filtered = options.filters != Filters()
    if scroll and filtered:
        raise InputError(f"A scroll takes no filter in ext.{KEY}. Filter on {KEY}.genre instead.")
    if scroll:
        raise CannotRerankError("a scroll is passed on as it is")
    if only_suggests:
        raise CannotRerankError("a search for suggestions alone has no hits")
    if "_none_" in as_list(body.get("stored_fields")):
        raise CannotRerankError("with stored_fields _none_ the hits have no ids")
    start, size, shown = _pages(body, options, paged=bool({"size", "page"} & given.keys()))
    query = _interpretation(typed, body, options, analyzer)
    written = repr(body.get("query"))
    if "knn" in body or "'knn'" in written:
        body = _with_k(body, whole_number(body, "size", PAGE_SIZE))
    body = {key: value for key, value in body.items() if key not in ("from", "size")}
    if options.sort == "date" and not fixed_order:
        body |= {"sort": _NEWEST_FIRST, "track_scores": True}
    clause = passing(options.filters) if filtered else None
    plain = body.keys() <= _PLAIN_KEYS and not any(name in written for name in _NOT_PLAIN)
    return ClientSearch(body, start, size, options, shown, query, clause, fixed_order, plain)


def _with_k(value: Any, k: int, name: str = "") -> Any:
    """A knn clause without `k` takes the search's `size`, and ours is not the caller's."""
    if isinstance(value, list):
        return [_with_k(each, k, name) for each in value]
    if not isinstance(value, dict):
        return value
    if name == "knn" and "field" in value:
        return {"k": k} | value
    return {key: _with_k(each, k, key) for key, each in value.items()}


def _pages(
    body: Mapping[str, Any], options: SearchOptions, *, paged: bool
) -> tuple[int, int, tuple[int, int]]:
    """In a list, `from` and `size` and the options `page` and `size` stand in for each other."""
    start, size = whole_number(body, "from", 0), whole_number(body, "size", PAGE_SIZE)
    if options.view == "groups":
        return start, size, options.page_bounds
    if not paged:
        return start, size, (start, start + size)
    first, end = replace(options, size=options.size or size).page_bounds
    if "from" not in body and "size" not in body:
        start, size = first, end - first
    return start, size, (first, end)


def _interpretation(
    typed: Any, body: Mapping[str, Any], options: SearchOptions, analyzer: Analyzer
) -> Interpretation:
    if typed is not None and not isinstance(typed, str):
        raise InputError(f"query cannot be {typed!r:.60}. Give the words that were typed.")
    text = typed_text([body.get("query"), body.get("retriever")]) if typed is None else typed
    text = text.encode(errors="replace").decode()
    try:
        return read_query(text, analyzer, options)
    except InputError:  # it is in their query language, and need not be valid in ours
        return replace(read_query("", analyzer, options), text=text)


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
