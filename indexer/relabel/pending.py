"""Whether the log holds changes that are not yet in force. Light, as every search asks."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..core.errors import DamagedIndexError, StoreError
from ..stores.damage import DamagedShelfError
from ..stores.labelled_index import LabelledIndex

APPLIED = "applied-change"  # its name on the shelf
RESTORING = "restore-unfinished"  # on the shelf while a restore replaces the log and the shelf


def applied_number(index: LabelledIndex) -> int:
    """Every change up to this one is in force on every page."""
    noted = index.shelf.load(APPLIED)
    if noted is not None and not noted.strip().isdigit():
        raise DamagedShelfError(f"{index.name}/shelf/{APPLIED}", "is garbled", APPLIED)
    return int(noted or 0)


def has_changes_after(index: LabelledIndex, number: int) -> bool:
    return next(iter(index.log.after(number)), None) is not None


def is_behind(index: LabelledIndex) -> bool:
    """False too if this user may not read the log."""
    with damage_alone():
        return has_changes_after(index, applied_number(index))
    return False


@contextmanager
def damage_alone() -> Iterator[None]:
    """For readers, who go on if the index is busy or closed to them, but not if it is damaged."""
    try:
        yield
    except DamagedIndexError:
        raise
    except (StoreError, OSError):
        pass
