"""Copying a whole index to one file, and putting that copy in an index's place."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import IO

from ..core.document import Document
from ..core.errors import IndexBusyError, StoreError
from ..core.iterators import Counted, Progress, batches
from ..core.timestamps import utc_timestamp
from ..relabel.labelled_writer import catch_up
from ..relabel.pending import APPLIED, RESTORING
from ..site.site_writer import finish_sites
from ..stores.backup_file import Backup, BackupSummary, backup_writer
from ..stores.damage import unfinished_restore
from ..stores.migration import upgraded
from ..stores.pending_sites import note_pending_sites
from ..stores.protocol import Store, page_count
from ..stores.shelved import analyzer_in, lasting_names
from ..stores.upkeep import NewPages, Upkeep, upkeep_of
from .check import saved_state_damage

_ATTEMPTS = 5
_BATCH = 100


def back_up(store: Store, file: IO[bytes], progress: Progress | None = None) -> BackupSummary:
    """The index as a kill at one moment would have left it. It takes no lock.

    The log is read after the pages, so it holds every change that they show. A damaged index is
    refused, so that its copy never takes the place of a sound one.
    """
    upkeep = upkeep_of(store)
    for damage in chain(upkeep.damage(), saved_state_damage(store)):
        raise damage
    created, found = utc_timestamp(), store.format
    shelf, documents = _shelf_and_pages(store, upkeep)
    entries = [entry for _, entry in store.log.after(0)]
    if RESTORING in shelf:
        raise unfinished_restore(store.name)
    with backup_writer(file) as backup:
        backup.add_pages(pages := Counted(documents, progress))
        backup.add_log(entries)
        for name, content in shelf.items():
            backup.add_shelf_file(name, content)
        for name, content in upkeep.attachments():
            backup.add_attachment(name, content)
        summary = BackupSummary(created, pages.count, len(entries), len(shelf))
        backup.finish(found, summary)
    return summary


def _shelf_and_pages(store: Store, upkeep: Upkeep) -> tuple[dict[str, bytes], Iterable[Document]]:
    """A snapshot of the pages between two equal readings of the shelf belongs with that shelf."""
    before = _shelf(store)
    for _ in range(_ATTEMPTS):
        documents = upkeep.snapshot()
        first = list(islice(documents, 1))
        if (after := _shelf(store)) == before:
            return before, chain(first, documents)
        before = after
    raise StoreError(f"The settings of {store.name} keep changing. Run the backup again.")


def _shelf(store: Store) -> dict[str, bytes]:
    files = {name: store.shelf.load(name) for name in lasting_names(store.shelf)}
    return {name: content for name, content in files.items() if content is not None}


def restore(
    store: Store, backup: Backup, *, wait: float = 0, progress: Progress | None = None
) -> None:
    """Readers keep the old pages until the new are whole. A damaged index can be restored too."""
    upkeep, shelf = upkeep_of(store), backup.shelf()
    with upkeep.new_pages(wait) as new:
        _fill(store, new, Counted(_current_pages(backup, shelf), progress))
        # No one step replaces all three parts, so a note keeps writers off a mixture of them.
        store.shelf.save(RESTORING, b"yes")
        store.shelf.remove(APPLIED)
        store.log.replace(backup.log())
        for name in sorted(shelf.keys() - {APPLIED}):
            store.shelf.save(name, shelf[name])
        for name in set(lasting_names(store.shelf)) - {RESTORING, *shelf}:
            store.shelf.remove(name)
        for name, content in backup.attachments():
            upkeep.attach(name, content)
        if not backup.format.is_current:
            note_pending_sites(store.shelf)
        new.switch()
        if APPLIED in shelf:
            store.shelf.save(APPLIED, shelf[APPLIED])
        store.shelf.remove(RESTORING)
    catch_up(store)
    with suppress(IndexBusyError):  # the next run does it
        finish_sites(store, wait=wait)


def _current_pages(backup: Backup, shelf: dict[str, bytes]) -> Iterator[Document]:
    if backup.format.is_current:
        return backup.pages()
    analyzer = analyzer_in(shelf)
    return (upgraded(document, backup.format, analyzer) for document in backup.pages())


def _fill(store: Store, new: NewPages, documents: Counted[Document]) -> None:
    for batch in batches(documents, _BATCH):
        new.writer.put(batch)
    if refused := new.writer.commit():
        cause = f"for {refused[0].url}, {refused[0].reason}"
    elif (arrived := page_count(new.store)) != documents.count:
        cause = f"{arrived:,} of {documents.count:,} pages arrived"
    else:
        return
    raise StoreError(f"Cannot restore {store.name}: {cause}. It is unchanged. Mend that first.")
