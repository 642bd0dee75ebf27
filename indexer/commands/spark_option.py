"""The --spark option."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.location import Location
from ..sources.read_options import ReadOptions

if TYPE_CHECKING:
    from ..runs.spark.crawl import Crawl

Spark = Annotated[
    str | None,
    typer.Option(
        "--spark",
        metavar="MASTER",
        help="Work on this Spark cluster, such as spark://host:7077, in place of --workers.",
    ),
]


def crawl_for_spark(
    master: str, paths: Sequence[str], reading: ReadOptions, location: Location | None = None
) -> "Crawl":
    """The files, once nothing stands in the way of running on them."""
    from ..runs.spark.crawl import Crawl
    from ..runs.spark.index_run import check_location
    from ..runs.spark.session import check_spark

    if location:
        check_location(location)
    crawl = Crawl.of(paths, reading)
    check_spark(master)
    return crawl
