"""Running the command as a user would."""

import json
import subprocess
import sys

COMMAND = [sys.executable, "-P", "-m", "genrefacet.cli"]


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
