"""An open index that many requests share while other processes write to it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...indexer.core.errors import InputError
from ...indexer.core.selection import Filters, Selection
from ...indexer.stores.protocol import Matches, SearchRequest, Store
from ...indexer.stores.shelved import current_models, stored_labeller
from ...indexer.text.queries import within
from ..admin.query_log import QueryLog
from ..pipeline import rerank, search
from ..present.results import Results
from ..query.options import SearchOptions, accepted_languages, build_options
from ..query.suggestions import MOST_SUGGESTIONS, SUGGESTIONS, Suggestion, suggest
from ..reloader import LiveDictionary, LiveTuning, Reloader
from .caretaker import Caretaker

MAX_SIZE = 10_000


class ServedIndex:
    """The store sees new commits by itself. The dictionary and the models are reloaded here."""

    def __init__(
        self, store: Store, defaults: SearchOptions, query_log: QueryLog | None = None
    ) -> None:
        self._store = store
        self._defaults = defaults
        self.query_log = query_log
        self.caretaker = Caretaker(store)
        self._dictionary = LiveDictionary(store)
        self.tuning = LiveTuning(store)
        self._model_names = current_models(store)
        self._labeller = stored_labeller(store)
        self._models = Reloader(self._reload_models)

    def options(self, given: Mapping[str, Any], accept_language: str = "") -> SearchOptions:
        visitors = ",".join(accepted_languages(accept_language)) or self._defaults.prefer_lang
        return build_options(given, replace(self._defaults, prefer_lang=visitors))

    def search(self, query: str, options: SearchOptions) -> Results:
        if options.page_size > MAX_SIZE:
            raise InputError(
                f"size is over the limit of {MAX_SIZE:,}. Ask for the rest a page at a time."
            )
        options, analyzer = options.under(self.tuning.current()), self._dictionary.analyzer()
        return search(self._store, analyzer, query, options, self._dictionary.encoder)

    def suggest(self, query: str, options: SearchOptions) -> list[Suggestion]:
        size = min(options.size or SUGGESTIONS, MOST_SUGGESTIONS)
        analyzer, tuning = self._dictionary.analyzer(), options.under(self.tuning.current()).tuning
        return suggest(self._store, analyzer, query, options.filters, size, tuning)

    def rerank(
        self, query: str, hits: Any, options: SearchOptions, fields: Mapping[str, str] | None
    ) -> Results:
        analyzer = self._dictionary.analyzer()
        self._models.refresh()
        return rerank(
            query, hits, options, analyzer=analyzer, labeller=self._labeller, fields=fields
        )

    def census(self, *, by_facet: bool = False) -> Matches:
        """How many pages there are."""
        return self._store.search([SearchRequest(Selection(), size=0, count=by_facet)])[0]

    def sound_pages(self) -> int:
        """The same, but it raises if the index is known to be damaged."""
        pages = self.census().total
        self.caretaker.raise_if_damaged()
        return pages

    def count(
        self, selection: Selection, each: Sequence[Filters], *, by_facet: bool = False
    ) -> Sequence[Matches]:
        """How many of a selection's pages pass each of these filters."""
        requests = [SearchRequest(within(selection, one), size=0, count=by_facet) for one in each]
        return self._store.search(requests) if requests else ()

    def _reload_models(self) -> None:
        latest = current_models(self._store)
        if latest != self._model_names:
            self._labeller, self._model_names = stored_labeller(self._store), latest
