"""Looking after a served index: work that was left for later, and damage."""

import logging
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ...indexer.core.errors import DamagedIndexError, GenrefacetError
from ...indexer.relabel.labelled_writer import catch_up
from ...indexer.relabel.pending import damage_alone
from ...indexer.runs.check import saved_state_damage
from ...indexer.runs.edits import Editor
from ...indexer.stores.protocol import Store

CATCH_UP_SECONDS = 2.0
QUIET_SECONDS = 10.0  # after the last edit, before its sites get their pass
_REST = 20  # times as long as a look at the log and the shelf took, before the next
_SECONDS_TO_STOP = 2.0

_log = logging.getLogger(__name__)


class Caretaker:
    def __init__(self, store: Store) -> None:
        self.editor = Editor(store)
        self._store = store
        self._damage: DamagedIndexError | None = None
        self._next_look = 0.0

    @asynccontextmanager
    async def lifespan(self, _: object) -> AsyncIterator[None]:
        stopped = threading.Event()
        thread = threading.Thread(target=self._keep_up, args=(stopped,), daemon=True)
        thread.start()
        try:
            yield
        finally:
            stopped.set()
            thread.join(_SECONDS_TO_STOP)

    def raise_if_damaged(self) -> None:
        """Searches read little of the log and the shelf, and so would not notice."""
        started = time.monotonic()
        if started >= self._next_look:
            with damage_alone():
                self._damage = next(saved_state_damage(self._store), None)
                self._next_look = started + (time.monotonic() - started) * _REST
        if damage := self._damage:
            raise damage.with_traceback(None)

    def _keep_up(self, stopped: threading.Event) -> None:
        """A change made during a run is left to that run, which may be killed first."""
        told = ""
        while not stopped.wait(CATCH_UP_SECONDS):
            try:
                catch_up(self._store)
                self.editor.finish(quiet_seconds=QUIET_SECONDS)
            except (GenrefacetError, OSError) as error:
                if str(error) != told:
                    _log.warning("%s", told := str(error))
