"""Labelling every document of someone else's index, and taking the labels out again.

Resuming needs no checkpoint: a document with a current enrichment is not parsed or written.
"""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

from ..classify.labeller import Labeller
from ..classify.model_file import Model
from ..core.errors import IndexBusyError, InputError, did_you_mean
from ..core.fields import DOCUMENT_ID, Fields, strings_at, usual_fields
from ..core.location import Location
from ..core.records import Failed, Skipped
from ..core.schemes import GENRE
from ..core.tally import Tally
from ..elastic.connection import Connection
from ..elastic.refusals import ServerError
from ..relabel.labelled_writer import labelled_writer
from ..relabel.ledger import read_ledger
from ..relabel.overrides import Overrides
from ..stores import shelved
from ..stores.foreign.change_feed import ChangeFeed
from ..stores.foreign.documents import ForeignDocument, scroll
from ..stores.foreign.enriched_index import EnrichedIndex
from ..stores.foreign.enrichment import Enrichment
from ..stores.foreign.enrichment_writer import EnrichmentWriter, Result, Revise, result_of
from ..stores.foreign.filter_dsl import ENRICHED, Clause
from ..stores.foreign.targets import Targets
from .document_builder import DocumentBuilder
from .enricher import Enricher, Labelling
from .workers import WORTH_WORKERS

_EVERY_DOCUMENT = {"match_all": {}}
_COMMIT_SECONDS = 10.0
_DOCUMENTS_SAMPLED = 1000
_FIELDS_NAMED = 15


@dataclass(frozen=True, slots=True)
class EnrichOptions:
    fields: Fields | None = None  # by default, those of the last run
    models: Sequence[Model] = ()
    only_missing: bool = False
    remove: bool = False  # take the labels out again
    dry_run: bool = False
    workers: int | None = None
    wait: float = 0


