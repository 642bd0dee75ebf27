"""Slips in the arguments of `enrich`, found before anything is written."""

from itertools import islice

from ...core.errors import InputError, did_you_mean
from ...core.fields import DOCUMENT_ID, Fields, strings_at, usual_fields
from ..server.companion import ServerLog
from .documents import scroll
from .enriched_index import EnrichedIndex, companion_of
from .targets import Targets

_DOCUMENTS_SAMPLED = 1000
_FIELDS_NAMED = 15


def checked_fields(index: EnrichedIndex, targets: Targets, given: Fields | None) -> Fields:
    """The fields to read: those given, or those of the last run, or those with usual names."""
    mapped = list(dict.fromkeys(path for target in targets for path in target.paths()))
    listed = ", ".join(mapped[:_FIELDS_NAMED]) + (", …" if mapped[_FIELDS_NAMED:] else "")
    has = f"It has: {listed}." if mapped else "It has no mapped field."
    fields = given or index.stored_fields() or usual_fields(mapped)
    if fields is None:
        raise InputError(
            f"Say which fields of {index.name} hold the page, as in --fields "
            f"url=link,title=headline,text=body (or html=...). {has}"
        )
    for path in fields.paths.values():
        if path != DOCUMENT_ID and path not in mapped and not _stands_in_source(index, path):
            raise InputError(
                f"{index.name} has no field '{path}' in its _source. "
                f"{did_you_mean(path, mapped)}{has}"
            )
    return fields


def _stands_in_source(index: EnrichedIndex, path: str) -> bool:
    """A field need not be mapped: raw HTML often is not. An empty index may come to have any."""
    hits = list(islice(scroll(index.connection, {"match_all": {}}, only=path), _DOCUMENTS_SAMPLED))
    return not hits or any(any(strings_at(hit.source, path)) for hit in hits)


def check_name(index: EnrichedIndex) -> None:
    """Corrections are kept by name, so an index and its alias must not both be used."""
    other = index.other_name()
    if other and any(ServerLog(companion_of(index.connection, other)).after(0)):
        raise InputError(
            f"{index.name} was enriched under the name '{other}', which has its corrections. "
            "Give --index that name; or export them, run enrich --remove, and start anew."
        )
