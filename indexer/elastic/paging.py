"""Reading all hits of a search, however many, each of them once."""

import re
import tempfile
from array import array
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from ..core.errors import StoreError
from . import exact_json
from .connection import Connection
from .refusals import ServerError

Hit = dict[str, Any]
T = TypeVar("T")

_KEEP_ALIVE = "15m"
_PASSES = 5
_RESULT_WINDOW = re.compile(r"size must be less than or equal to: \[(\d+)\]")


def sorted_hits(connection: Connection, body: Mapping[str, Any]) -> Iterator[Hit]:
    """For a `sort` that ends in a unique field. It keeps its place when the server restarts."""
    body = {**body, "track_total_hits": False}
    while True:
        hits = _within_window(body, lambda: connection.search([body]))[0]["hits"]["hits"]
        yield from hits
        if len(hits) < body["size"]:
            return
        body["search_after"] = hits[-1]["sort"]


def scrolled_hits(
    connection: Connection,
    body: Mapping[str, Any],
    on_total: Callable[[int], None],
    preference: str | None = None,
) -> Iterator[Hit]:
    """For an index that may have no field to sort on. Numbers stay as they were written.

    A scroll does not repeat a page whose answer was lost, and ends with a restart; another pass
    then yields what is missing.
    """
    with tempfile.SpooledTemporaryFile(1 << 20) as yielded:
        for _ in range(_PASSES):
            yielded.seek(0)
            earlier = set(array("q", yielded.read()))
            missing = None
            for total, hits in _pages(connection, {**body, "sort": ["_doc"]}, preference):
                on_total(total)
                missing = (total if missing is None else missing) - len(hits)
                new = [hit for hit in hits if _key(hit) not in earlier]
                yielded.write(array("q", [_key(hit) for hit in new]).tobytes())
                yield from new
            if missing == 0:
                return
    raise StoreError(
        f"Reading {connection.name} broke off {_PASSES} times. What was done is kept: "
        "run the command again when the server is steady."
    )


def _within_window(body: dict[str, Any], search: Callable[[], T]) -> T:
    """Lowers the body's `size` to the least `max_result_window` of the indexes that it meets."""
    while True:
        try:
            return search()
        except ServerError as error:
            window = _RESULT_WINDOW.search(str(error))
            if not window or int(window[1]) >= body["size"]:
                raise
            body["size"] = int(window[1])


def _pages(
    connection: Connection, body: dict[str, Any], preference: str | None
) -> Iterator[tuple[int, list[Hit]]]:
    def first_page() -> dict[str, Any]:
        path, params = [connection.index, "_search"], {"scroll": _KEEP_ALIVE}
        params |= {"preference": preference} if preference else {}
        page = exact_json.loads(connection.request_once("POST", path, body, params=params).content)
        connection.check_shards(page)
        return page

    page = _within_window(body, lambda: connection.retry(first_page))
    total, seen, scroll_id = page["hits"]["total"]["value"], 0, page.get("_scroll_id")
    try:
        while True:
            hits = page.get("hits", {}).get("hits", [])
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


def _key(hit: Hit) -> int:
    return hash((hit["_index"], hit.get("_routing"), hit["_id"]))
