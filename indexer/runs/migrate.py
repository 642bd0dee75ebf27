"""Bringing an index of an older format up to date, without its crawl."""

from dataclasses import dataclass

from ..core.iterators import Progress
from ..relabel.labelled_writer import catch_up
from ..site.site_writer import finish_sites
from ..stores.protocol import Store, page_count


@dataclass(frozen=True, slots=True)
class Migration:
    migrated: bool  # False if the index was up to date
    format: int  # the version that it has now
    pages: int
    written: int  # by this run; a run that was stopped wrote the others


def migrate_index(store: Store, *, wait: float = 0, progress: Progress | None = None) -> Migration:
    """Run it again after a kill, and it goes on. IndexBusyError after `wait` seconds."""
    was_current = store.format.is_current
    written = store.migrate(wait=wait, progress=progress)
    catch_up(store)  # a correction that was made meanwhile was left to the writer's holder
    finish_sites(store, wait=wait)
    return Migration(not was_current, store.format.version, page_count(store), written)
