"""Reading the documents of an index that we did not build."""

import tempfile
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ...core.errors import StoreError
from ...core.fields import Fields, MappedRecord, values_by_role
from ...core.records import Origin, RawPage
from ...elastic.connection import Connection
from ...elastic.refusals import ServerError, error_type, refusal
from . import exact_json

_KEEP_ALIVE = "15m"
_PASSES = 5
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
) -> Iterator[ForeignDocument]:
    """Every match once: whole, or the one field that `only` names.

    Their index need have no field to page on, so this scrolls. A scroll does not repeat a page
    whose answer was lost, and ends with a restart; another pass then yields what is missing.
    """
    body = {"query": query, "sort": ["_doc"], "seq_no_primary_term": True}
    # Any filter, `filter_path` too, makes the server parse the source and round its numbers.
    body |= {"size": _PARTS, "_source": [only]} if only else {"size": _WHOLE_DOCUMENTS}
    with tempfile.SpooledTemporaryFile(1 << 20) as yielded:
        for _ in range(_PASSES):
            yielded.seek(0)
            earlier = set(array("q", yielded.read()))
            missing = None
            for total, hits in _pages(connection, body):
                on_total(total)
                missing = (total if missing is None else missing) - len(hits)
                new = [hit for hit in hits if hash(hit.key) not in earlier]
                yielded.write(array("q", [hash(hit.key) for hit in new]).tobytes())
                yield from new
            if missing == 0:
                return
    raise StoreError(
        f"Reading {connection.name} broke off {_PASSES} times. What was done is kept: "
        "run the command again when the server is steady."
    )


def _pages(
    connection: Connection, body: Mapping[str, Any]
) -> Iterator[tuple[int, list[ForeignDocument]]]:
    def first_page() -> dict[str, Any]:
        path, params = [connection.index, "_search"], {"scroll": _KEEP_ALIVE}
        page = exact_json.loads(connection.request_once("POST", path, body, params=params).content)
        connection.check_shards(page)
        return page

    page = connection.retry(first_page)
    total, seen, scroll_id = page["hits"]["total"]["value"], 0, page.get("_scroll_id")
    try:
        while True:
            hits = [_hit(found) for found in page.get("hits", {}).get("hits", ())]
            yield total, hits
            seen += len(hits)
            if not hits or seen >= total:
                return
            request = {"scroll": _KEEP_ALIVE, "scroll_id": scroll_id}
            answer = connection.request("POST", ["_search", "scroll"], request, accept=[404])
            page = exact_json.loads(answer.content)
            scroll_id = page.get("_scroll_id", scroll_id)
    finally:
        with suppress(ServerError):  # it then runs out by itself
            request = {"scroll_id": scroll_id}
            connection.request_once("DELETE", ["_search", "scroll"], request, accept=[400, 404])


def fetch_again(
    connection: Connection, hits: Sequence[ForeignDocument]
) -> list[ForeignDocument | None]:
    """The documents as they are now, refreshed or not; None for one that is gone."""

    def attempt() -> list[ForeignDocument | None]:
        body = {"docs": [hit.address for hit in hits]}
        documents = exact_json.loads(connection.request_once("POST", ["_mget"], body).content)
        for document in documents["docs"]:
            error = document.get("error")
            if error and error_type(error) != "index_not_found_exception":
                denied = error_type(error) == "security_exception"
                raise refusal(connection.name, 403 if denied else 503, error)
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
