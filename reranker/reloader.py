"""Keeping up with what other processes save beside an index that stays open."""

import logging
import math
import threading
import time
from collections.abc import Callable

from ..indexer.core.errors import GenrefacetError
from ..indexer.core.tuning import Tuning
from ..indexer.semantic.index_encoder import IndexEncoder, stored_encoder
from ..indexer.stores.protocol import Store
from ..indexer.stores.shelved import query_analyzer
from ..indexer.stores.stored_tuning import stored_tuning
from ..indexer.text.analyzer import Analyzer

REFRESH_SECONDS = 1.0
WAIT_SECONDS = 2.0

_log = logging.getLogger(__name__)


class Reloader:
    """Runs a reload when a request needs it, at most once in REFRESH_SECONDS.

    Requests wait for it only briefly, and then go on with what was loaded before: `rerank` needs
    no store, and must not stall while one is away.
    """

    def __init__(self, reload: Callable[[], None]) -> None:
        self._reload = reload
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._started = -math.inf

    def refresh(self) -> None:
        with self._lock:
            due = time.monotonic() - self._started >= REFRESH_SECONDS
            if self._thread is None or (due and not self._thread.is_alive()):
                self._started = time.monotonic()
                self._thread = threading.Thread(target=self._run, daemon=True)
                self._thread.start()
            thread, deadline = self._thread, self._started + WAIT_SECONDS
        thread.join(max(0.0, deadline - time.monotonic()))

    def _run(self) -> None:
        try:
            self._reload()
        except (GenrefacetError, OSError) as error:
            _log.warning("%s", error)


class LiveDictionary:
    """Queries must be segmented as the pages were, also after a migration or a new dictionary.

    The encoder is kept up likewise, so an index that gains vectors is searched by them.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self.encoder: IndexEncoder | None = stored_encoder(store)  # as of the last `analyzer()`
        self._analyzer = query_analyzer(store)
        self._reloader = Reloader(self._reload)

    def analyzer(self) -> Analyzer:
        self._reloader.refresh()
        return self._analyzer

    def _reload(self) -> None:
        self.encoder = stored_encoder(self._store)
        latest = query_analyzer(self._store)
        if latest.fingerprint != self._analyzer.fingerprint:  # else keep the warm one
            self._analyzer = latest


class LiveTuning:
    """What any process tunes shows in searches within REFRESH_SECONDS."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()  # so that an older reading cannot replace a newer
        self._reloader = Reloader(self.reload)
        self.reload()

    def current(self) -> Tuning:
        self._reloader.refresh()
        return self._tuning

    def reload(self) -> None:
        with self._lock:
            self._tuning = stored_tuning(self._store.shelf)
