"""The errors that reach a user. Each message is one line: what happened, then what to do."""

from collections.abc import Iterable


class GenrefacetError(Exception):
    """The job cannot be done, for a reason that the user can mend."""


class InputError(GenrefacetError):
    """A path, file, option, label or query is missing, unreadable or wrong."""


class FormatVersionError(GenrefacetError):
    """An index, log or model file has a format version that this release does not know."""


class StoreError(GenrefacetError):
    """The index is missing, unreachable, or refuses the request."""


class IndexBusyError(StoreError):
    """Another process holds the index's one writer."""


class DamagedIndexError(StoreError):
    """A file or another part of an index is missing, cut, garbled or out of step with the rest."""

    def __init__(self, part: object, fault: str, remedy: str) -> None:
        super().__init__(f"The index is damaged: {part} {fault}. {remedy}")
        self.part, self.fault, self.remedy = str(part), fault, remedy

    def __reduce__(self) -> tuple[object, ...]:
        return DamagedIndexError, (self.part, self.fault, self.remedy)


class NeuralModelError(InputError):
    """An encoder cannot be had or run, or the extra that runs it is not installed."""


class UnusablePageError(InputError):
    """A record holds no page, such as an empty file or an image. The message is the reason."""


class DamagedDocumentError(UnusablePageError):
    """A document should hold a page, but cannot be read. It has failed, and is not skipped."""


def did_you_mean(given: str, known: Iterable[str]) -> str:
    """A question naming the nearest known value and ending in a space, or nothing."""
    from difflib import get_close_matches

    known = list(known)
    transposed = [value for value in known if sorted(value) == sorted(given)]
    nearest = transposed or get_close_matches(given, known, n=1)
    return f"Did you mean '{nearest[0]}'? " if nearest else ""
