"""An open index that many requests share while other processes write to it."""

import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from ...indexer.classify.labeller import Labeller
from ...indexer.core.errors import InputError, StoreError
from ...indexer.core.query import Selection
from ...indexer.stores.protocol import Matches, Request, Store
from ...indexer.stores.recipe import current_models, stored_analyzer, stored_labeller
from ..options import SearchOptions, build_options
from ..reranking import rerank
from ..results import Results
from ..searching import search

MAX_SIZE = 10_000
REFRESH_SECONDS = 1.0


class ServedIndex:
    """The store sees new commits by itself. The dictionary and the models are reloaded here."""

    def __init__(self, store: Store, defaults: SearchOptions) -> None:
        self.store = store
        self._defaults = defaults
        self._analyzer = stored_analyzer(store)
        self._models: dict[str, str] = {}
        self._labeller = Labeller()
        self._dictionary_check = _Periodic(self._reload_dictionary)
        self._models_check = _Periodic(self._reload_models)

    def options(self, given: Mapping[str, Any]) -> SearchOptions:
        return build_options(given, self._defaults)

    def search(self, query: str, options: SearchOptions) -> Results:
        if options.page_size > MAX_SIZE:
            raise InputError(
                f"size is over the limit of {MAX_SIZE:,}. Ask for the rest a page at a time."
            )
        self._dictionary_check.run_if_due()
        return search(self.store, self._analyzer, query, options)

    def rerank(
        self, query: str, hits: Any, options: SearchOptions, fields: Mapping[str, str] | None
    ) -> Results:
        with suppress(StoreError):  # the hits come with the request, so an outage need not matter
            self._dictionary_check.run_if_due()
            self._models_check.run_if_due()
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
        if latest != self._models:
            self._labeller, self._models = stored_labeller(self.store), latest


class _Periodic:
    """Work that one request does for all, at most once in REFRESH_SECONDS."""

    def __init__(self, work: Callable[[], None]) -> None:
        self._work = work
        self._lock = threading.Lock()
        self._due = 0.0

    def run_if_due(self) -> None:
        with self._lock:
            if time.monotonic() < self._due:
                return
            try:
                self._work()
            finally:  # also after a failure, so that those who queued do not each try in turn
                self._due = time.monotonic() + REFRESH_SECONDS
