"""Whether the log holds changes that are not yet in force. Light, as every search asks."""

from contextlib import suppress

from ..core.errors import StoreError
from ..stores.labelled_index import LabelledIndex

APPLIED = "applied-change"  # its name on the shelf


def applied_number(index: LabelledIndex) -> int:
    """Every change up to this one is in force on every page."""
    return int(index.shelf.load(APPLIED) or 0)


def has_changes_after(index: LabelledIndex, number: int) -> bool:
    return next(iter(index.log.after(number)), None) is not None


def is_behind(index: LabelledIndex) -> bool:
    """False too if this user may not read the log."""
    with suppress(StoreError, OSError):
        return has_changes_after(index, applied_number(index))
    return False
