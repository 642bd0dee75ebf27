"""Finding what is damaged in an index, and going on without what cannot be read."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..core.errors import DamagedIndexError, GenrefacetError
from ..core.iterators import Counted, Progress, batches
from ..core.selection import Selection
from ..relabel.changes import Change
from ..relabel.ledger import Ledger, read_ledger
from ..relabel.pending import APPLIED, RESTORING, applied_number, has_changes_after
from ..stores.damage import (
    DamagedEntryError,
    DamagedShelfError,
    ShortLogError,
    StaleLabelsError,
    undecodable_page,
    unfinished_restore,
)
from ..stores.protocol import Store
from ..stores.shelved import current_models, lasting_names, save_models
from ..stores.stored_tuning import save_tuning
from ..stores.upkeep import upkeep_of

_REPAIRABLE = (DamagedShelfError, DamagedEntryError, ShortLogError, StaleLabelsError)


@dataclass(frozen=True, slots=True)
class Findings:
    damage: tuple[DamagedIndexError, ...]
    pages: int | None  # None if they cannot be read
    changes: int | None


def check_index(store: Store, progress: Progress | None = None) -> Findings:
    """Read everything that the index holds. It takes no lock, and applies no change."""
    found = upkeep_of(store).damage()
    pages_are_whole = all(one.part == store.log.name for one in found)
    found += (unsaved := list(saved_state_damage(store)))
    ledger = None if unsaved else read_ledger(store)
    pages = None
    if store.shelf.load(RESTORING):
        found.append(unfinished_restore(store.name))
    elif pages_are_whole:
        try:
            pages = _read_pages(store, ledger, progress)
        except DamagedIndexError as damage:
            found.append(damage)
    by_part = {one.part: one for one in reversed(found)}
    return Findings(tuple(reversed(by_part.values())), pages, ledger and ledger.last)


def saved_state_damage(store: Store) -> Iterator[DamagedIndexError]:
    """That of the shelf and the log, whatever they hold."""
    for name in lasting_names(store.shelf):
        try:
            store.shelf.load(name)
        except DamagedIndexError as damage:
            yield damage
    for read in (read_ledger, _look_for_models):
        try:
            read(store)
        except DamagedIndexError as damage:
            yield damage


def repair(store: Store, *, wait: float = 0) -> list[DamagedIndexError]:
    """Give up what is damaged in the shelf and the log, and label the pages by what is left.

    Returns what it mended. Damage that it cannot mend stays for `check_index` to report.
    """
    damage = check_index(store).damage
    if not damage or not all(isinstance(one, _REPAIRABLE) for one in damage):
        return []
    mended: list[DamagedIndexError] = [one for one in damage if isinstance(one, StaleLabelsError)]
    with store.writer(wait=wait) as writer:
        while one := next(saved_state_damage(store), None):
            _give_up(store, one)
            mended.append(one)
        store.shelf.remove(APPLIED)  # so the next command applies whatever this does not
        ledger = read_ledger(store)
        save_tuning(store.shelf, ledger.tuning)
        apply = ledger.overrides.apply
        for cards in batches(store.scan_cards(Selection())):
            writer.update(new for card in cards if (new := apply(card)) is not card)
        writer.commit()
    return mended


def _give_up(store: Store, damage: DamagedIndexError) -> None:
    match damage:
        case DamagedEntryError():  # later changes keep their numbers
            blank = Change("set", note="could not be read, and was given up")
            store.log.overwrite(damage.number, blank.to_entry())
        case ShortLogError():
            store.shelf.remove(APPLIED)
        case DamagedShelfError() if damage.name in store.shelf.names():
            store.shelf.remove(damage.name)
        case DamagedShelfError():
            lost = [facet for facet, name in current_models(store).items() if name == damage.name]
            save_models(store, [], dropping=lost)
        case _:
            raise damage


def _look_for_models(store: Store) -> None:
    for facet, name in current_models(store).items():
        if store.shelf.load(name) is None and current_models(store).get(facet) == name:
            raise DamagedShelfError(f"the {facet} model of {store.name}", "is missing", name)


def _read_pages(store: Store, ledger: Ledger | None, progress: Progress | None) -> int:
    settled = ledger if ledger and applied_number(store) == ledger.last else None
    stale = 0
    try:
        for document in (pages := Counted(store.scan(Selection()), progress)):
            if settled:
                stale += settled.overrides.apply(document.card).labels != document.card.labels
    except (GenrefacetError, OSError, MemoryError):
        raise
    except Exception as error:  # each decoder has errors of its own
        raise undecodable_page(store.name, error) from error
    if settled and stale and not has_changes_after(store, settled.last):
        raise StaleLabelsError(store.log.name, stale)
    return pages.count
