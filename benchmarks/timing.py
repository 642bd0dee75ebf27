"""Timing rivals fairly on a machine whose speed varies."""

import resource
import time
from collections.abc import Callable, Mapping


def best_of(
    rivals: Mapping[str, Callable[[], object]],
    rounds: int = 3,
    clock: Callable[[], float] = time.process_time,
) -> dict[str, float]:
    """Each rival's least seconds over interleaved rounds, so that a slow spell hits them all."""
    best = dict.fromkeys(rivals, float("inf"))
    for _ in range(rounds):
        for name, work in rivals.items():
            started = clock()
            work()
            best[name] = min(best[name], clock() - started)
    return best


def children_cpu() -> float:
    """The CPU seconds of all the processes that this one has waited for."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
