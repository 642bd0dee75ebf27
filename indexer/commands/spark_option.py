"""The --spark option."""

from typing import Annotated

import typer

Spark = Annotated[
    str | None,
    typer.Option(
        "--spark",
        metavar="MASTER",
        help="Work on this Spark cluster, such as spark://host:7077, in place of --workers.",
    ),
]
