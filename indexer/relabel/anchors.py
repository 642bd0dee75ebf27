"""Pages that nobody corrected, whose labels retraining is to leave as they are.

An admin corrects errors and seldom confirms a right label. From those alone a model learns that
it is always wrong on their site, and overturns its right labels too.
"""

import random
from collections.abc import Sequence
from heapq import nsmallest
from typing import NamedTuple

from ..classify.model_file import Model
from ..classify.training.evaluation import predict_all
from ..core.iterators import batches
from ..core.page import Page
from ..core.selection import Filters, Selection
from ..core.urls import host_of, site_of
from .affected_pages import MOST_HOSTS
from .labelled_index import LabelledIndex
from .overrides import Overrides

_MOST_ANCHORS = 500
_CANDIDATES_AN_ANCHOR = 4


class Lesson(NamedTuple):
    page: Page
    label: str
    said: str  # by the unadapted model


def candidate_anchors(
    index: LabelledIndex, overrides: Overrides, base: Model, corrected: Sequence[Lesson]
) -> list[Lesson]:
    """A sample of the other pages of the corrected sites, those that `base` is surest of first."""
    size = _confirmations_lacking(corrected) * _CANDIDATES_AN_ANCHOR
    if not size:
        return []
    sites = {site_of(host_of(lesson.page.url)) for lesson in corrected}
    narrow = "" not in sites and len(sites) <= MOST_HOSTS
    cards = index.scan_cards(Selection(filters=Filters(sites=tuple(sites) if narrow else ())))
    untouched = (
        card.id
        for card in map(overrides.apply, cards)
        if base.facet not in card.labels or card.labels[base.facet].source == "model"
        if site_of(host_of(card.url)) in sites
    )
    # An id is a hash, so the lowest are a sample, and the same one on every store.
    found = map(index.documents, batches(nsmallest(size, untouched), 100))
    pages = [documents[key].page for documents in found for key in sorted(documents)]
    opinions = zip(pages, predict_all(base.classifier, pages), strict=True)
    surest_first = sorted(opinions, key=lambda pair: -pair[1].confidence)
    return [Lesson(page, said.value, said.value) for page, said in surest_first]


def anchors(corrected: Sequence[Lesson], candidates: Sequence[Lesson]) -> list[Lesson]:
    """None has a label that was overturned in its own folder, where the same error is likely."""
    overturned = {_place(lesson) for lesson in corrected if lesson.label != lesson.said}
    trusted = [lesson for lesson in candidates if _place(lesson) not in overturned]
    surer = trusted[: (len(candidates) + 1) // 2]
    return random.Random(0).sample(surer, min(_confirmations_lacking(corrected), len(surer)))


def _confirmations_lacking(corrected: Sequence[Lesson]) -> int:
    surplus = sum(1 if lesson.label != lesson.said else -1 for lesson in corrected)
    return min(max(surplus, 0), _MOST_ANCHORS)


def _place(lesson: Lesson) -> tuple[str, str]:
    return lesson.page.url.partition("?")[0].rpartition("/")[0], lesson.said
