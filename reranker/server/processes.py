"""Answering on one port from one process or several, until Ctrl-C or SIGTERM.

Not uvicorn's supervisor: it takes an app only by its import path, without settings, and kills a
worker that is slow to load a model.
"""

import logging
import multiprocessing
import os
import signal
import socket
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from ...indexer.core.errors import GenrefacetError

Answer = Callable[[socket.socket], None]  # must pickle, and return once it is signalled

_SPAWN = multiprocessing.get_context("spawn")
_SECONDS_BEFORE_RESTART = 1.0
_SECONDS_TO_STOP = 30.0

_log = logging.getLogger(__name__)


def try_loading(load: Callable[[], None], workers: int) -> None:
    """So that a bad model stops the command, and not each worker or request.

    A supervisor would keep the models and never use them, so a passing process tries for it.
    """
    if workers == 1:
        load()
    else:
        with ProcessPoolExecutor(1, _SPAWN) as process:
            process.submit(load).result()


def answer_until_stopped(answer: Answer, listener: socket.socket, workers: int = 1) -> None:
    # uvicorn finishes its requests, and then raises the signal again for this handler.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        if workers == 1:
            answer(listener)
        else:
            _supervise(answer, listener, workers)


def _supervise(answer: Answer, listener: socket.socket, count: int) -> None:
    def start() -> None:
        worker = _SPAWN.Process(target=_work, args=(answer, listener))
        worker.start()
        workers[worker.sentinel] = worker

    workers: dict[int, BaseProcess] = {}
    with tempfile.TemporaryDirectory(prefix="genrefacet-metrics-") as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        try:
            while True:
                while len(workers) < count:
                    start()
                ready = wait(list(workers))
                for sentinel in [one for one in workers if one in ready]:
                    (ended := workers.pop(sentinel)).join()
                    time.sleep(_SECONDS_BEFORE_RESTART)
                    _log.warning("A worker ended with status %s. Another starts.", ended.exitcode)
        finally:
            _stop(list(workers.values()))


def _stop(workers: list[BaseProcess]) -> None:
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join(_SECONDS_TO_STOP)
        worker.kill()


def _work(answer: Answer, listener: socket.socket) -> None:
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    try:
        answer_until_stopped(answer, listener)
    except (GenrefacetError, OSError) as error:
        _log.error("Error: %s", error)
        raise SystemExit(2) from None


def _stop_with_parent() -> None:
    """A killed supervisor must not leave the port taken."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
