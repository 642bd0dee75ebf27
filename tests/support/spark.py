"""One real Spark cluster for all tests, and a way to lose an executor of it."""

import os
import signal
import subprocess
from contextlib import suppress

import pytest
from typer.testing import CliRunner

from genrefacet.cli import assemble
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


def invoke(*arguments, status=0):
    """Run a command in this process, where it finds the cluster running."""
    result = CliRunner().invoke(assemble(), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def refused(*arguments):
    with pytest.raises(GenrefacetError) as refusal:
        invoke(*arguments)
    assert "\n" not in str(refusal.value)
    return str(refusal.value)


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
