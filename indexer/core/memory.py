"""Living within `ulimit -v`, which batch schedulers set too."""

import sys
from contextlib import suppress
from functools import cache

_M_ARENA_MAX = -8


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
