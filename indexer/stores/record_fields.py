"""The fields of a user's records that an index searches, and those that it filters and counts."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import orjson

from ..core.document import Document
from ..core.errors import InputError, StoreError, did_you_mean
from ..core.iterators import batches
from ..core.page import FIELDS
from ..core.schemes import canonical_facet, canonical_label, schemes
from ..core.selection import Selection
from .protocol import Shelf, Store, Writer

if TYPE_CHECKING:
    from ..text.analyzer import Analyzer

_SHELVED = "record-fields.json"
_MOST_VALUES = 50  # of one filter field of one page
_LONGEST_VALUE = 200
_BATCH = 100


@dataclass(frozen=True, slots=True)
class RecordFields:
    """A name is matched in any case, and a.b names a field of an object."""

    searched: tuple[str, ...] = ()
    filtered: tuple[str, ...] = ()

    def applied(self, document: Document, analyzer: "Analyzer") -> Document:
        page, card = document.page, document.card
        if not (self.searched or self.filtered or page.field_text or card.fields):
            return document
        text = "\n".join(text for name in self.searched for text in _texts(document.extra, name))
        words = {zone: each for zone, each in page.words.items() if zone != FIELDS}
        words |= {FIELDS: analyzer.joined(text)} if text else {}
        values = {facet_name(name): _values(document.extra, name) for name in self.filtered}
        return replace(
            document,
            page=replace(page, field_text=text, words=words),
            card=replace(card, fields={facet: own for facet, own in values.items() if own}),
        )


def field_names(given: str | None, *, filtered: bool = False) -> tuple[str, ...] | None:
    """From A,B as it is typed. None keeps what the index has, and no name clears it."""
    if given is None:
        return None
    names = tuple(dict.fromkeys(filter(None, map(str.strip, re.split("[,，]", given)))))
    for name in names if filtered else ():
        if facet_name(name) in schemes():
            raise InputError(f"'{name}' is a built-in facet. Rename that field of the records.")
    return names


def facet_name(name: str) -> str:
    return canonical_facet(re.sub(r"[\s.]+", "_", name))


def filter_facets(shelf: Shelf) -> set[str]:
    """The names under which the index filters by the records' own fields."""
    return set(map(facet_name, _saved(shelf).get("filtered", ())))


def set_record_fields(
    store: Store,
    writer: Writer,
    analyzer: "Analyzer",
    searched: tuple[str, ...] | None,
    filtered: tuple[str, ...] | None,
) -> RecordFields:
    """The index's fields, changed where names are given, and in force on all of its pages.

    A change is noted before it is applied, so the next run finishes one that was stopped.
    """
    state = _saved(store.shelf)
    before = RecordFields(tuple(state.get("searched", ())), tuple(state.get("filtered", ())))
    fields = RecordFields(
        before.searched if searched is None else searched,
        before.filtered if filtered is None else filtered,
    )
    if fields != before or state.get("pending"):
        state = {"searched": fields.searched, "filtered": fields.filtered}
        store.shelf.save(_SHELVED, orjson.dumps(state | {"pending": True}))
        _rewrite(store, writer, fields, analyzer)
        store.shelf.save(_SHELVED, orjson.dumps(state))
    return fields


def warn_of_absent(store: Store, names: Iterable[str]) -> None:
    """A misspelt name would otherwise look like a search that finds nothing."""
    absent, known = list(dict.fromkeys(names)), set()
    for document in store.scan(Selection()) if absent else ():
        known.update(document.extra)
        if not (absent := [name for name in absent if not any(_texts(document.extra, name))]):
            break
    for name in absent:
        logging.getLogger("genrefacet").warning(
            "No page of the index has the field '%s'. %s`genrefacet show PAGE --json` lists the "
            "fields of a page.",
            name,
            did_you_mean(name, known),
        )


def _saved(shelf: Shelf) -> dict[str, Any]:
    return orjson.loads(shelf.load(_SHELVED) or b"{}")


def _rewrite(store: Store, writer: Writer, fields: RecordFields, analyzer: "Analyzer") -> None:
    documents = store.scan(Selection())
    changed = (new for old in documents if (new := fields.applied(old, analyzer)) != old)
    for group in batches(changed, _BATCH):
        writer.put(group)
    if refused := writer.commit():
        raise StoreError(
            f"Cannot apply the fields to {refused[0].url} in {store.name}: {refused[0].reason}. "
            "Mend that, and the next `genrefacet index` finishes the change."
        )


def _values(record: Mapping[str, Any], name: str) -> tuple[str, ...]:
    tidy = (canonical_label("", text)[:_LONGEST_VALUE] for text in _texts(record, name))
    return tuple(dict.fromkeys(filter(None, tidy)))[:_MOST_VALUES]


def _texts(value: Any, name: str = "") -> Iterator[str]:
    """The strings, numbers and truth values under this name, however lists and objects nest."""
    if isinstance(value, list | tuple):
        for each in value:
            yield from _texts(each, name)
    elif isinstance(value, Mapping):
        for key, each in value.items():
            own, wanted = f"{key.lower()}.", f"{name.lower()}."
            if not name or wanted.startswith(own):
                yield from _texts(each, wanted[len(own) : -1])
    elif not name and value is not None:
        whole = int(value) if isinstance(value, float) and value.is_integer() else value
        yield str(value).lower() if isinstance(value, bool) else str(whole)
