"""Work spread over processes, with results in order, where a crash costs one item alone.

Not ProcessPoolExecutor: one death there breaks the whole pool without naming the task, a stuck
task cannot be ended, and its spawned workers import the user's main script again. Each worker
here is a fresh interpreter on every platform, which talks pickle over its standard streams.
"""

import gc
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from ..core.errors import GenrefacetError
from ..core.limits import spare_address_space

Item = TypeVar("Item")
Result = TypeVar("Result")

# Enough that one slow batch leaves no worker idle, few enough that memory stays flat.
_BATCHES_AHEAD_PER_WORKER = 4
_SECONDS_PER_BATCH = 600.0
_SECONDS_TO_START = 600.0


def all_cores() -> int:
    """The cores that this process may use, which in a container can be fewer than there are."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def ordered_map(
    work: Callable[[Sequence[Item]], list[Result]],
    batches: Iterable[Sequence[Item]],
    *,
    workers: int | None,
    crashed: Callable[[Item], Result],
    patience: float = _SECONDS_PER_BATCH,
) -> Iterator[list[Result]]:
    """Yield `work(batch)`, one result an item, for each batch. `work` must pickle.

    An item that kills its worker, or holds it past `patience` seconds, gives `crashed(item)`.
    One worker means this process, which is cheapest but has no such protection.
    """
    workers = workers or all_cores()
    if workers == 1:
        yield from (work(batch) if batch else [] for batch in batches)
        return
    pool = WorkerPool(work, workers, crashed, patience)
    ahead: deque[Future[list[Result]]] = deque()
    try:
        for batch in batches:
            ahead.append(pool.submit(batch))
            while ahead and (ahead[0].done() or len(ahead) > workers * _BATCHES_AHEAD_PER_WORKER):
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    finally:
        pool.close()


class _WorkerDiedError(Exception):
    pass


class _Worker:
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
        try:
            self._ask(self._pickled_work, _SECONDS_TO_START)
        except _WorkerDiedError:
            raise GenrefacetError(
                "A worker process ended as it started. Check free memory, or use --workers 1."
            ) from None

    def _ask(self, message: bytes, patience: float) -> Any:
        process = self._process
        if self._closed or not (process and process.stdin and process.stdout):
            raise _WorkerDiedError
        watchdog = threading.Timer(patience, process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            process.stdin.write(message)
            process.stdin.flush()
            answer = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError, MemoryError):
            self.reap()
            raise _WorkerDiedError from None
        finally:
            watchdog.cancel()
        if isinstance(answer, Exception):
            raise answer
        return answer


class WorkerPool:
    """A thread for each worker feeds it and waits for it."""

    def __init__(self, work: Callable, size: int, crashed: Callable, patience: float) -> None:
        spare_address_space()
        pickled_work = pickle.dumps(work, pickle.HIGHEST_PROTOCOL)
        self._workers = [_Worker(pickled_work, patience) for _ in range(size)]
        self._idle: queue.LifoQueue[_Worker] = queue.LifoQueue()  # so a small job starts only one
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(size)
        self._crashed = crashed

    def submit(self, batch: Sequence[Any]) -> Future[list[Any]]:
        if batch:
            return self._threads.submit(self._run, batch)
        nothing: Future[list[Any]] = Future()
        nothing.set_result([])
        return nothing

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.reap()

    def _run(self, batch: Sequence[Any]) -> list[Any]:
        worker = self._idle.get()
        try:
            return worker.run(batch)
        except _WorkerDiedError:
            return [self._run_alone(worker, item) for item in batch]
        finally:
            self._idle.put(worker)

    def _run_alone(self, worker: _Worker, item: Any) -> Any:
        try:
            return worker.run([item])[0]
        except _WorkerDiedError:
            return self._crashed(item)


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
