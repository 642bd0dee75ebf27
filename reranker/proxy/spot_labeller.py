"""Labelling hits on the spot, in other processes, so that no request waits for another's."""

import asyncio
import hashlib
import secrets
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import replace

from ...indexer.classify.labeller import Labeller
from ...indexer.core.document import Capture
from ...indexer.core.limits import all_cores
from ...indexer.core.records import RawPage
from ...indexer.runs.document_builder import DocumentBuilder
from ...indexer.runs.enricher import Labelled, Labelling, Task
from ...indexer.runs.workers import WorkerPool
from ...indexer.stores.foreign.enrichment import Enrichment
from .messages import Headers

_CREDENTIALS = (b"authorization", b"cookie", b"es-security-runas-user", b"x-api-key")
_MOST_WORKERS = 4
_BATCH = 16  # so that the workers share a window, and windows take turns
_SECONDS_A_BATCH = 60.0
_REMEMBERED = 20_000


class SpotLabeller:
    """Remembers labels, so that paging is quick.

    They are found by a page's whole content and the caller's credentials together, so not even
    the time that an answer takes tells one caller what another has looked at.
    """

    def __init__(self, labeller: Labeller) -> None:
        self._labeller = labeller
        self._pool: WorkerPool | None = None
        self._secret = secrets.token_bytes(16)
        self._remembered: OrderedDict[bytes, Enrichment | None] = OrderedDict()

    async def label(self, pages: Sequence[RawPage], headers: Headers) -> list[Enrichment | None]:
        """None for a page that has nothing to read."""
        caller = repr([pair for pair in headers if pair[0] in _CREDENTIALS])
        keys = [self._key(caller, page) for page in pages]
        enrichments = {key: self._remembered[key] for key in keys if key in self._remembered}
        new = {key: page for key, page in zip(keys, pages, strict=True) if key not in enrichments}
        enrichments.update(zip(new, await self._enrichments(list(new.values())), strict=True))
        for key, enrichment in enrichments.items():
            self._remembered[key] = enrichment
            self._remembered.move_to_end(key)
        while len(self._remembered) > _REMEMBERED:
            self._remembered.popitem(last=False)
        return [enrichments[key] for key in keys]

    def close(self) -> None:
        if self._pool:
            self._pool.close()

    async def _enrichments(self, pages: Sequence[RawPage]) -> list[Enrichment | None]:
        if not self._pool:
            work = Labelling(DocumentBuilder(labeller=self._labeller), fields="", name="")
            workers = min(all_cores(), _MOST_WORKERS)
            self._pool = WorkerPool(work, workers, lambda _: None, _SECONDS_A_BATCH)
        tasks = [Task(page, Capture()) for page in pages]
        batches = (tasks[at : at + _BATCH] for at in range(0, len(tasks), _BATCH))
        done = await asyncio.gather(*map(asyncio.wrap_future, map(self._pool.submit, batches)))
        return [_enrichment(labelled) for batch in done for labelled in batch]

    def _key(self, caller: str, page: RawPage) -> bytes:
        digest = hashlib.blake2b(key=self._secret, digest_size=16)
        for part in (caller, page.url, page.title, page.text, str(page.html or "")):
            digest.update(b"%d:%b" % (len(part), part.encode(errors="replace")))
        return digest.digest()


def _enrichment(labelled: Labelled | None) -> Enrichment | None:
    if not isinstance(labelled, Enrichment):
        return None
    return replace(labelled, card=replace(labelled.card, predictions={}))  # only labels are used
