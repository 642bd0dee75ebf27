"""Writing to the terminal: results on standard output, all else on standard error."""

import re
import sys
import time
from contextlib import closing
from functools import cache
from typing import TYPE_CHECKING, Any

import orjson

from ..core.errors import InputError

if TYPE_CHECKING:
    from rich.console import Console

# Control and direction-override characters would let a crawled page drive the terminal.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Crawled or typed text as one harmless line of the same length."""
    return _CONTROLS.sub(" ", text)


@cache
def console(*, stderr: bool = False) -> "Console":
    """Markup is off, so that [brackets] in users' text stay text; style with rich.text.Text."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def print_json(value: Any) -> None:
    """One value on one line, in UTF-8 whatever the locale."""
    options = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
    line = orjson.dumps(value, option=options)
    if sys.stdout.isatty():  # JSON need not escape U+009B and its like, which a terminal obeys
        escaped = _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", line[:-1].decode())
        line = f"{escaped}\n".encode()
    sys.stdout.buffer.write(line)


def tell(message: str) -> None:
    """A summary, warning or error: one line on standard error."""
    sys.stderr.write(printable(message) + "\n")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def confirm(question: str, *, yes: bool) -> None:
    """Return if the user agrees, and stop the command otherwise."""
    if yes:
        return
    sys.stderr.write(f"{printable(question)} [y/N] ")
    sys.stderr.flush()
    answer = sys.stdin.readline()
    if not sys.stdin.isatty():
        sys.stderr.write("\n")
    if answer.strip().lower() not in ("y", "yes"):
        raise InputError("Nothing was changed. Answer y, or add --yes, to go ahead.")


def progress(doing: str, *, beside_output: bool = False) -> "closing[ProgressLine]":
    """Show how long work is going: a live line on a terminal, a line now and then in a log.

    Results that scroll past on the same terminal are progress enough, and a live line would
    garble them.
    """
    return closing(ProgressLine(doing, hidden=beside_output and sys.stdout.isatty()))


class ProgressLine:
    def __init__(self, doing: str, *, hidden: bool) -> None:
        self._doing = doing
        self._live = sys.stderr.isatty() and not hidden
        self._interval = float("inf") if hidden else 0.1 if self._live else 10.0
        self._started = self._shown = time.monotonic()

    def __call__(self, done: int, total: int | None = None) -> None:
        now = time.monotonic()
        if now - self._shown < self._interval:
            return
        self._shown = now
        amount = f"{done:,} of {total:,}" if total else f"{done:,}"
        rate = done / (now - self._started)
        line = f"{self._doing}: {amount}" + (f" ({rate:,.0f} a second)" if rate >= 1 else "")
        sys.stderr.write(f"\r{line}\x1b[K" if self._live else f"{line}\n")
        sys.stderr.flush()

    def close(self) -> None:
        if self._live:
            sys.stderr.write("\r\x1b[K")
