"""A process that does work for this one, so that a crash or a hang there can be survived.

It is a fresh interpreter on every platform, which talks pickle over its standard streams.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from .errors import GenrefacetError

_SECONDS_TO_START = 600.0
_PIPE_BYTES = 1 << 20


class WorkerDiedError(Exception):
    pass


class Worker:
    """One process, started when it is first needed and again after it dies."""

    def __init__(self, pickled_work: bytes, patience: float) -> None:
        self._pickled_work = pickled_work
        self._patience = patience
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False

    def run(self, batch: Sequence[Any]) -> list[Any]:
        if self._process is None:
            self._start()
        return self._ask(pickle.dumps(batch, pickle.HIGHEST_PROTOCOL), self._patience)

    def close(self) -> None:
        """Safe from another thread, whose `run` then ends at once."""
        self._closed = True
        if process := self._process:
            process.kill()

    def reap(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()

    def _start(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
            process_group=0,  # Ctrl-C is for the parent; a worker ends with its input
        )
        for pipe in (self._process.stdin, self._process.stdout):
            _widen(pipe)
        try:
            self._ask(self._pickled_work, _SECONDS_TO_START)
        except WorkerDiedError:
            raise GenrefacetError(
                "A worker process ended as it started. Check free memory, or use --workers 1."
            ) from None

    def _ask(self, message: bytes, patience: float) -> Any:
        process = self._process
        if self._closed or not (process and process.stdin and process.stdout):
            raise WorkerDiedError
        watchdog = threading.Timer(patience, process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            process.stdin.write(message)
            process.stdin.flush()
            answer = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError, MemoryError):
            self.reap()
            raise WorkerDiedError from None
        finally:
            watchdog.cancel()
        if isinstance(answer, Exception):
            raise answer
        return answer


def _widen(pipe: Any) -> None:
    """Each time that it fills, the worker waits for a thread here to get the interpreter."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # the system allows less
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


def _serve() -> None:
    gc.set_threshold(100_000)  # pages make many objects, and hardly any cycles
    requests = sys.stdin.buffer
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the answers
    with suppress(EOFError, pickle.UnpicklingError, BrokenPipeError, MemoryError):
        work, answer = pickle.load(requests), None
        while True:
            answers.write(pickle.dumps(answer, pickle.HIGHEST_PROTOCOL))
            answers.flush()
            batch = pickle.load(requests)
            try:
                answer = work(batch)
            except MemoryError:
                break  # as a death, which costs one item alone
            except Exception as error:
                answer = error
    os._exit(0)  # nobody waits for more, so there is nothing to flush


if __name__ == "__main__":
    _serve()
