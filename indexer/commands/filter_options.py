"""The options that choose pages by label, site, language, date or feature."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer

from ..core.errors import InputError
from ..core.selection import Filters
from ..text.filters import build_filters
from .common_options import option_group


def _option(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel="Filters")


def _filters(
    genre: Annotated[
        list[str] | None, _option("--genre", "GENRE", "Such as news. Repeat for any of several.")
    ] = None,
    topic: Annotated[list[str] | None, _option("--topic", "TOPIC", "Such as health.")] = None,
    site: Annotated[
        list[str] | None, _option("--site", "SITE", "A host or its end, such as example.org.")
    ] = None,
    lang: Annotated[list[str] | None, _option("--lang", "CODE", "Such as zh or en.")] = None,
    media_type: Annotated[
        list[str] | None, _option("--media-type", "TYPE", "Such as pdf, docx or html.")
    ] = None,
    conditions: Annotated[
        list[str] | None,
        _option("--filter", "CONDITION", "Such as kind=course or 'text_link_ratio>=0.5'."),
    ] = None,
    since: Annotated[
        str | None, _option("--since", "DATE", "Published on or after 2024-05-01, 2024-05 or 2024.")
    ] = None,
    until: Annotated[str | None, _option("--until", "DATE", "Published on or before it.")] = None,
) -> Filters:
    return build_filters(
        genre=genre,
        topic=topic,
        site=site,
        lang=lang,
        media_type=media_type,
        filter=conditions,
        since=since,
        until=until,
    )


with_filters = option_group("filters", _filters)


def check_whole_sites(
    sites: Sequence[str] | None, conditions: Sequence[str] | None, remedy: str
) -> None:
    """A search takes the host of a pasted URL. A change would then reach more than was meant."""
    parts = (condition.partition("=") for condition in conditions or ())
    given = [*(sites or ()), *(value for name, _, value in parts if name.strip().lower() == "site")]
    for site in ",".join(given).split(","):
        if site.split("://")[-1].partition("/")[2].strip("/ "):
            raise InputError(
                f"--site takes a whole host, and '{site}' has a path. "
                f"Give the host alone, or {remedy}."
            )
