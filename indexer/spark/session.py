"""A Spark session that behaves like the rest of the program: quiet, and failing in one line."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

from ..core.errors import GenrefacetError, InputError
from .errors import INSTALL_JAVA, explain

if TYPE_CHECKING:
    from pyspark import SparkContext

_LOOPBACK = "127.0.0.1"
_MASTER = re.compile(
    r"local(\[(\*|[1-9]\d*)(\s*,\s*\d+)?\])?|local-cluster\[\s*[1-9]\d*\s*,\s*[1-9]\d*\s*,\s*\d+\s*\]"
    r"|yarn|(spark|k8s)://\S+"
)
_DEFAULTS = {  # the user's spark-defaults.conf and --conf come first
    "spark.app.name": "genrefacet",
    "spark.ui.enabled": "false",
    "spark.driver.maxResultSize": "0",  # or a long report would fail a run at its very end
    "spark.executorEnv.OPENBLAS_NUM_THREADS": "1",
}
_STOP_SECONDS = 30


def check_spark(master: str) -> None:
    """Refuse at once what could not start."""
    if not _MASTER.fullmatch(master):
        raise InputError(
            f"'{master}' is not a Spark master. Give --spark one such as 'local[*]', "
            "spark://host:7077, yarn or k8s://https://host:port."
        )
    missing = []
    if not find_spec("pyspark"):
        missing.append("PySpark (pip install 'pyspark>=4')")
    if not _is_submitted() and not _java():
        missing.append(INSTALL_JAVA)
    if missing:
        raise GenrefacetError(f"To use --spark, install {' and '.join(missing)}.")


@contextmanager
def spark_context(master: str) -> Iterator["SparkContext"]:
    """The context that this process has already, or a new one that ends with the block.

    Spark's output goes to a temporary file, which is kept if an error points to it.
    """
    check_spark(master)
    from py4j.protocol import Py4JError
    from pyspark import SparkContext
    from pyspark.errors import PySparkException

    log: Path | None = None
    try:
        with ExitStack() as stack:
            context = SparkContext._active_spark_context
            if context is None:
                output = stack.enter_context(
                    tempfile.NamedTemporaryFile(
                        prefix="genrefacet-spark-", suffix=".log", delete=False
                    )
                )
                log = Path(output.name)
                context = stack.enter_context(_started(master, output))
            yield context
    except (Py4JError, PySparkException, ConnectionError) as error:
        logged = log.read_text(errors="replace") if log else ""
        message, is_whole = explain(error, logged)
        if logged and not is_whole:
            message, log = f"{message} Spark's log is {log}", None
        raise GenrefacetError(message) from None
    finally:
        if log:
            log.unlink(missing_ok=True)


def slots(context: "SparkContext") -> int:
    """How many tasks can run at once. A cluster's executors may not have joined yet."""
    if cluster := re.match(r"local-cluster\[\s*(\d+)\s*,\s*(\d+)", context.master or ""):
        return int(cluster[1]) * int(cluster[2])
    return context.defaultParallelism


@contextmanager
def _started(master: str, log: IO[bytes]) -> Iterator["SparkContext"]:
    from pyspark import SparkConf, SparkContext

    with ExitStack() as stack:
        stack.enter_context(_environment(_variables(master, stack)))
        stack.enter_context(_own_interrupts())
        stack.enter_context(_jvm(log))
        conf = SparkConf().setMaster(_with_retries(master))
        for key, value in _DEFAULTS.items():
            conf.setIfMissing(key, value)
        conf.set("spark.speculation", "false")  # two attempts at once could write out of order
        conf.set("spark.ui.showConsoleProgress", "false")
        if master.startswith("local"):
            conf.set("spark.driver.host", _LOOPBACK).set("spark.driver.bindAddress", _LOOPBACK)
        if memory := re.fullmatch(r"local-cluster\[.*,\s*(\d+)\s*\]", master):
            conf.setIfMissing("spark.executor.memory", f"{memory[1]}m")
        if conf.get("spark.app.name") == "pyspark-shell":
            conf.setAppName(_DEFAULTS["spark.app.name"])
        context = SparkContext(conf=conf)
        stack.callback(context.stop)
        yield context


def _with_retries(master: str) -> str:
    """Alone among masters, local[N] gives a task one attempt."""
    threads = re.fullmatch(r"local(?:\[(\*|\d+)\])?", master)
    return f"local[{threads[1] or 1},3]" if threads else master


def _variables(master: str, stack: ExitStack) -> dict[str, str | None]:
    # Spark copies some of the driver's variables to its executors, and shows them in its logs.
    secrets = ("GENREFACET_INDEX", "GENREFACET_PASSWORD", "GENREFACET_API_KEY")
    variables: dict[str, str | None] = dict.fromkeys(secrets)
    variables["PYSPARK_PYTHON"] = os.environ.get("PYSPARK_PYTHON", sys.executable)
    if master.startswith("local"):
        variables["SPARK_LOCAL_IP"] = _LOOPBACK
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
def _jvm(log: IO[bytes]) -> Iterator[None]:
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


def _java() -> str | None:
    """The one that Spark's scripts will run."""
    home = os.environ.get("JAVA_HOME")
    return shutil.which("java", path=Path(home, "bin") if home else None)
