"""Labelling indexed pages again with other models, without the crawl."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..core.document import Card
from ..core.iterators import batches
from ..core.labels import Prediction
from ..core.selection import Selection
from ..stores.labelled_index import LabelledIndex
from ..stores.shelved import with_labeller
from .overrides import Overrides

if TYPE_CHECKING:
    from ..classify.labeller import Labeller

_PAGES_AT_ONCE = 128
# Ends the recipe of a page whose HTML a model missed, so that the next index run does it again.
_WITHOUT_HTML = "~"


@dataclass(slots=True)
class Reprediction:
    """Yields a new card for each page that `labeller` has not labelled yet, and counts."""

    index: LabelledIndex
    labeller: "Labeller"
    overrides: Overrides
    predicted: int = 0
    changed: int = 0  # pages on which a label in force is now another

    def __iter__(self) -> Iterator[Card]:
        from ..classify.training.trainer import reads_html

        wants_html = any(reads_html(self.labeller.model(facet)) for facet in self.labeller.facets)
        stale = (
            document
            for document in self.index.scan(Selection())
            if self._recipe(document.card) != document.card.capture.recipe.rstrip(_WITHOUT_HTML)
        )
        for documents in batches(stale, _PAGES_AT_ONCE):
            said = self.labeller.predict([document.page for document in documents])
            for document, predictions in zip(documents, said, strict=True):
                old, page = document.card, document.page
                missed = _WITHOUT_HTML if wants_html and page.has_html and not page.html else ""
                capture = replace(old.capture, recipe=self._recipe(old) + missed)
                new = replace(_predicted_again(old, predictions), capture=capture)
                self.predicted += 1
                self.changed += self._values(old) != self._values(new)
                yield new

    def _recipe(self, card: Card) -> str:
        return with_labeller(card.capture.recipe, self.labeller)

    def _values(self, card: Card) -> dict[str, str]:
        return {facet: label.value for facet, label in self.overrides.apply(card).labels.items()}


def _predicted_again(card: Card, said: Mapping[str, Prediction]) -> Card:
    """What its site made of a prediction stands for as long as that prediction does."""
    unrevised = {facet: one for facet, one in card.unrevised.items() if said.get(facet) == one}
    revised = {facet: card.predictions[facet] for facet in unrevised}
    return replace(card, predictions={**said, **revised}, unrevised=unrevised)
