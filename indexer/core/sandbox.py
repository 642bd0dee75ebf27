"""Running a library on a stranger's file, in a process of its own with bounded time and memory.

A few kilobytes of PDF or XLSX can make native code crash, spin or ask for all memory, which no
`except` catches. The process is started at the first document and serves the later ones.
"""

import atexit
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from .errors import DamagedDocumentError, UnusablePageError
from .limits import DOCUMENT_MEMORY_BYTES, DOCUMENT_SECONDS, MEGABYTE
from .worker import Worker, WorkerDiedError

Result = TypeVar("Result")

_in_use = threading.Lock()


def contained(read: Callable[[bytes], Result], body: bytes) -> Result:
    """`read(body)`. Whatever goes wrong but an UnusablePageError is a DamagedDocumentError."""
    with _in_use:
        try:
            return _worker(os.getpid(), DOCUMENT_SECONDS).run([(read, body, DOCUMENT_SECONDS)])[0]
        except WorkerDiedError:
            raise DamagedDocumentError(
                f"damaged, or past the limit of {DOCUMENT_SECONDS} seconds and "
                f"{DOCUMENT_MEMORY_BYTES // MEGABYTE:,} MB of memory a document"
            ) from None


@cache
def _worker(_process_id: int, seconds: int) -> Worker:
    """By process, since a forked one must not share its parent's pipes."""
    worker = Worker(pickle.dumps(_run), seconds)
    atexit.register(worker.reap)
    return worker


def _run(jobs: Sequence[tuple[Callable[[bytes], Any], bytes, int]]) -> list[Any]:
    [(read, body, seconds)] = jobs
    _confine()
    alarm = getattr(signal, "alarm", lambda _: None)
    alarm(seconds + 1)  # ends this process even if the one that watches it has been killed
    try:
        return [read(body)]
    except (UnusablePageError, MemoryError):
        raise
    except Exception as error:  # each library has errors of its own, and lets others through
        cause = " ".join(str(error).split())[:160] or type(error).__name__
        raise DamagedDocumentError(f"damaged or cut short: {cause}") from None
    finally:
        alarm(0)


@cache
def _confine() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # native code prints as it dies
    os.dup2(2, 1)
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # the user's own limit is lower
            resource.setrlimit(resource.RLIMIT_DATA, (DOCUMENT_MEMORY_BYTES, DOCUMENT_MEMORY_BYTES))
