"""A Spark session that behaves like the rest of the program: quiet, and failing in one line."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import IO, TYPE_CHECKING

from ...core.errors import GenrefacetError, InputError
from .failures import INSTALL_JAVA, explain
from .jvm import LOOPBACK, has_java, running_jvm

if TYPE_CHECKING:
    from pyspark import SparkContext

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
    if not has_java():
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

    with running_jvm(master, log):
        conf = SparkConf().setMaster(_with_retries(master))
        for key, value in _DEFAULTS.items():
            conf.setIfMissing(key, value)
        conf.set("spark.speculation", "false")  # two attempts at once could write out of order
        conf.set("spark.ui.showConsoleProgress", "false")
        if master.startswith("local"):
            conf.set("spark.driver.host", LOOPBACK).set("spark.driver.bindAddress", LOOPBACK)
        if memory := re.fullmatch(r"local-cluster\[.*,\s*(\d+)\s*\]", master):
            conf.setIfMissing("spark.executor.memory", f"{memory[1]}m")
        if conf.get("spark.app.name") == "pyspark-shell":
            conf.setAppName(_DEFAULTS["spark.app.name"])
        context = SparkContext(conf=conf)
        try:
            yield context
        finally:
            context.stop()


def _with_retries(master: str) -> str:
    """Alone among masters, local[N] gives a task one attempt."""
    threads = re.fullmatch(r"local(?:\[(\*|\d+)\])?", master)
    return f"local[{threads[1] or 1},3]" if threads else master
