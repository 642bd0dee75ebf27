"""The lease of a companion."""

from contextlib import AbstractContextManager

from ...elastic.lease import Lease
from .companion import Companion


def hold_lease(companion: Companion, *, wait: float = 0) -> AbstractContextManager[Lease]:
    return companion.lease(wait)
