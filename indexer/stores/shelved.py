"""The user dictionary and the models that an index keeps, and what they make of a page."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

import orjson

from ..core.content_selectors import ContentSelectors
from .protocol import Shelf, Store

if TYPE_CHECKING:
    from ..classify.labeller import Labeller
    from ..classify.model_file import Model
    from ..text.analyzer import Analyzer

_DICTIONARY = "dictionary.txt"
_SELECTORS = "selectors.json"
_NO_READABLE_TEXT = "no-readable-text"
_CURRENT_MODELS = "models.json"  # facet to the name of its model on the shelf
QUERY_LOG_PREFIX = "searches-"  # of the files that hold visitors' searches


class Shelved(Protocol):
    """A Store, or an index that `enrich` labelled."""

    @property
    def name(self) -> str: ...

    @property
    def shelf(self) -> Shelf: ...


def lasting_names(shelf: Shelf) -> list[str]:
    """Without visitors' searches, which must expire, and whose loss harms no index."""
    return [name for name in shelf.names() if not name.startswith(QUERY_LOG_PREFIX)]


def recipe_of(
    analyzer: "Analyzer", labeller: "Labeller", selectors: ContentSelectors | None = None
) -> str:
    """Capture.recipe: the same content and recipe always give the same document."""
    from ..page.parser import PAGE_VERSION

    parser = f"{PAGE_VERSION}-{selectors.fingerprint}" if selectors else PAGE_VERSION
    return f"{parser}:{analyzer.fingerprint}:{labeller.fingerprint}"


def with_labeller(recipe: str, labeller: "Labeller") -> str:
    """The recipe of a page that other models have labelled again, without a new parse."""
    return f"{recipe.rpartition(':')[0]}:{labeller.fingerprint}"


def stored_analyzer(store: Shelved) -> "Analyzer":
    from ..text.analyzer import Analyzer

    return Analyzer((store.shelf.load(_DICTIONARY) or b"").decode())


def analyzer_in(shelf_files: Mapping[str, bytes]) -> "Analyzer":
    from ..text.analyzer import Analyzer

    return Analyzer(shelf_files.get(_DICTIONARY, b"").decode())


def query_analyzer(store: Store) -> "Analyzer":
    """The one that made the words of the index, which is an older one until it is migrated."""
    from ..text.analyzer import Analyzer

    return Analyzer(stored_analyzer(store).dictionary, store.format.analysis)


def save_dictionary(store: Shelved, dictionary: str) -> None:
    store.shelf.save(_DICTIONARY, dictionary.encode())


def stored_selectors(store: Shelved) -> ContentSelectors:
    saved = orjson.loads(store.shelf.load(_SELECTORS) or b"{}")
    return ContentSelectors(tuple(saved.get("take", ())), tuple(saved.get("ignore", ())))


def updated_selectors(
    store: Shelved, take: Sequence[str] | None, ignore: Sequence[str] | None
) -> ContentSelectors:
    """Keep those that are given, each kind in place of the earlier ones. Hold the writer."""
    before = stored_selectors(store)
    after = ContentSelectors(
        before.take if take is None else tuple(take),
        before.ignore if ignore is None else tuple(ignore),
    )
    if after != before:
        store.shelf.save(_SELECTORS, orjson.dumps(after))
    return after


def keeps_readable_text(shelf: Shelf) -> bool:
    return shelf.load(_NO_READABLE_TEXT) is None


def set_readable_text(shelf: Shelf, kept: bool) -> None:
    if kept:
        shelf.remove(_NO_READABLE_TEXT)
    else:
        shelf.save(_NO_READABLE_TEXT, b"1")


def current_models(store: Shelved) -> dict[str, str]:
    """The facets that have a model of the index's own, each with a name that changes with it."""
    return orjson.loads(store.shelf.load(_CURRENT_MODELS) or b"{}")


def stored_labeller(store: Shelved) -> "Labeller":
    """The shipped models, under those that the index keeps."""
    from ..classify.labeller import Labeller
    from ..classify.model_file import load_model

    return Labeller(
        [
            load_model(store.shelf.load(name) or b"", f"The {facet} model of {store.name}")
            for facet, name in current_models(store).items()
        ]
    )


def save_models(store: Shelved, models: Sequence["Model"], dropping: Sequence[str] = ()) -> None:
    """Make these the index's models for their facets, all or none. Hold the writer meanwhile."""
    before = current_models(store)
    after = {facet: name for facet, name in before.items() if facet not in dropping}
    for model in models:
        after[model.facet] = f"model-{model.fingerprint}"
        if after[model.facet] != before.get(model.facet):
            store.shelf.save(after[model.facet], model.content)
    if after != before:
        store.shelf.save(_CURRENT_MODELS, orjson.dumps(after))
    for name in set(before.values()) - set(after.values()):
        store.shelf.remove(name)
