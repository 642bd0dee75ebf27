"""Running genrefacet as a user would."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

COMMAND = [sys.executable, "-P", "-m", "genrefacet.cli"]


@contextmanager
def listening(*arguments: object) -> Iterator[str]:
    """The address of `serve` or `proxy`, run on a free port."""
    command = [*COMMAND, *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            greeting = server.stderr.readline()
            yield (re.search(r" at (\S+)/ \(", greeting) or sys.exit(greeting))[1]
        finally:
            server.terminate()
            print(server.stderr.read(), end="", file=sys.stderr)
