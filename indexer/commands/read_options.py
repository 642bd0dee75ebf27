"""The options of every command that reads crawls."""

import re
from typing import Annotated, Any

import typer

from ..core.errors import InputError
from ..core.fields import parse_fields
from ..core.limits import MAX_PAGE_BYTES, MEGABYTE
from ..sources.read_options import ReadOptions
from .options import option_group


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