def enrich_index(
    location: Location,
    options: EnrichOptions,
    tally: Tally,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Counter[str]:
    """Label the index where it is, and count the genres of the documents that were read."""
    with _opened(location) as index:
        run = _Run(index, options, tally, progress)
        if options.remove:
            run.remove()
        else:
            run.label()
    return run.genres


def watch_index(
    location: Location, options: EnrichOptions, tally: Tally, seconds: float
) -> Iterator[int]:
    """Label the index, and then what is written to it, for ever. Each round yields its count.

    The writer is held only during a round, so that admins can correct labels in between.
    """
    with _opened(location) as index:
        run, feed = _Run(index, options, tally, lambda *_: None), ChangeFeed(index.connection)
        news = feed.look(run.targets)
        run.label()
        feed.note_done(news)
        yield tally.indexed
        told = ""
        while True:
            time.sleep(seconds)
            before = tally.indexed
            try:
                run.targets = Targets(index.connection)  # an alias may have gained an index
                if news := feed.look(run.targets):
                    workers = options.workers if feed.most_written(news) >= WORTH_WORKERS else 1
                    # The models are the index's by now, and a retraining may have replaced them.
                    run.options = replace(options, models=(), workers=workers)
                    run.label(feed.written(news))
                    feed.note_done(news)
                told = ""
            except (ServerError, IndexBusyError) as error:
                if str(error) != told:
                    logging.getLogger("genrefacet").warning(
                        "Still watching: %s", told := str(error)
                    )
            yield tally.indexed - before


def _opened(location: Location) -> closing[EnrichedIndex]:
    if not location.is_server:
        raise InputError("enrich labels an index on a server. Give --index http://host:port/name.")
    return closing(EnrichedIndex(Connection(location)))


@dataclass(slots=True)
class _Run:
    """Making one refuses an index that an update would damage. Nothing is written until asked."""

    index: EnrichedIndex
    options: EnrichOptions
    tally: Tally
    progress: Callable[[int, int], None]
    genres: Counter[str] = field(default_factory=Counter)
    _total: int = 0
    targets: Targets = field(init=False)

    def __post_init__(self) -> None:
        self.targets = Targets(self.index.connection)
        if inferred := sorted({path for one in self.targets for path in one.inferred_fields}):
            logging.getLogger("genrefacet").warning(
                "Warning: %s runs inference on %s, which may be paid for, and runs it again for "
                "each document that is written whole: with --remove, under a default pipeline, or "
                "for a number such as 1.10. Stop this run now if you do not want that.",
                self.index.name,
                ", ".join(inferred),
            )

    def label(self, hits: Iterable[ForeignDocument] | None = None) -> None:
        """These documents, or else those that the options name."""
        index, options = self.index, self.options
        if hits is None:
            missing = {"bool": {"must_not": [ENRICHED]}}
            hits = self._hits(missing if options.only_missing else _EVERY_DOCUMENT)
        self.targets.check_key_is_free()
        index.check_name()
        fields = _checked_fields(index, self.targets, options.fields)
        stored = shelved.stored_labeller(index)
        labeller = Labeller([*map(stored.model, shelved.current_models(index)), *options.models])
        builder = DocumentBuilder(shelved.stored_analyzer(index), labeller)
        labelling = Labelling(builder, str(fields), index.connection.index)
        if options.dry_run:
            overrides = read_ledger(index).overrides
            self._foresee(self._revisions(hits, fields, labelling, lambda: overrides))
            return
        with labelled_writer(index, wait=options.wait) as writer:
            shelved.save_models(index, options.models)
            index.save_fields(fields)
            for target in self.targets:
                self.targets.map_facets(target.name, labeller.facets)
            revisions = self._revisions(hits, fields, labelling, lambda: writer.overrides)
            self._write(revisions, writer.commit)

    def remove(self) -> None:
        """The corrections stay beside the index, for a later run to bring back."""
        revisions = ((hit, _no_enrichment) for hit in self._hits(_EVERY_DOCUMENT))
        if self.options.dry_run:
            self._foresee(revisions)
            return
        with labelled_writer(self.index, wait=self.options.wait) as writer:
            self._write(revisions, writer.commit)

    def _write(
        self, revisions: Iterable[tuple[ForeignDocument, Revise]], commit: Callable[[], object]
    ) -> None:
        with closing(EnrichmentWriter(self.index.connection, self.targets, self._count)) as writer:
            due = time.monotonic() + _COMMIT_SECONDS
            for hit, revise in revisions:
                writer.write(hit, revise)
                if time.monotonic() >= due:
                    writer.flush()
                    commit()
                    due = time.monotonic() + _COMMIT_SECONDS
            writer.flush()
            commit()

    def _foresee(self, revisions: Iterable[tuple[ForeignDocument, Revise]]) -> None:
        for hit, revise in revisions:
            self._count(result_of(hit, revise(hit), self.targets[hit.index]))

    def _count(self, result: Result) -> None:
        if isinstance(result, Skipped | Failed):
            self.tally.leave_out(result)
        elif result:
            self.tally.indexed += 1
        else:
            self.tally.unchanged += 1

    def _hits(self, query: Clause) -> Iterator[ForeignDocument]:
        def note_total(total: int) -> None:
            self._total = total

        for done, hit in enumerate(scroll(self.index.connection, query, on_total=note_total)):
            self.progress(done, self._total)
            yield hit

    def _revisions(
        self,
        hits: Iterable[ForeignDocument],
        fields: Fields,
        labelling: Labelling,
        overrides: Callable[[], Overrides],
    ) -> Iterator[tuple[ForeignDocument, Revise]]:
        enricher = Enricher(fields, labelling, self.targets, overrides)
        for hit, labelled in enricher.for_all(hits, self.options.workers):
            if isinstance(labelled, Enrichment):
                self.genres[overrides().apply(labelled.card).labels[GENRE].value] += 1
            yield hit, partial(enricher.revise, labelled)


def _checked_fields(index: EnrichedIndex, targets: Targets, given: Fields | None) -> Fields:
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
    hits = list(islice(scroll(index.connection, _EVERY_DOCUMENT, only=path), _DOCUMENTS_SAMPLED))
    return not hits or any(any(strings_at(hit.source, path)) for hit in hits)


def _no_enrichment(_: ForeignDocument) -> None:
    return None
