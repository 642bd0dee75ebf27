"""What `train` and `evaluate` share: their options, and reading the labelled pages."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..sources.options import ReadOptions
from .output import counted, progress, tell
from .run_report import SOME_INPUT_FAILED

if TYPE_CHECKING:
    from ..classify.examples import Examples, LabelSheet

METHODS = "default, genre-svm, sfc, jfc or knn"
_FAILURES_SHOWN = 3

Labels = Annotated[
    Path,
    typer.Argument(
        metavar="LABELS", help="CSV, TSV or JSON Lines: a url column, and a column a facet."
    ),
]
Parameters = Annotated[
    list[str] | None,
    typer.Option("--param", metavar="NAME=VALUE", help="A setting of the method. Repeat for more."),
]


def labelled_pages(
    sheet: "LabelSheet",
    paths: Sequence[str],
    reading: ReadOptions,
    *,
    workers: int | None,
    keep_html: bool,
) -> "Examples":
    """Read them, and warn of the labels and records that are left out."""
    from ..classify.examples import read_examples
    from ..enricher import crashed
    from ..workers import ordered_map

    mapper = partial(ordered_map, workers=workers, crashed=crashed)
    with progress("Reading labelled pages") as show:
        examples = read_examples(
            sheet, paths, reading=reading, keep_html=keep_html, mapper=mapper, on_progress=show
        )
    warn_of_left_out(examples)
    return examples


def warn_of_left_out(examples: "Examples") -> None:
    if examples.unmatched:
        tell(
            f"Warning: no usable page for {counted(len(examples.unmatched), 'labelled URL')}, "
            f"such as {examples.unmatched[0][:200]}"
        )
    if examples.failed:
        tell(f"Warning: {counted(len(examples.failed), 'record')} could not be read.")
    for failure in examples.failed[:_FAILURES_SHOWN]:
        tell(f"  failed: {failure.origin.file} at {failure.origin.offset}: {failure.reason}")


def exit_if_input_failed(examples: "Examples") -> None:
    if examples.failed:
        raise typer.Exit(SOME_INPUT_FAILED)
