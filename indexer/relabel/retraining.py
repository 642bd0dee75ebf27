"""Adapting an index's models to its corrections, and measuring whether that helps.

An admin corrects errors and seldom confirms a right label. From those alone a model learns that
it is always wrong on their site, and overturns its right labels too. So it also learns from
anchors: pages that nobody corrected, whose labels are to stay as they are.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from heapq import nsmallest
from typing import Any, NamedTuple

from ..classify.model_file import Model
from ..classify.training.adaptation import adapt
from ..classify.training.evaluation import predict_all
from ..core.errors import InputError
from ..core.iterators import batches
from ..core.page import Page
from ..core.selection import Filters, Selection
from ..core.urls import host_of, site_of
from ..stores.labelled_index import LabelledIndex
from ..stores.shelved import stored_labeller
from .affected_pages import MOST_HOSTS
from .changes import Change
from .labelled_writer import labelled_writer
from .ledger import read_ledger
from .model_updates import base_model, save_adapted
from .overrides import Overrides

FEWEST_CORRECTIONS = 5
MOST_CORRECTIONS = 5_000  # a sample of a bulk change teaches as much as all of it
_FOLDS = 5
_MOST_ANCHORS = 500
_FEWEST_EXAMPLES = 30  # corrected pages and anchors together, where all corrections agree
_CANDIDATES_AN_ANCHOR = 4


class TrainingPage(NamedTuple):
    page: Page
    label: str
    said: str  # by the unadapted model


@dataclass(frozen=True, slots=True)
class Retraining:
    facet: str
    corrections: int  # the corrected pages that were learnt from
    before: float | None = None  # accuracy on them without adapting; None if there are too few
    after: float | None = None  # and of adapted models, each on the pages that it had not seen
    base: Model | None = None
    adapted: Model | None = None  # None if it is no better

    def to_json(self) -> dict[str, Any]:
        return {
            "corrections": self.corrections,
            "accuracy_before": self.before,
            "accuracy_after": self.after,
            "adopted": self.adapted is not None,
        }


def try_retraining(
    index: LabelledIndex,
    facets: Sequence[str] = (),
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Retraining]:
    """For these facets, or all that have a model and corrections. Nothing is saved."""
    overrides = read_ledger(index).overrides
    corrected = {facet for one in overrides.corrections.values() for facet in one.labels}
    facets = facets or [facet for facet in stored_labeller(index).facets if facet in corrected]
    results = []
    for done, facet in enumerate(facets):
        progress(done, len(facets))
        results.append(_retrain(index, overrides, base_model(index, facet)))
    if all(result.before is None for result in results):
        raise InputError(
            f"Retraining needs {FEWEST_CORRECTIONS} or more indexed pages corrected for one facet, "
            f"and there are {max((result.corrections for result in results), default=0)}. "
            "'genrefacet relabel review' shows the pages most worth correcting."
        )
    return results


def adopt(index: LabelledIndex, results: Sequence[Retraining], who: str, wait: float = 0) -> None:
    """Make the models that did better the index's current ones."""
    with labelled_writer(index, wait=wait) as writer:
        for result in results:
            if result.base and result.adapted:
                save_adapted(index, result.base, result.adapted)
                note = (
                    f"{result.facet} from {result.corrections:,} corrections, held-out accuracy "
                    f"{result.before:.0%} → {result.after:.0%}"
                )
                index.log.append(Change("retrain", who, note=note).to_entry())
        writer.commit()


def _examples(
    index: LabelledIndex, overrides: Overrides, facet: str
) -> tuple[list[Page], list[str]]:
    """In an order that is shuffled, but the same on every run and store."""
    labels = {
        page: correction.labels[facet]
        for page, correction in overrides.corrections.items()
        if facet in correction.labels
    }
    ids = sorted(labels)
    random.Random(0).shuffle(ids)
    pages: dict[str, Page] = {}
    for batch in batches(ids, 100):
        found = index.documents(batch)
        pages |= {key: found[key].page for key in batch if key in found}
        if len(pages) >= MOST_CORRECTIONS:
            break
    return list(pages.values()), [labels[page] for page in pages]


def _retrain(index: LabelledIndex, overrides: Overrides, base: Model) -> Retraining:
    pages, labels = _examples(index, overrides, base.facet)
    if len(pages) < FEWEST_CORRECTIONS:
        return Retraining(base.facet, len(pages))
    said = (one.value for one in predict_all(base.classifier, pages))
    corrected = list(map(TrainingPage, pages, labels, said))
    candidates = _candidate_anchors(index, overrides, base, corrected)
    before = sum(example.label == example.said for example in corrected)
    after = _right_when_held_out(base, corrected, candidates)
    adapted = _adapted(base, corrected, candidates) if after >= before else None
    shares = (round(right / len(pages), 4) for right in (before, after))
    return Retraining(base.facet, len(pages), *shares, base=base, adapted=adapted)


def _adapted(base: Model, corrected: list[TrainingPage], candidates: list[TrainingPage]) -> Model:
    examples = corrected + _anchors(corrected, candidates)
    return adapt(base, [one.page for one in examples], [one.label for one in examples])


def _right_when_held_out(
    base: Model, corrected: list[TrainingPage], candidates: list[TrainingPage]
) -> int:
    """Folds do not keep sites apart: the adapted model is for these same sites."""
    ordered = sorted(corrected, key=lambda example: example.label)  # spreads labels over folds
    right = 0
    for fold in range(_FOLDS):
        held_out = ordered[fold::_FOLDS]
        rest = [example for place, example in enumerate(ordered) if place % _FOLDS != fold]
        classifier = _adapted(base, rest, candidates).classifier
        said = predict_all(classifier, [example.page for example in held_out])
        right += sum(
            one.value == example.label for one, example in zip(said, held_out, strict=True)
        )
    return right


def _candidate_anchors(
    index: LabelledIndex, overrides: Overrides, base: Model, corrected: Sequence[TrainingPage]
) -> list[TrainingPage]:
    """A sample of the other pages of the corrected sites, those that `base` is surest of first."""
    size = _confirmations_lacking(corrected) * _CANDIDATES_AN_ANCHOR
    if not size:
        return []
    sites = {site_of(host_of(example.page.url)) for example in corrected}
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
    return [TrainingPage(page, said.value, said.value) for page, said in surest_first]


def _anchors(
    corrected: Sequence[TrainingPage], candidates: Sequence[TrainingPage]
) -> list[TrainingPage]:
    """None has a label that was overturned in its own folder, where the same error is likely."""
    overturned = {_place(example) for example in corrected if example.label != example.said}
    trusted = [example for example in candidates if _place(example) not in overturned]
    surer = trusted[: (len(candidates) + 1) // 2]
    return random.Random(0).sample(surer, min(_confirmations_lacking(corrected), len(surer)))


def _confirmations_lacking(corrected: Sequence[TrainingPage]) -> int:
    surplus = sum(1 if example.label != example.said else -1 for example in corrected)
    if len({example.label for example in corrected}) == 1:
        # Nothing speaks against giving it to the whole site, and cross-validation would not notice.
        surplus = max(surplus, _FEWEST_EXAMPLES - len(corrected))
    return min(max(surplus, 0), _MOST_ANCHORS)


def _place(example: TrainingPage) -> tuple[str, str]:
    return example.page.url.partition("?")[0].rpartition("/")[0], example.said
