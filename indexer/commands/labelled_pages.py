"""What `train` and `evaluate` share: their options, and reading the labelled pages."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..sources.read_options import ReadOptions
from .output import counted, progress, tell
from .run_report import SOME_INPUT_FAILED

if TYPE_CHECKING:
    from ..classify.training.examples import Examples
    from ..classify.training.label_sheet import LabelSheet
    from ..classify.training.trainer import Trainer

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
    from ..classify.training.examples import read_examples
    from ..runs.document_builder import page_mapper

    with progress("Reading labelled pages") as show:
        examples = read_examples(
            sheet,
            paths,
            reading=reading,
            keep_html=keep_html,
            mapper=page_mapper(workers),
            on_progress=show,
        )
    _warn_of_left_out(examples)
    return examples


@contextmanager
def labelled_pages_on_spark(
    master: str,
    trainer: "Trainer",
    sheet: "LabelSheet",
    paths: Sequence[str],
    reading: ReadOptions,
) -> Iterator[tuple["Trainer", "Examples"]]:
    """Pages that stay on the executors, and the trainer that can learn from them meanwhile."""
    from ..runs.spark.crawl import Crawl
    from ..runs.spark.distributed_knn import SparkTrainer, check_method
    from ..runs.spark.held_pages import read_examples_on_spark
    from ..runs.spark.session import spark_context

    check_method(trainer.method)
    crawl = Crawl.of(paths, reading)
    with spark_context(master) as context:
        with progress("Reading labelled pages") as shown:
            examples, corpus = read_examples_on_spark(context, sheet, crawl, shown)
        _warn_of_left_out(examples)
        yield SparkTrainer(trainer.method, trainer.changed, corpus=corpus), examples


def _warn_of_left_out(examples: "Examples") -> None:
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
