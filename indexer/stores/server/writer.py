"""Writing documents to a server."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import orjson

from ...core.document import Card, Document
from ...core.records import Failed, Origin
from ...elastic.bulk import BulkOutcome, BulkSender
from ...elastic.connection import Connection
from .. import codec
from ..protocol import Shelf
from ..shelved import keeps_readable_text
from ..vector_texts import current_vectors
from .mapping import build_source, card_fields
from .vector_field import PASSAGES, add_vector_field, passage_fields

_Page = tuple[str, Origin]  # how to name a page that is refused


class ServerWriter:
    def __init__(
        self, connection: Connection, check_lease: Callable[[], None], shelf: Shelf
    ) -> None:
        self._shelf = shelf
        self._connection = connection
        self._check_lease = check_lease
        self._failed: list[Failed] = []
        self._searches_vectors: bool | None = None  # known from the first page that has some
        self._sender = BulkSender[_Page](
            connection,
            self._note,
            # Or else a write to a deleted index would make a new one, with a guessed mapping.
            params={"require_alias": "true"},
            before_sending=check_lease,
        )

    def put(self, documents: Iterable[Document]) -> None:
        for document in documents:
            try:
                source = build_source(document, readable=self._readable)
                self._send("index", document.card, source | self._vectors(document))
            except codec.UNSTORABLE as error:
                self._failed.append(codec.unstorable(document.card, error))

    def update(self, cards: Iterable[Card]) -> None:
        for card in cards:
            try:
                self._send("update", card, {"doc": card_fields(card)})
            except codec.UNSTORABLE as error:
                self._failed.append(codec.unstorable(card, error))

    def delete(self, ids: Iterable[str]) -> None:
        for id in ids:
            self._sender.add(id, _lines({"delete": {"_id": id}}), (id, Origin()))

    def commit(self) -> list[Failed]:
        self._sender.flush()
        self._check_lease()
        self._connection.refresh()
        failed, self._failed = self._failed, []
        return failed

    def close(self) -> None:
        self._sender.close()

    def _vectors(self, document: Document) -> dict[str, Any]:
        if not (vectors := current_vectors(document)) or not vectors.rows:
            return {}
        if self._searches_vectors is None:
            self._searches_vectors = add_vector_field(self._connection, vectors.dimensions)
        return {PASSAGES: passage_fields(vectors)} if self._searches_vectors else {}

    @cached_property
    def _readable(self) -> bool:
        """Looked up late, since a run saves its options once it holds the writer."""
        return keeps_readable_text(self._shelf)

    def _send(self, action: str, card: Card, body: dict[str, Any]) -> None:
        lines = _lines({action: {"_id": card.id}}, body)
        self._sender.add(card.id, lines, (card.url, card.capture.origin))

    def _note(self, outcome: BulkOutcome[_Page]) -> None:
        if outcome.status >= 400 and outcome.status != 404:  # an unknown id is passed over
            url, origin = outcome.tag
            reason = f"the server refused it (HTTP {outcome.status}): {outcome.reason}"
            self._failed.append(Failed(url, reason, origin))


def _lines(*objects: dict[str, Any]) -> bytes:
    return b"".join(orjson.dumps(each, option=orjson.OPT_APPEND_NEWLINE) for each in objects)
