"""The machine's limits, and ours, which lie above what real crawls and queries hold."""

import os
import sys
from contextlib import suppress
from functools import cache

MEGABYTE = 1024 * 1024
MAX_PAGE_BYTES = 32 * MEGABYTE
DOCUMENT_SECONDS = 60  # to read one PDF or Office file
DOCUMENT_MEMORY_BYTES = 2048 * MEGABYTE
MAX_QUERY_CHARACTERS = 1000
MAX_BODY_BYTES = 16 * MEGABYTE
QUERY_LOG_DAYS = 30
SEARCH_SECONDS = 8  # for which a visitor is kept waiting on a cluster

_M_ARENA_MAX = -8


def all_cores() -> int:
    """The cores that this process may use, which in a container can be fewer than there are."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@cache
def spare_address_space() -> None:
    """Call before starting threads. glibc reserves 64 MB for each, and that counts to the cap."""
    if sys.platform != "linux":
        return
    import resource

    if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
        import ctypes

        with suppress(AttributeError, OSError):  # another C library
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
