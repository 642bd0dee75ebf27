"""A list's window as summaries, which the server reads from doc values.

Loading a hundred stored documents costs several times as much as the search, and a list shows ten.
Even `_id` is a stored field, so such a hit is known by its summary until it is fetched whole.
"""

from collections.abc import Iterable, Sequence

from ....indexer.stores.foreign.enrichment import KEY, SUMMARY, Summary
from ....indexer.stores.foreign.filter_dsl import Clause
from .raw_hits import EMPTY, Key, Members, RawHit, decode

_FIELD = f"{KEY}.{SUMMARY}"
SUMMARIES_ALONE = {"stored_fields": "_none_", "docvalue_fields": [_FIELD]}


class StaleSummaryError(Exception):
    """A hit was not found again by its summary: its document has changed, or has many copies."""


def read_summaries(hits: Sequence[Members]) -> list[RawHit]:
    """A hit has no summary if it has no labels, or those of the first release."""
    written = [decode(hit.get("fields", EMPTY)).get(_FIELD, ("",))[0] for hit in hits]
    keys = _keys(zip((decode(hit["_index"]) for hit in hits), written, strict=True))
    return [
        RawHit(key, decode(hit["_score"]), hit, {}, None, False, Summary.read(key[1]))
        for key, hit in zip(keys, hits, strict=True)
    ]


def with_summaries_of(found: Iterable[RawHit]) -> Clause:
    return {"terms": {_FIELD: [one.key[1] for one in found]}}


def complete_summarised(found: Iterable[RawHit], fetched: Sequence[RawHit]) -> None:
    labelled = [(one, one.enrichment.summary.written) for one in fetched if one.enrichment]
    keys = _keys((one.key[0], written) for one, written in labelled)
    by_key = {key: one for key, (one, _) in zip(keys, labelled, strict=True)}
    for one in found:
        if whole := by_key.get(one.key):
            one.key, one.enrichment = whole.key, whole.enrichment
            one.complete(whole)


def _keys(hits: Iterable[tuple[str, str]]) -> list[Key]:
    """Exact copies of a document share a summary, so they are numbered in the server's order."""
    copies: dict[tuple[str, str], int] = {}
    keys: list[Key] = []
    for index_and_summary in hits:
        number = copies[index_and_summary] = copies.get(index_and_summary, 0) + 1
        keys.append((*index_and_summary, str(number)))
    return keys
