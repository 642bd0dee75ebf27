"""Styled lines for the terminal view.

Not Rich's Text, which breaks lines at spaces alone, leaving half a line empty before Chinese text,
and whose import would be a tenth of a search's whole time.
"""

import os
import re
import shutil
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Any

import typer

from ...indexer.commands.output import printable

WIDEST = 100

Style = Mapping[str, Any]  # as typer.style takes it
Line = list[tuple[str, Style]]

_OPENERS, _CLOSERS = "（“《「【", "，。、；：！？）”》」】…"
# A line may break between Chinese characters, but not before the punctuation that follows one.
_WORD = r"[!-~\xa1-\u052f’]{1,30}"
_UNBROKEN = re.compile(rf"[{_OPENERS}]?(?:{_WORD}|\S)[{_CLOSERS}]{{0,3}}")


def width() -> int:
    """Nothing in a pipe, where a line broken in two would escape grep."""
    on_terminal = sys.stdout.isatty() or os.environ.get("FORCE_COLOR")
    return min(shutil.get_terminal_size().columns, WIDEST) if on_terminal else 0


def cells(text: str) -> int:
    """The columns that a text takes: two for a Chinese character, and none for an accent."""
    shown = (each for each in text if unicodedata.category(each) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in shown)


def wrapped(line: Line, indent: int = 0, lead: str = "") -> Iterator[Line]:
    """Lines that fit, indented, the first with `lead` in its margin."""
    if not (room := width()):
        yield [(lead.rjust(indent), {}), *line]
        return
    text = printable("".join(piece for piece, _ in line))
    styles = [style for piece, style in line for _ in piece]
    for start, end in pairwise([0, *_breaks(text, max(room - indent, 10)), len(text)]):
        runs = groupby(zip(text[start:end].rstrip(), styles[start:], strict=False), itemgetter(1))
        pieces = [("".join(map(itemgetter(0), run)), style) for style, run in runs]
        yield [(("" if start else lead).rjust(indent), {"dim": True}), *pieces]


def print_lines(lines: Iterable[Line]) -> None:
    """All text passes through here, and is made harmless on its way."""
    coloured = bool(width()) and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"

    def shown(piece: str, style: Style) -> str:
        styled = coloured and style and piece.strip()
        return typer.style(printable(piece), **style) if styled else printable(piece)

    text = "\n".join("".join(shown(*piece) for piece in line).rstrip() for line in lines)
    typer.echo(text, color=coloured)


def _breaks(text: str, room: int) -> Iterator[int]:
    used = done = 0
    for piece in _UNBROKEN.finditer(text):
        used += cells(text[done : piece.end()])
        if used > room and done:
            yield piece.start()
            used = cells(piece[0])
        done = piece.end()
