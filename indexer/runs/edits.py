"""Adding and deleting pages for a program that keeps an index open: Python, or `serve`."""

import threading
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from threadpoolctl import threadpool_limits

from ..core.errors import IndexBusyError, InputError
from ..core.records import Failed, Skipped
from ..core.selection import Selection
from ..core.tally import Tally, report_row
from ..site.site_writer import finish_sites
from ..sources.read_options import ReadOptions
from ..sources.records.given_records import read_given
from ..stores.protocol import Store
from .delete import Deletion, pages_and_patterns
from .index import IndexOptions, index_records
from .workers import WORTH_WORKERS

MOST_LISTED = 1000  # skipped records, and as many failed ones


class Editor:
    """Threads take turns. A large site that an edit hardly changes gets its pass in `finish`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._turn = threading.Lock()
        self._edited_at: float | None = None

    def add(
        self, records: Iterable[Any], fields: Mapping[str, str], options: IndexOptions
    ) -> dict[str, Any]:
        """The summary of `index`, with the records that were left out."""
        left_out: list[dict[str, Any]] = []

        def note(record: Skipped | Failed) -> None:
            if (tally.failed if isinstance(record, Failed) else tally.skipped) <= MOST_LISTED:
                left_out.append({k: v for k, v in report_row(record).items() if k != "file"})

        tally = Tally(note)
        pages = read_given(records, ReadOptions(fields=fields))
        first = list(islice(pages, WORTH_WORKERS))
        workers = options.workers or (1 if len(first) < WORTH_WORKERS else None)
        options = replace(options, workers=workers, defer_sites=True)
        # On batches this small, the threads of BLAS only spin, which takes 70% more CPU time.
        with self._turn, threadpool_limits(1, "blas"):
            index_records(self._store, chain(first, pages), options, tally)
            self._edited_at = time.monotonic()
        return tally.to_json() | {"left_out": sorted(left_out, key=lambda row: row["position"])}

    def delete(
        self, pages: Sequence[str], patterns: Sequence[str], *, block: bool, wait: float
    ) -> dict[str, int]:
        """A page that is not indexed is passed over, so that a call can be repeated."""
        if starred := pages_and_patterns(self._store, pages)[1]:
            raise InputError(
                f"'{starred[0][:200]}' is not indexed. If it is a pattern, give it in patterns."
            )
        if not (pages or patterns):  # to a Deletion, that would be every page
            return {"deleted": 0}
        with self._turn:
            deletion = Deletion(pages, Selection(), block, patterns)
            deleted = deletion.carry_out(self._store, wait=wait, defer_sites=True)
            self._edited_at = time.monotonic()
        return {"deleted": deleted}

    def finish(self, *, quiet_seconds: float = 0) -> None:
        """Make the passes that wait, once no edit has come for so long. Any later run would too."""
        with self._turn, suppress(IndexBusyError):
            if self._edited_at is not None and time.monotonic() - self._edited_at >= quiet_seconds:
                finish_sites(self._store)
                self._edited_at = None
