"""Work spread over processes, with results in order, where a crash costs one item alone.

Not ProcessPoolExecutor: one death there breaks the whole pool without naming the task, a stuck
task cannot be ended, and its spawned workers import the user's main script again.
"""

import pickle
import queue
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from ..core.limits import all_cores, spare_address_space
from ..core.worker import Worker, WorkerDiedError

Item = TypeVar("Item")
Result = TypeVar("Result")

WORTH_WORKERS = 300  # pages; starting a worker takes about as long as parsing so many

# Enough that one slow batch leaves no worker idle, few enough that memory stays flat.
_BATCHES_AHEAD_PER_WORKER = 4
_SECONDS_PER_BATCH = 600.0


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


class WorkerPool:
    """A thread for each worker feeds it and waits for it."""

    def __init__(self, work: Callable, size: int, crashed: Callable, patience: float) -> None:
        spare_address_space()
        pickled_work = pickle.dumps(work, pickle.HIGHEST_PROTOCOL)
        self._workers = [Worker(pickled_work, patience) for _ in range(size)]
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()  # so a small job starts only one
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
        except WorkerDiedError:
            return [self._run_alone(worker, item) for item in batch]
        finally:
            self._idle.put(worker)

    def _run_alone(self, worker: Worker, item: Any) -> Any:
        try:
            return worker.run([item])[0]
        except WorkerDiedError:
            return self._crashed(item)
