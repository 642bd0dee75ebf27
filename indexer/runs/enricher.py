"""Enrichments for their documents: keeping those that are still good, and making the others."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import xxhash

from ..core.document import Capture, Document
from ..core.fields import Fields
from ..core.iterators import batches
from ..core.records import Failed, RawPage, Skipped
from ..relabel.overrides import Overrides
from ..stores.foreign.documents import ForeignDocument
from ..stores.foreign.enrichment import Enrichment, read_enrichment
from ..stores.foreign.targets import Targets
from ..stores.shelved import recipe_of
from .document_builder import DocumentBuilder, crashed
from .workers import ordered_map

Labelled = Enrichment | Skipped | Failed

_BATCH = 32


@dataclass(frozen=True, slots=True)
class Task:
    raw: RawPage
    capture: Capture

    @classmethod
    def of(cls, raw: RawPage, index_uuid: str, recipe: str) -> "Task":
        """An enrichment copied to another index may not be indexed there, so it is stale."""
        parts = (index_uuid, raw.url, raw.title, raw.text, str(raw.html or ""))
        digest = xxhash.xxh3_64_hexdigest("\0".join(parts).encode(errors="replace"))
        return cls(raw, Capture(digest, recipe, origin=raw.origin))


@dataclass(frozen=True, slots=True)
class Labelling:
    """The work of a worker. It sends back enrichments, which are far smaller than pages."""

    builder: DocumentBuilder
    fields: str
    name: str

    def __call__(self, tasks: Sequence[Task]) -> list[Labelled]:
        outcomes = self.builder([task.raw for task in tasks])
        return [
            self._enrichment(outcome, task.capture) if isinstance(outcome, Document) else outcome
            for task, outcome in zip(tasks, outcomes, strict=True)
        ]

    def kept(self, enrichment: Enrichment | None, task: Task) -> Enrichment | None:
        """The enrichment, if it was made from the same content by the same models."""
        if enrichment is None or enrichment.card.capture != task.capture:
            return None
        return replace(enrichment, fields=self.fields, name=self.name)

    def _enrichment(self, document: Document, capture: Capture) -> Enrichment:
        card, page = replace(document.card, capture=capture), document.page
        return Enrichment(card, page.lang, page.published, page.signature, self.fields, self.name)


class Enricher:
    def __init__(
        self,
        fields: Fields,
        labelling: Labelling,
        targets: Targets,
        overrides: Callable[[], Overrides],
    ) -> None:
        self._fields = fields
        self._labelling = labelling
        self._targets = targets
        self._overrides = overrides
        self._recipe = recipe_of(labelling.builder.analyzer, labelling.builder.labeller)

    def for_all(
        self, hits: Iterable[ForeignDocument], workers: int | None
    ) -> Iterator[tuple[ForeignDocument, Labelled]]:
        waiting: deque[list[tuple[ForeignDocument, Enrichment | None]]] = deque()

        def tasks_to_do() -> Iterator[list[Task]]:
            for batch in batches(hits, _BATCH):
                tasks = [self._task(hit) for hit in batch]
                kept = list(map(self._labelling.kept, map(read_enrichment, batch), tasks))
                waiting.append(list(zip(batch, kept, strict=True)))
                yield [
                    task for task, enrichment in zip(tasks, kept, strict=True) if enrichment is None
                ]

        for made in ordered_map(self._labelling, tasks_to_do(), workers=workers, crashed=_crashed):
            new = iter(made)
            yield from ((hit, kept or next(new)) for hit, kept in waiting.popleft())

    def revise(self, labelled: Labelled, hit: ForeignDocument) -> Labelled:
        """What the document should hold, even if it has changed since it was `labelled`."""
        if isinstance(labelled, Enrichment):
            task = self._task(hit)
            labelled = self._labelling.kept(labelled, task) or self._labelling([task])[0]
        if isinstance(labelled, Enrichment):
            return replace(labelled, card=self._overrides().apply(labelled.card))
        return labelled

    def _task(self, hit: ForeignDocument) -> Task:
        uuid = self._targets[hit.index].settings.get("index.uuid", "")
        return Task.of(hit.raw_page(self._fields), uuid, self._recipe)


def _crashed(task: Task) -> Labelled:
    return crashed(task.raw)
