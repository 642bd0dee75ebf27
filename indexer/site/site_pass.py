"""The pass over a site: giving each indexed page the context that the site's sample shows."""

import logging
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain

from ..classify.labeller import Labeller
from ..core.document import Card, Document
from ..core.iterators import batches
from ..core.labels import Prediction
from ..core.urls import site_name
from ..relabel.labelled_writer import LabelledWriter
from ..stores.protocol import Store
from ..text.analyzer import Analyzer
from .kept_groups import kept_groups
from .survey import FEWEST_PAGES, SiteSurvey, pages_of, unplaced

SAMPLED_PAGES = 2000
GLANCED_PAGES = 100
SAMPLED_CHARACTERS = 20_000_000
_PAGES_AT_ONCE = 64
_MOST_UNCOMMITTED = 20_000


class SitePass:
    """It starts from the pages as they were parsed, and writes only those that come out new."""

    def __init__(
        self, store: Store, writer: LabelledWriter, analyzer: Analyzer, labeller: Labeller
    ) -> None:
        self._store = store
        self._writer = writer
        self._analyzer = analyzer
        self._labeller = labeller
        self._uncommitted = 0

    def go_over(self, site: str, changed: Collection[str] | None = None) -> None:
        """`changed` has the ids of all its pages that were written or deleted, if known."""
        documents = self._documents(site)
        sample, is_full = _sample(documents, SAMPLED_PAGES)
        if not is_full and len(sample) < FEWEST_PAGES:
            self._write(sample, map(unplaced, sample))
        elif is_full and changed and min(changed) > sample[-1].card.id:
            # The sample is as it was, and so is every page that has not changed.
            self._place(site, sample, self._named(changed), with_sample=False)
        else:
            self._place(site, sample, documents, with_sample=True)

    def glance_at(self, site: str, changed: Collection[str]) -> None:
        """Place only the changed pages, by a small sample, until the site is next gone over."""
        sample, _ = _sample(self._documents(site), GLANCED_PAGES)
        if len(sample) >= FEWEST_PAGES:
            self._place(site, sample, self._named(changed), with_sample=False)

    def placed(self, site: str, documents: Iterable[Document]) -> Iterator[Document]:
        """All the pages of a site, as `go_over` would leave them. It writes nothing."""
        others = iter(sorted(documents, key=lambda document: document.card.id))
        sample, _ = _sample(others, SAMPLED_PAGES)
        for _, new in self._placings(site, sample, others, with_sample=True):
            yield from new

    def _documents(self, site: str) -> Iterator[Document]:
        scanned = self._store.scan(pages_of(site))
        return (one for one in scanned if site_name(one.card.url) == site)

    def _named(self, ids: Collection[str]) -> Iterator[Document]:
        for batch in batches(sorted(set(ids)), _PAGES_AT_ONCE):
            yield from self._store.documents(batch).values()

    def _place(
        self, site: str, sample: list[Document], documents: Iterable[Document], *, with_sample: bool
    ) -> None:
        for stored, new in self._placings(site, sample, documents, with_sample=with_sample):
            self._write(stored, new)

    def _placings(
        self, site: str, sample: list[Document], documents: Iterable[Document], *, with_sample: bool
    ) -> Iterator[tuple[list[Document], list[Document]]]:
        """Batches of pages, as they were and as they are to be."""
        pages = [document.page for document in sample]
        survey = SiteSurvey(pages, self._analyzer, kept_groups(self._store.shelf, site))
        placed = list(map(survey.placed, sample))
        revise = self._labeller.for_site(placed)
        sampled = zip(sample, placed, strict=True) if with_sample else ()
        others = ((stored, survey.placed(stored)) for stored in documents)
        for pairs in batches(chain(sampled, others), _PAGES_AT_ONCE):
            new = [document for _, document in pairs]
            if revise:
                new = list(map(self._revised, new, revise(new)))
            yield [stored for stored, _ in pairs], new

    def commit(self) -> None:
        if self._uncommitted and (refused := self._writer.commit()):
            logging.getLogger("genrefacet").warning(
                "%s of the pages stay as they were before the pass over their site, such as %s: %s",
                f"{len(refused):,}",
                refused[0].url,
                refused[0].reason,
            )
        self._uncommitted = 0

    def _revised(self, document: Document, revisions: Mapping[str, Prediction]) -> Document:
        """What an earlier model said stays, since the second stage has not learnt to read it."""
        card = document.card
        if self._labeller.fingerprint not in card.capture.recipe:
            return document
        unrevised = {facet: card.predictions[facet] for facet in revisions}
        predictions = {**card.predictions, **revisions}
        return replace(document, card=replace(card, predictions=predictions, unrevised=unrevised))

    def _write(self, stored: Iterable[Document], new: Iterable[Document]) -> None:
        for before, after in zip(stored, new, strict=True):
            if after.context != before.context:
                self._writer.put([after])
            elif _found(after.card) != _found(before.card):
                self._writer.update([after.card])
            else:
                continue
            self._uncommitted += 1
        if self._uncommitted >= _MOST_UNCOMMITTED:
            self.commit()


def _sample(documents: Iterator[Document], most: int) -> tuple[list[Document], bool]:
    """The first pages, and whether it is full. Scans go by id, which is a hash of the URL."""
    sample, characters = [], 0
    for document in documents:
        sample.append(document)
        characters += len(document.page.text)
        if len(sample) >= most or characters >= SAMPLED_CHARACTERS:
            return sample, True
    return sample, False


def _found(card: Card) -> tuple[object, ...]:
    return card.group, card.predictions, card.unrevised
