"""The --dictionary option."""

from pathlib import Path
from typing import Annotated

import typer

Dictionary = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A user dictionary of Chinese words, in jieba's format."),
]


def read_dictionary(path: Path | None) -> str | None:
    from ..text.decoding import read_text_file

    return read_text_file(path) if path else None
