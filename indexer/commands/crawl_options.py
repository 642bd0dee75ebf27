"""The options of the commands that read crawls: how to read them, and where to do the work."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..core.errors import InputError
from ..core.fields import parse_fields
from ..core.limits import MAX_PAGE_BYTES, MEGABYTE
from ..core.location import Location
from ..sources.read_options import ReadOptions
from .common_options import option_group

if TYPE_CHECKING:
    from ..runs.spark.crawl import Crawl

Dictionary = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A user dictionary of Chinese words, in jieba's format."),
]
Spark = Annotated[
    str | None,
    typer.Option(
        "--spark",
        metavar="MASTER",
        help="Work on this Spark cluster, such as spark://host:7077, in place of --workers.",
    ),
]


def _input_option(metavar: str, text: str, **more: Any) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="Input", **more)


def _reading(
    base_url: Annotated[
        str | None, _input_option("URL", "The address that a folder of HTML files was saved from.")
    ] = None,
    fields: Annotated[
        str | None,
        _input_option("MAP", "Field names in JSON or CSV: url=A,title=B,text=C,html=D."),
    ] = None,
    max_page_mb: Annotated[
        int, _input_option("N", "The largest page read, after decompression.", min=1, max=4096)
    ] = MAX_PAGE_BYTES // MEGABYTE,
) -> ReadOptions:
    if base_url is not None and not re.match(r"[A-Za-z][\w+.-]*://", base_url):
        raise InputError(
            f"--base-url '{base_url}' is not a whole URL. Write it as https://example.org/docs/."
        )
    return ReadOptions(base_url, parse_fields(fields or ""), max_page_mb * MEGABYTE)


with_read_options = option_group("reading", _reading)


def read_dictionary(path: Path | None) -> str | None:
    from ..text.decoding import read_text_file

    return read_text_file(path) if path else None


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
