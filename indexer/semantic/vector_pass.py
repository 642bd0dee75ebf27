"""Giving vectors to the pages that lack them, from the text that the index holds."""

import logging
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from ..core.document import Document, Vectors
from ..core.errors import NeuralModelError
from ..core.iterators import Progress, batches
from ..core.selection import Selection
from ..stores.plan import AWAITS_VECTORS
from ..stores.protocol import Store, Writer, page_count
from ..stores.vector_texts import vector_texts, vectors_key
from .index_encoder import stored_encoder
from .passages import passages, titled

if TYPE_CHECKING:
    from .vectors import Encoder

_ROUND = 5000  # pages found at once
_PAGES_AT_ONCE = 32
_COMMIT_SECONDS = 20.0

_log = logging.getLogger("genrefacet")


def add_vectors(
    store: Store, writer: Writer, threads: int | None = None, progress: Progress | None = None
) -> int:
    """Call it after the last commit. Returns how many pages it wrote; a stopped run resumes."""
    if not (recorded := stored_encoder(store)) or not store.find([AWAITS_VECTORS], 1)[0]:
        return 0
    try:
        encoder = recorded.load()
    except NeuralModelError as error:  # which must not undo a deletion, say
        _log.warning("Some pages have no vectors until `genrefacet index --semantic`. %s", error)
        return 0
    done, refused, committed_at = 0, [], time.monotonic()
    while not refused and (ids := store.find([AWAITS_VECTORS], _ROUND)[0]):
        for some in batches(ids, _PAGES_AT_ONCE):
            documents = list(store.documents(some).values())
            writer.put(with_vectors(documents, encoder, recorded.max_passages, threads))
            done += len(documents)
            if progress:
                progress(done)
            if time.monotonic() - committed_at >= _COMMIT_SECONDS:
                refused += writer.commit()
                committed_at = time.monotonic()
        refused += writer.commit()
    if refused:
        _log.warning(
            "Some pages have no vectors, such as %s: %s", refused[0].url, refused[0].reason
        )
    return done - len(refused)


def warn_of_missing_vectors(store: Store) -> None:
    """A stopped run leaves them, and a search would only seem to find little."""
    if stored_encoder(store) and store.find([AWAITS_VECTORS], 1)[0]:
        _log.warning(
            "Some pages have no vectors yet, so only their words find them. "
            "Unless a run is adding them now, run `genrefacet index --semantic`."
        )


def drop_stray_vectors(store: Store, writer: Writer) -> None:
    """Those whose encoder is no longer on record, as after a repair, fit no other."""
    if not stored_encoder(store) and pages_with_vectors(store):
        writer.put(replace(one, vectors=None) for one in store.scan(Selection(with_vectors=True)))
        writer.commit()


def pages_with_vectors(store: Store) -> int:
    return page_count(store, Selection(with_vectors=True))


def with_vectors(
    documents: Sequence[Document], encoder: "Encoder", max_passages: int, threads: int | None
) -> Iterator[Document]:
    texts = [encoded_texts(*vector_texts(document), max_passages) for document in documents]
    rows = iter(encoder.passages([text for own in texts for text in own], threads))
    for document, own in zip(documents, texts, strict=True):
        numbers = b"".join(islice(rows, len(own)))
        dimensions = len(numbers) // len(own) if own else 0
        yield replace(document, vectors=Vectors(vectors_key(document), dimensions, numbers))


def encoded_texts(title: str, text: str, max_passages: int) -> list[str]:
    """The title alone, if there is one, and then the passages in their order."""
    parts = [titled(title, passage) for passage in islice(passages(text), max_passages)]
    return [title, *parts] if title else parts
