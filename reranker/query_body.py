"""The request that a search sends to a server, for callers who query the index themselves."""

from typing import Any

import orjson

from ..indexer.stores.protocol import Store
from ..indexer.stores.server.query_dsl import query_for
from ..indexer.text.analyzer import Analyzer
from ..indexer.text.queries import within
from .query.interpretation import read_query
from .query.options import PAGE_SIZE, SearchOptions
from .retrieve.store_retriever import StoreRetriever

_READABLE = ["url", "title", "text", "genre", "topic", "lang", "published"]


def query_body(
    store: Store, analyzer: Analyzer, text: str, options: SearchOptions
) -> dict[str, Any]:
    """It searches once, since only the index can tell whether to respell or relax a query."""
    query = StoreRetriever(store, analyzer, read_query(text, analyzer, options), options).query
    by_score = query.has_words and options.sort == "relevance"
    selection = within(query.selection, options.filters)
    size = options.size or PAGE_SIZE
    body = {
        "query": query_for(selection, scored=by_score, lacking=store.format.lacking),
        "sort": [{"_score" if by_score else "day": "desc"}, {"id": "asc"}],
        "from": (options.page - 1) * size,
        "size": size,
        "_source": _READABLE,
    }
    return orjson.loads(orjson.dumps(body))  # with lists for tuples, which the caller can add to
