"""The ways in which an index can be damaged, each worded with its file and its remedy."""

from ..core.errors import DamagedIndexError

_RESTORE = "Restore a backup with `genrefacet restore FILE`"
_REPAIR = "`genrefacet check --repair`"


class DamagedPagesError(DamagedIndexError):
    def __init__(self, part: object, fault: str, to_remove: object) -> None:
        super().__init__(
            part,
            fault,
            f"{_RESTORE}, or remove {to_remove} and run `genrefacet index` on the crawl again, "
            "which keeps the corrections, rules, block list and models.",
        )


class DamagedShelfError(DamagedIndexError):
    def __init__(self, part: object, fault: str, name: str) -> None:
        super().__init__(part, fault, f"{_RESTORE}, or run {_REPAIR} to go on without that file.")
        self.name = name


class DamagedEntryError(DamagedIndexError):
    def __init__(self, part: object, number: int, fault: str = "cannot be read") -> None:
        remedy = f"{_RESTORE}, or run {_REPAIR} to go on without that change."
        super().__init__(part, f"holds change {number}, which {fault}", remedy)
        self.number = number


class ShortLogError(DamagedIndexError):
    """The log was removed, or an older copy was put in its place."""

    def __init__(self, part: object, last: int, applied: int) -> None:
        held = f"ends at change {last}" if last else "is missing or empty"
        super().__init__(
            part,
            f"{held}, but the pages have the labels of change {applied}",
            f"Put back the latest log, restore a backup with `genrefacet restore FILE`, or run "
            f"{_REPAIR} to give up the changes that are missing.",
        )


class StaleLabelsError(DamagedIndexError):
    """The log was lost together with the note of how much of it is in force."""

    def __init__(self, part: object, pages: int) -> None:
        remedy = f"{_RESTORE}, or run {_REPAIR} to label them as the log says."
        super().__init__(part, f"does not account for the labels of {pages:,} of the pages", remedy)


def undecodable_page(index_name: str, cause: Exception) -> DamagedIndexError:
    remedy = f"{_RESTORE}, or index the crawl anew and import what `relabel export` gives."
    return DamagedIndexError(index_name, f"holds a page that cannot be read ({cause!r})", remedy)


def damaged_database(part: object, cause: object) -> DamagedIndexError:
    remedy = f"{_RESTORE}, or move the file away and run {_REPAIR} to go on without it."
    return DamagedIndexError(part, f"cannot be read ({cause})", remedy)


def unfinished_restore(index_name: str) -> DamagedIndexError:
    return DamagedIndexError(index_name, "is only partly restored", f"{_RESTORE} again.")
