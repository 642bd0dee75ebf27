"""The Java process behind a Spark session: finding Java, and starting and ending it cleanly."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, cast

LOOPBACK = "127.0.0.1"
_STOP_SECONDS = 30


def has_java() -> bool:
    """Whether Spark's scripts will find one, or spark-submit has already."""
    home = os.environ.get("JAVA_HOME")
    return _is_submitted() or bool(shutil.which("java", path=Path(home, "bin") if home else None))


@contextmanager
def running_jvm(master: str, log: IO[bytes]) -> Iterator[None]:
    """A JVM that writes to `log`, and leaves this process as it found it."""
    with ExitStack() as stack:
        stack.enter_context(_environment(_variables(master, stack)))
        stack.enter_context(_own_interrupts())
        stack.enter_context(_gateway(log))
        yield


def _variables(master: str, stack: ExitStack) -> dict[str, str | None]:
    # Spark copies some of the driver's variables to its executors, and shows them in its logs.
    secrets = ("GENREFACET_INDEX", "GENREFACET_PASSWORD", "GENREFACET_API_KEY")
    variables: dict[str, str | None] = dict.fromkeys(secrets)
    variables["PYSPARK_PYTHON"] = os.environ.get("PYSPARK_PYTHON", sys.executable)
    if os.environ.get("LC_ALL") in ("C", "POSIX"):  # where Java can open no path outside ASCII
        variables["LC_ALL"] = "C.UTF-8"
    if master.startswith("local"):
        variables["SPARK_LOCAL_IP"] = LOOPBACK
    if master.startswith("local-cluster") and not _is_submitted():
        variables["SPARK_SCALA_VERSION"] = "2.13"
        variables["SPARK_HOME"] = stack.enter_context(_scratch_home())
    return variables


@contextmanager
def _scratch_home() -> Iterator[str]:
    """Links to Spark's home, since a local cluster's workers write in it and never clear up."""
    from pyspark.find_spark_home import _find_spark_home

    with tempfile.TemporaryDirectory(
        prefix="genrefacet-spark-", ignore_cleanup_errors=True
    ) as home:
        for entry in Path(_find_spark_home()).resolve().iterdir():
            if entry.name != "work":
                Path(home, entry.name).symlink_to(entry)
        yield home


@contextmanager
def _environment(variables: dict[str, str | None]) -> Iterator[None]:
    def assign(values: dict[str, str | None]) -> None:
        for name, value in values.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value

    before = {name: os.environ.get(name) for name in variables}
    assign(variables)
    try:
        yield
    finally:
        assign(before)


@contextmanager
def _own_interrupts() -> Iterator[None]:
    """Undo PySpark's handler of Ctrl-C, which would call a JVM that has gone."""
    before = signal.getsignal(signal.SIGINT)
    try:
        yield
    finally:
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, before)


@contextmanager
def _gateway(log: IO[bytes]) -> Iterator[None]:
    """Started here, since PySpark would give it our standard streams and leave it running."""
    import logging

    from pyspark import SparkContext
    from pyspark.java_gateway import launch_gateway

    if SparkContext._gateway or _is_submitted():
        yield
        return
    # Py4J logs a broken connection, with a traceback, through the root logger.
    handler = logging.FileHandler(log.name, delay=True)
    logging.getLogger().addHandler(handler)
    gateway = launch_gateway(popen_kwargs={"stdout": log, "stderr": log})
    SparkContext._ensure_initialized(gateway=gateway)
    try:
        yield
    finally:
        SparkContext._gateway = SparkContext._jvm = None
        gateway.shutdown()
        process = cast("subprocess.Popen[bytes]", gateway.proc)
        with suppress(subprocess.TimeoutExpired):
            process.communicate(timeout=_STOP_SECONDS)  # it ends with its input
        process.kill()
        logging.getLogger().removeHandler(handler)
        handler.close()


def _is_submitted() -> bool:
    """Whether spark-submit started this process, from a JVM of its own."""
    return "PYSPARK_GATEWAY_PORT" in os.environ
