"""What every Spark task needs: packed values, an account of its records, and progress."""

import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import zstandard

from ...core.iterators import Progress
from ...core.records import Failed, Skipped
from ...core.tally import Tally
from ...sources.records.field_warnings import MOST_WARNINGS, log_warning

if TYPE_CHECKING:
    from pyspark import Accumulator, SparkContext

_SECONDS_BETWEEN_LOOKS = 0.5


def pack(value: Any) -> bytes:
    return zstandard.compress(pickle.dumps(value, pickle.HIGHEST_PROTOCOL), 1)


def unpack(packed: bytes) -> Any:
    return pickle.loads(zstandard.decompress(packed))


@dataclass(frozen=True, slots=True)
class Account:
    """What became of one part's records."""

    indexed: int
    unchanged: int
    left_out: bytes  # packed, since the driver holds every part's until the end
    sites: frozenset[str] = frozenset()  # that it wrote pages of

    def add_to(self, tally: Tally) -> None:
        tally.indexed += self.indexed
        tally.unchanged += self.unchanged
        for record in unpack(self.left_out):
            tally.leave_out(record)


class PartTally:
    """A task's own tally, so that an attempt that is lost counts for nothing."""

    def __init__(self) -> None:
        self._left_out: list[Skipped | Failed] = []
        self.tally = Tally(self._left_out.append)

    def account(self) -> Account:
        return Account(self.tally.indexed, self.tally.unchanged, pack(self._left_out))


def workers_for_attempt() -> int:
    """A third attempt parses in child processes, where a page that kills its parser fails alone."""
    from pyspark import TaskContext

    task = TaskContext.get()
    return 2 if task and task.attemptNumber() >= 2 else 1


@contextmanager
def relayed_warnings(context: "SparkContext") -> Iterator[Callable[[str], None]]:
    """A function by which tasks warn. The driver logs each warning once, afterwards."""
    from pyspark.accumulators import AddingAccumulatorParam

    warnings = context.accumulator([], AddingAccumulatorParam([]))  # pyright: ignore
    yield lambda warning: warnings.add([warning])
    for warning in sorted(set(warnings.value))[:MOST_WARNINGS]:
        log_warning(warning)


@contextmanager
def watched(context: "SparkContext", show: Progress) -> Iterator["Accumulator[int]"]:
    """A number that tasks add to and that is shown as it grows. For progress, never for counts."""
    done = context.accumulator(0)
    finished = threading.Event()

    def watch() -> None:
        while not finished.wait(_SECONDS_BETWEEN_LOOKS):
            show(done.value)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield done
    finally:
        finished.set()
        watcher.join()
