"""Indexing on Spark. Every record of a page goes to one task, which is an ordinary IndexRun.

The driver holds the index's one writer, and the tasks write on its behalf.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import cast

import orjson

from ...core.document import Card, Document
from ...core.errors import GenrefacetError, InputError, StoreError
from ...core.iterators import Progress
from ...core.location import Location
from ...core.records import Failed, Gone, RawPage, Record, Revisit
from ...core.tally import Tally
from ...core.urls import page_id, site_name
from ...relabel.overrides import Overrides
from ...relabel.patterns import UrlFilter
from ...sources.archives.segments import Segment, joined
from ...sources.records.field_warnings import with_warnings
from ...stores import codec
from ...stores.protocol import Shelf, Store, Writer
from ...stores.server.store import ServerStore, open_server_store
from ...stores.shelved import recipe_of
from ..document_builder import DocumentBuilder
from ..index import IndexOptions, IndexRun, Remainder, indexing
from .crawl import Crawl
from .session import spark_context
from .tasks import Account, PartTally, relayed_warnings, unpack, watched, workers_for_attempt

_RUN = "spark-run.json"  # names the run whose notes are on the shelf
_Result = tuple[Account, Remainder]


def check_location(location: Location) -> None:
    if not location.is_server:
        raise InputError(
            f"Spark's executors cannot share the embedded index {location.index}. "
            "Give --index http(s)://host:port/name, or leave out --spark."
        )


def index_on_spark(
    master: str,
    store: Store,
    location: Location,
    crawl: Crawl,
    options: IndexOptions,
    tally: Tally,
    progress: Progress,
) -> None:
    """As `index_records`. The executors reach the store at `location`."""
    # The credentials travel inside the task: Spark logs its settings, and saves broadcasts.
    if location.ca_cert:
        location = replace(location, ca_cert=str(Path(location.ca_cert).absolute()))
    with indexing(store, options) as (writer, builder), spark_context(master) as context:
        parts = crawl.parts(context)
        urls, syncs = options.urls, bool(options.sync)
        closing_run = IndexRun(store, writer, builder, tally, urls, syncs=syncs)
        recipe = recipe_of(builder.analyzer, builder.labeller)
        shared = context.broadcast((builder, writer.overrides))
        with (
            _notes(store.shelf, parts) as run,
            watched(context, progress) as done,
            relayed_warnings(context) as warn,
            writer.helped() as touched,
        ):

            def index_part(part: int, keyed: Iterable[tuple[str, bytes]]) -> list[_Result]:
                builder, overrides = shared.value
                _check_recipe(builder, recipe)
                task = _Task(location, builder, overrides, _note_name(run, part), urls, syncs)
                return [task.index(list(keyed), done.add)]

            gathered = crawl.gathered(
                context, lambda read: _by_page(with_warnings(read, warn)), parts
            )
            for account, remainder in gathered.mapPartitionsWithIndex(index_part).collect():
                closing_run.remainder.add(remainder)
                account.add_to(tally)
                touched.update(account.sites)
        writer.commit()  # which applies the corrections that were made meanwhile
        # A revisit may name a capture of any part, so the driver settles what is left.
        closing_run.finish(options, partial(crawl.captures, context), progress)


def _by_page(records: Iterable[Record]) -> Iterator[tuple[str, Record]]:
    for record in records:
        is_page = isinstance(record, RawPage | Revisit | Gone | Segment)
        yield page_id(record.url) if is_page else f" {record.origin}", record


def _check_recipe(builder: DocumentBuilder, recipe: str) -> None:
    if recipe_of(builder.analyzer, builder.labeller) != recipe:
        raise GenrefacetError(
            "An executor has another release of genrefacet, which would label pages differently. "
            "Install the same one on every machine."
        )


@dataclass(frozen=True, slots=True)
class _Task:
    location: Location
    builder: DocumentBuilder
    overrides: Overrides
    note: str
    urls: UrlFilter
    syncs: bool

    def index(self, keyed: list[tuple[str, bytes]], count: Progress) -> _Result:
        remainder = Remainder(None)
        own, sites = PartTally(), frozenset[str]()
        if keyed:
            ids = list({key for key, _ in keyed if not key.startswith(" ")})
            with (
                closing(open_server_store(self.location, create=False)) as store,
                store.helping_writer() as writer,
            ):
                part = _Part(store, writer, self.overrides, self._cards_before(store, ids))
                run = IndexRun(
                    cast(Store, part), part, self.builder, own.tally, self.urls, syncs=self.syncs
                )
                records = joined(unpack(packed) for _, packed in keyed)
                run.read(records, workers=workers_for_attempt())
                remainder, sites = run.remainder, frozenset(part.sites)
        count(own.tally.read)
        return replace(own.account(), sites=sites), remainder

    def _cards_before(self, store: ServerStore, ids: list[str]) -> dict[str, Card]:
        """As they stood before the run, which the first attempt notes before it writes.

        A retry that saw the lost attempt's pages would count them as unchanged or superseded.
        """
        if (noted := store.shelf.load(self.note)) is not None:
            return {card.id: card for card in map(codec.decode_card, noted.splitlines())}
        cards = store.cards(ids)
        store.shelf.save(self.note, b"\n".join(map(codec.encode_card, cards.values())))
        return cards


class _Part:
    """The store and the writer as one attempt sees them: only its own writes change anything."""

    def __init__(
        self, store: ServerStore, writer: Writer, overrides: Overrides, before: dict[str, Card]
    ) -> None:
        self.shelf = store.shelf
        self._store = store
        self._writer = writer
        self._overrides = overrides
        self._before = before
        self._written: set[str] = set()
        self.sites: set[str] = set()  # of the pages that it has put

    def cards(self, ids: Sequence[str]) -> dict[str, Card]:
        before = {key: self._before[key] for key in ids if key in self._before}
        return before | self._store.cards([key for key in ids if key in self._written])

    def put(self, documents: Iterable[Document]) -> None:
        for document in documents:
            self.sites.add(site_name(document.card.url))
            self._writer.put([replace(document, card=self._in_force(document.card))])

    def update(self, cards: Iterable[Card]) -> None:
        self._writer.update(map(self._in_force, cards))

    def delete(self, ids: Iterable[str]) -> None:
        self._writer.delete(ids)

    def commit(self) -> list[Failed]:
        return self._writer.commit()

    def _in_force(self, card: Card) -> Card:
        self._written.add(card.id)
        return self._overrides.apply(card)


@contextmanager
def _notes(shelf: Shelf, parts: int) -> Iterator[str]:
    """A name for the run. Its tasks' notes are removed after it, and a killed run's before."""
    _remove_notes(shelf)
    run = os.urandom(8).hex()
    shelf.save(_RUN, orjson.dumps({"run": run, "parts": parts}))
    try:
        yield run
    finally:
        with suppress(StoreError):  # the next run does it
            _remove_notes(shelf)


def _remove_notes(shelf: Shelf) -> None:
    if saved := shelf.load(_RUN):
        earlier = orjson.loads(saved)
        for part in range(earlier["parts"]):
            shelf.remove(_note_name(earlier["run"], part))
        shelf.remove(_RUN)


def _note_name(run: str, part: int) -> str:
    return f"spark-{run}-{part}"
