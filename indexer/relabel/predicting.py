"""Labelling indexed pages again with the index's current models, without the crawl."""

from collections.abc import Iterator
from dataclasses import replace

from ..classify.labeller import Labeller
from ..core.document import Card
from ..core.query import Selection
from ..stores.recipe import stored_labeller, with_labeller
from .protocol import LabelledIndex
from .reach import batches

_PAGES_AT_ONCE = 128


def predicted_again(index: LabelledIndex) -> Iterator[Card]:
    """New cards for the pages that other models labelled."""
    return (new for _, new in repredictions(index, stored_labeller(index)))


def repredictions(index: LabelledIndex, labeller: Labeller) -> Iterator[tuple[Card, Card]]:
    """The old card and the new of each page that `labeller` has not labelled yet."""
    stale = (
        document
        for document in index.scan(Selection())
        if _recipe(document.card, labeller) != document.card.capture.recipe
    )
    for documents in batches(stale, _PAGES_AT_ONCE):
        said = labeller.predict([document.page for document in documents])
        for document, predictions in zip(documents, said, strict=True):
            card = document.card
            capture = replace(card.capture, recipe=_recipe(card, labeller))
            yield card, replace(card, predictions=predictions, capture=capture)


def _recipe(card: Card, labeller: Labeller) -> str:
    return with_labeller(card.capture.recipe, labeller)
