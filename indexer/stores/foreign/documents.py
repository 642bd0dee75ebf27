"""Reading the documents of an index that we did not build."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...core.fields import Fields, MappedRecord, values_by_role
from ...core.records import Origin, RawPage
from ...elastic import exact_json
from ...elastic.connection import Connection
from ...elastic.paging import scrolled_hits
from ...elastic.refusals import error_type

_WHOLE_DOCUMENTS = 100  # a request; a page's HTML can be large
_PARTS = 2000


@dataclass(frozen=True, slots=True)
class ForeignDocument:
    """A document as it was at one moment, and all that a write needs to find it so again."""

    index: str  # never an alias
    id: str
    routing: str | None
    seq_no: int
    primary_term: int
    source: Mapping[str, Any]

    @property
    def key(self) -> str:
        return f"{self.index}/{self.routing or ''}/{self.id}"

    @property
    def origin(self) -> Origin:
        return Origin(f"{self.index}/_doc/{self.id}")

    @property
    def address(self) -> dict[str, Any]:
        routing = {} if self.routing is None else {"routing": self.routing}
        return {"_index": self.index, "_id": self.id, **routing}

    def raw_page(self, fields: Fields | None) -> RawPage:
        """Its page, read by the fields given or else by the usual names."""
        if fields:
            return fields.raw_page(self.source, self.id, self.origin)
        return MappedRecord(*values_by_role(self.source)).raw_page(self.id)


def scroll(
    connection: Connection,
    query: Mapping[str, Any],
    *,
    only: str | None = None,
    on_total: Callable[[int], None] = lambda _: None,
    preference: str | None = None,
) -> Iterator[ForeignDocument]:
    """Every match once: whole, or the one field that `only` names."""
    body = {"query": query, "seq_no_primary_term": True}
    # Any filter, `filter_path` too, makes the server parse the source and round its numbers.
    body |= {"size": _PARTS, "_source": [only]} if only else {"size": _WHOLE_DOCUMENTS}
    return map(_hit, scrolled_hits(connection, body, on_total, preference))


def fetch_again(
    connection: Connection, hits: Sequence[ForeignDocument]
) -> list[ForeignDocument | None]:
    """The documents as they are now, refreshed or not; None for one that is gone."""

    def attempt() -> list[ForeignDocument | None]:
        body = {"docs": [hit.address for hit in hits]}
        documents = exact_json.loads(connection.request_once("POST", ["_mget"], body).content)
        for document in documents["docs"]:
            if error_type(document.get("error")) != "index_not_found_exception":
                connection.check_fetched(document)
        return [_hit(each) if each.get("found") else None for each in documents["docs"]]

    return connection.retry(attempt)


def _hit(found: Mapping[str, Any]) -> ForeignDocument:
    return ForeignDocument(
        found["_index"],
        found["_id"],
        found.get("_routing"),
        found["_seq_no"],
        found["_primary_term"],
        found.get("_source", {}),
    )
