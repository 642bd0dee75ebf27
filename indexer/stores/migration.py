"""Rewriting the pages of an older index in the current format, from what the index stores."""

import logging
import time
from collections import Counter
from dataclasses import replace

from ..core.document import Document
from ..core.errors import StoreError
from ..core.iterators import Counted, Progress, batches
from ..core.page import FIELDS, MAIN, MENUS, SIDE, TITLE, Page
from ..core.selection import Selection
from ..text.analyzer import Analyzer
from .pending_sites import note_pending_sites
from .protocol import Store, Writer, page_count
from .shelved import stored_analyzer
from .versions import IndexFormat, current_format

_BATCH = 100
_COMMIT_SECONDS = 10.0


def upgraded(document: Document, old: IndexFormat, analyzer: Analyzer) -> Document:
    """The document as the current format holds it. Each change of format adds its step here.

    A new field that index_fields.py works out from the document needs none. The card must stay
    as it is, since a resumed migration tells by it which pages are done.
    """
    page = document.page
    if old.analysis != current_format().analysis:
        page = _analysed_again(page, analyzer)
    return replace(document, page=page)


def migrate_before_writing(store: Store, wait: float) -> None:
    """Pages of two formats never share an index."""

    def announce(done: int) -> None:
        if done == 1:  # only now is the writer ours
            logging.getLogger("genrefacet").warning(
                "The index %s has an older format, so it is migrated first. Searches go on "
                "meanwhile, and if this is stopped, `genrefacet migrate` finishes it.",
                store.name,
            )

    store.migrate(wait=wait, progress=announce)


def copy_pages(old: Store, new: Store, writer: Writer, progress: Progress | None) -> int:
    """Make `new` hold the pages of `old`, upgraded. Returns how many were not there yet.

    Comparing cards takes the place of a checkpoint, which would be wrong if an earlier release
    wrote to the old pages between two attempts.
    """
    note_pending_sites(old.shelf)
    for cards in batches(new.scan_cards(Selection())):
        kept = old.cards([card.id for card in cards])
        writer.delete(card.id for card in cards if card.id not in kept)
    old_format, analyzer = old.format, stored_analyzer(old)
    written, committed_at = 0, time.monotonic()
    for cards in batches(Counted(old.scan_cards(Selection()), progress), _BATCH):
        done = new.cards([card.id for card in cards])
        documents = old.documents([card.id for card in cards if done.get(card.id) != card])
        writer.put(upgraded(document, old_format, analyzer) for document in documents.values())
        written += len(documents)
        if time.monotonic() - committed_at >= _COMMIT_SECONDS:
            _commit(old, writer)
            committed_at = time.monotonic()
    _commit(old, writer)
    if (copied := page_count(new)) != (held := page_count(old)):
        raise unfinished(old, f"{copied:,} of its {held:,} pages arrived")
    return written


def unfinished(store: Store, cause: str) -> StoreError:
    return StoreError(
        f"Cannot finish migrating the index {store.name}: {cause}. It is unchanged and can be "
        "searched. Mend that, then run `genrefacet migrate`."
    )


def _commit(old: Store, writer: Writer) -> None:
    if refused := writer.commit():
        raise unfinished(old, f"for {refused[0].url}, {refused[0].reason}")


def _analysed_again(page: Page, analyzer: Analyzer) -> Page:
    """The searched zones. Those that only the classifiers read are not stored as text."""
    texts = {TITLE: page.title, MAIN: page.main_text, SIDE: page.side_text, MENUS: _menu_text(page)}
    texts |= {FIELDS: page.field_text} if page.field_text else {}
    words = {zone: analyzer.joined(text) for zone, text in texts.items()}
    return replace(page, words={**page.words, **words})


def _menu_text(page: Page) -> str:
    """The lines that are in neither the main text nor the side text."""
    own = Counter([*page.main_text.split("\n"), *page.side_text.split("\n")])
    menus = []
    for line in page.text.split("\n"):
        own[line] -= 1
        if own[line] < 0:
            menus.append(line)
    return "\n".join(menus)
