"""An open index that many requests share while other processes write to it."""

import logging
import math
import threading
import time
from collections.abc import Callable, Mapping
from typing import Any

from ...indexer.core.errors import GenrefacetError, InputError
from ...indexer.core.query import Selection
from ...indexer.stores.protocol import Matches, Request, Store
from ...indexer.stores.recipe import current_models, stored_analyzer, stored_labeller
from ..options import SearchOptions, build_options
from ..reranking import rerank
from ..results import Results
from ..searching import search

MAX_SIZE = 10_000
REFRESH_SECONDS = 1.0
WAIT_SECONDS = 2.0

_log = logging.getLogger(__name__)


class ServedIndex:
    """The store sees new commits by itself. The dictionary and the models are reloaded here."""

    def __init__(self, store: Store, defaults: SearchOptions) -> None:
        self.store = store
        self._defaults = defaults
        self._analyzer = stored_analyzer(store)
        self._model_names = current_models(store)
        self._labeller = stored_labeller(store)
        self._dictionary = _Reloader(self._reload_dictionary)
        self._models = _Reloader(self._reload_models)

    def options(self, given: Mapping[str, Any]) -> SearchOptions:
        return build_options(given, self._defaults)

    def search(self, query: str, options: SearchOptions) -> Results:
        if options.page_size > MAX_SIZE:
            raise InputError(
                f"size is over the limit of {MAX_SIZE:,}. Ask for the rest a page at a time."
            )
        self._dictionary.refresh()
        return search(self.store, self._analyzer, query, options)

    def rerank(
        self, query: str, hits: Any, options: SearchOptions, fields: Mapping[str, str] | None
    ) -> Results:
        self._dictionary.refresh()
        self._models.refresh()
        return rerank(
            query, hits, options, analyzer=self._analyzer, labeller=self._labeller, fields=fields
        )

    def census(self, *, by_facet: bool = False) -> Matches:
        """How many pages there are."""
        return self.store.search([Request(Selection(), size=0, count=by_facet)])[0]

    def _reload_dictionary(self) -> None:
        latest = stored_analyzer(self.store)
        if latest.dictionary != self._analyzer.dictionary:  # else keep the warm one
            self._analyzer = latest

    def _reload_models(self) -> None:
        latest = current_models(self.store)
        if latest != self._model_names:
            self._labeller, self._model_names = stored_labeller(self.store), latest


class _Reloader:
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
