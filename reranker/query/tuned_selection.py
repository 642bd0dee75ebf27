"""What an index's tuning changes about which pages match: synonyms, pins and hidden groups."""

from dataclasses import replace
from functools import lru_cache

from ...indexer.core.selection import Filters, Selection
from ...indexer.core.tuning import Tuning
from ...indexer.core.urls import page_id
from ...indexer.text.analyzer import Analyzer, units
from ...indexer.text.filters import is_under_label
from .options import SearchOptions
from .synonyms import Synonyms


def tuned_selection(
    selection: Selection, words: str, analyzer: Analyzer, options: SearchOptions
) -> tuple[Selection, tuple[str, ...]]:
    """Also gives the lines of synonyms that were used. `words` are the query's, analysed."""
    tuning = options.tuning
    selection = without_hidden(selection, options.filters, tuning)
    if words and options.sort == "relevance":
        selection = replace(selection, pinned=_pins(tuning, analyzer).get(units(words), ()))
    return _synonyms(tuning, analyzer).widen(selection, words.split())


def without_hidden(selection: Selection, filters: Filters, tuning: Tuning) -> Selection:
    """A hidden group still shows to whoever filters by its label."""
    exclusions = []
    for facet, labels in tuning.hidden.items():
        asked = (*selection.filters.labels.get(facet, ()), *filters.labels.get(facet, ()))
        if hidden := tuple(one for one in labels if not any(is_under_label(a, one) for a in asked)):
            exclusions.append(Filters(labels={facet: hidden}))
    return replace(selection, exclusions=(*selection.exclusions, *exclusions))


@lru_cache(maxsize=8)
def _pins(tuning: Tuning, analyzer: Analyzer) -> dict[str, tuple[str, ...]]:
    pins: dict[str, tuple[str, ...]] = {}
    for pin in tuning.of("pin"):
        key = units(analyzer.joined(pin.subject))
        pins[key] = tuple(dict.fromkeys((*pins.get(key, ()), page_id(pin.detail))))
    return pins


@lru_cache(maxsize=8)
def _synonyms(tuning: Tuning, analyzer: Analyzer) -> Synonyms:
    return Synonyms((setting.subject for setting in tuning.of("synonyms")), analyzer)
