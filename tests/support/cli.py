"""Running the command as a user would."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from genrefacet.cli import assemble
from genrefacet.indexer.core.errors import GenrefacetError

COMMAND = [sys.executable, "-P", "-m", "genrefacet.cli"]

# Building the commands takes longer than most of them run.
_app, _command = cache(assemble), cache(get_command)


def run(*arguments, status=0, stdin="", **options):
    """Run genrefacet, check its exit status, and check that it showed no traceback."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=240,
        **options,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done


def run_json(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options).stdout)


def run_lines(*arguments, **options):
    """The documents that a command prints, one a line."""
    lines = run(*arguments, "--json", **options).stdout.split("\n")
    return [json.loads(line) for line in lines if line]


def refusal(*arguments, **options):
    """The one line with which a command refuses to do its job."""
    lines = run(*arguments, status=2, **options).stderr.splitlines()
    assert len(lines) == 1, lines
    return lines[0]


def invoke(*arguments, status=0, stdin=""):
    """As `run`, but in this process, which is quicker and sees what a test has patched."""
    with patch("typer.testing._get_command", _command):
        given = list(map(str, arguments))
        result = CliRunner().invoke(_app(), given, input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def refused(*arguments, **options):
    """As `refusal`, in this process."""
    with pytest.raises(GenrefacetError) as raised:
        invoke(*arguments, **options)
    assert "\n" not in str(raised.value)
    return str(raised.value)


@contextmanager
def started(*arguments, **options):
    """The process of `serve` or `proxy`, and the address that it announces."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*COMMAND, *arguments], **pipes, **options) as process:
        try:
            yield process, re.findall(r"http://127.0.0.1:\d+", process.stderr.readline())[-1]
        finally:
            process.terminate()
