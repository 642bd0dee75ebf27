"""The --spark option, and what `train` and `evaluate` do with it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from ..sources.options import ReadOptions
from .labelled_pages import warn_of_left_out
from .output import progress

if TYPE_CHECKING:
    from ..classify.examples import Examples, LabelSheet
    from ..classify.training import Trainer

Spark = Annotated[
    str | None,
    typer.Option(
        "--spark",
        metavar="MASTER",
        help="Work on this Spark cluster, such as spark://host:7077, in place of --workers.",
    ),
]


@contextmanager
def labelled_pages_on_spark(
    master: str,
    trainer: "Trainer",
    sheet: "LabelSheet",
    paths: Sequence[str],
    reading: ReadOptions,
) -> Iterator[tuple["Trainer", "Examples"]]:
    """Pages that stay on the executors, and the trainer that can learn from them meanwhile."""
    from ..spark.crawl import Crawl
    from ..spark.examples import read_examples_on_spark
    from ..spark.knn import SparkTrainer, check_method
    from ..spark.session import spark_context

    check_method(trainer.method)
    crawl = Crawl.of(paths, reading)
    with spark_context(master) as context:
        with progress("Reading labelled pages") as shown:
            examples, corpus = read_examples_on_spark(context, sheet, crawl, shown)
        warn_of_left_out(examples)
        yield SparkTrainer(trainer.method, trainer.changed, corpus=corpus), examples
