"""Someone else's index as relabelling sees it: a page for each document that has our enrichment."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import partial

from ...core.document import Card, Document
from ...core.errors import InputError, StoreError, UnusablePageError
from ...core.fields import Fields, read_fields
from ...core.iterators import batches
from ...core.labels import winning_labels
from ...core.records import Failed
from ...core.selection import Filters, Selection
from ...elastic.connection import Connection
from ...elastic.lease import Lease
from ...text.query_syntax import split_query
from ..labelled_index import CardWriter
from ..server.companion import Companion, ServerLog, ServerShelf
from ..shelved import stored_analyzer
from .documents import ForeignDocument, scroll
from .enrichment import KEY, Enrichment, check_version, read_enrichment
from .enrichment_writer import EnrichmentWriter, Result
from .filter_dsl import ENRICHED, Clause, matching, passing
from .targets import Targets

_FIELDS = "enriched-fields"


def _companion_of(connection: Connection, name: str) -> Companion:
    """Hidden, or their application's searches of `name*` would find it."""
    return Companion(connection, f"{name}-genrefacet-state", hidden=True)


class EnrichedIndex:
    """Documents that share a URL, such as the passages of one page, share an id and corrections."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.name = connection.name
        self._companion = _companion_of(connection, connection.index)
        self.log = ServerLog(self._companion)
        self.shelf = ServerShelf(self._companion)

    def stored_fields(self) -> Fields | None:
        """Those of the last `enrich` under this name."""
        given = self.shelf.load(_FIELDS)
        return read_fields(given.decode()) if given else None

    def save_fields(self, fields: Fields) -> None:
        self.shelf.save(_FIELDS, str(fields).encode())

    def is_enriched(self) -> bool:
        """Raises if it was enriched under another name, or by a later release."""
        path, field = [self.connection.index, "_field_caps"], f"{KEY}.id"
        fields = self.connection.request("GET", path, params={"fields": field}, accept=[404]).json
        meta = fields.get("fields", {}).get(field, {}).get("keyword", {}).get("meta", {})
        for version in meta.get("version", ()):
            check_version(self.name, version)
        if "version" in meta and not self.stored_fields():
            other = self._other_name()
            raise StoreError(
                f"{self.name} was enriched under the name '{other}', which has its corrections. "
                "Give --index that name."
                if other
                else f"{self.name} was not enriched under this name. Run 'genrefacet enrich' on it."
            )
        return "version" in meta

    def check_name(self) -> None:
        """Corrections are kept by name, so an index and its alias must not both be used."""
        other = self._other_name()
        if other and any(ServerLog(_companion_of(self.connection, other)).after(0)):
            raise InputError(
                f"{self.name} was enriched under the name '{other}', which has its corrections. "
                "Give --index that name; or export them, run enrich --remove, and start anew."
            )

    def _other_name(self) -> str | None:
        """The name under which its documents were enriched, if that is not this one."""
        body = {"query": ENRICHED, "size": 1, "_source": [f"{KEY}._about.name"]}
        for hit in self.connection.search([body])[0]["hits"]["hits"]:
            name = hit["_source"].get(KEY, {}).get("_about", {}).get("name")
            return name if name != self.connection.index else None
        return None

    def cards(self, ids: Sequence[str]) -> dict[str, Card]:
        return {card.id: card for card in self._cards(_with_ids(ids))}

    def documents(self, ids: Sequence[str]) -> dict[str, Document]:
        return {document.card.id: document for document in self._documents(_with_ids(ids))}

    def scan_cards(self, selection: Selection) -> Iterator[Card]:
        return self._cards(_selected(selection))

    def scan(self, selection: Selection) -> Iterator[Document]:
        return self._documents(_selected(selection))

    def cards_matching(self, query: str, filters: Filters) -> Iterator[Card]:
        fields = self.stored_fields() or Fields({})
        clauses = [matching(self.connection, fields, split_query(query)), passing(filters)]
        return self._cards({"bool": {"filter": clauses}})

    @contextmanager
    def writer(self, *, wait: float = 0) -> Iterator[CardWriter]:
        targets = Targets(self.connection)
        targets.check_may_update()
        with (
            self._companion.lease(wait) as lease,
            closing(_EnrichedCardWriter(self.connection, targets, lease)) as writer,
        ):
            self.connection.refresh()  # scans must see what a killed holder had written
            yield writer

    def close(self) -> None:
        self.connection.close()

    def _cards(self, query: Clause) -> Iterator[Card]:
        enrichments = map(read_enrichment, scroll(self.connection, query, only=KEY))
        return (enrichment.card for enrichment in enrichments if enrichment)

    def _documents(self, query: Clause) -> Iterator[Document]:
        """We keep no copy of their pages, so they are parsed again."""
        from ...page.parser import parse_page

        analyzer = stored_analyzer(self)
        for hit in scroll(self.connection, query):
            if enrichment := read_enrichment(hit):
                with suppress(UnusablePageError):  # their application has emptied it since
                    page = parse_page(hit.raw_page(read_fields(enrichment.fields)), analyzer)
                    yield Document(enrichment.card, page)


class _EnrichedCardWriter:
    def __init__(self, connection: Connection, targets: Targets, lease: Lease) -> None:
        self._connection = connection
        self._lease = lease
        self._failed: list[Failed] = []
        self._writer = EnrichmentWriter(connection, targets, self._note, before_sending=lease.check)

    def update(self, cards: Iterable[Card]) -> None:
        for batch in batches(cards):
            by_id: dict[str, list[Card]] = {}
            for card in batch:
                by_id.setdefault(card.id, []).append(card)
            for hit in scroll(self._connection, _with_ids(list(by_id))):
                self._writer.write(hit, partial(_revised, by_id))

    def commit(self) -> list[Failed]:
        self._writer.flush()
        self._lease.check()
        self._connection.refresh()
        failed, self._failed = self._failed, []
        return failed

    def close(self) -> None:
        self._writer.close()

    def _note(self, result: Result) -> None:
        if isinstance(result, Failed):
            self._failed.append(result)


def _revised(by_id: dict[str, list[Card]], hit: ForeignDocument) -> Enrichment | None:
    """A document that lost its enrichment meanwhile gets its corrections at the next `enrich`."""
    enrichment = read_enrichment(hit)
    if enrichment is None or enrichment.card.id not in by_id:
        return enrichment
    cards = by_id[enrichment.card.id]
    for card in cards:
        if card.capture.digest == enrichment.card.capture.digest:
            return replace(enrichment, card=card)
    # Another document at the same URL takes the overrides, and keeps its own predictions.
    predicted = winning_labels(cards[-1].predictions)
    imposed = {facet: one for facet, one in cards[-1].labels.items() if predicted.get(facet) != one}
    labels = winning_labels(enrichment.card.predictions) | imposed
    return replace(enrichment, card=replace(enrichment.card, labels=labels))


def _with_ids(ids: Sequence[str]) -> Clause:
    return {"terms": {f"{KEY}.id": list(ids)}}


def _selected(selection: Selection) -> Clause:
    if selection != Selection(filters=selection.filters):
        raise StoreError("An enriched index has its own analyzer: search it with cards_matching.")
    return passing(selection.filters)
