"""One real Spark cluster for all tests, and a way to lose an executor of it."""

import os
import signal
import subprocess
from contextlib import suppress

from genrefacet.indexer.core.errors import GenrefacetError
from genrefacet.indexer.runs.spark.session import check_spark

from .parts import missing

MASTER = "local-cluster[2,1,1024]"


def require_spark():
    """Without PySpark or Java the test skips, or fails."""
    try:
        check_spark(MASTER)
    except GenrefacetError as reason:
        missing(str(reason))


def kill_executors(context, most=None):
    """Kill executors that this context's own JVM started, with their Python workers."""
    listed = subprocess.run(["ps", "-A", "-o", "pid=,ppid="], capture_output=True, check=True)
    pairs = [tuple(map(int, line.split())) for line in listed.stdout.splitlines()]

    def children(pid):
        return [child for child, parent in pairs if parent == pid]

    family = children(context._gateway.proc.pid)[:most]
    assert family
    for pid in family:
        family += children(pid)
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
