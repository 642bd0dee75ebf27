"""The options that `search` and `rerank` share."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from ...indexer.commands.options import option_group
from ...indexer.core.limits import MAX_QUERY_CHARACTERS
from ..query.options import DIVERSITY, SearchOptions, build_options


def _option(text: str, metavar: str | None = None, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, rich_help_panel="Ranking", **settings)


CuesFile = Annotated[
    Path | None,
    _option("More cue words, such as 美照 for images.", "FILE", envvar="GENREFACET_CUES"),
]
MaxQueryCharacters = Annotated[int, _option("The longest query.", "N", min=1)]


def _search_options(
    view: Annotated[
        str, _option("groups, blend (one list of mixed genres) or flat (by relevance).", "NAME")
    ] = "groups",
    size: Annotated[int | None, _option("Hits a group, or hits a page.", "N")] = None,
    page: Annotated[int, _option("Which page of results.", "N")] = 1,
    sort: Annotated[str, _option("relevance, or date for newest first.", "ORDER")] = "relevance",
    group_by: Annotated[str, _option("genre, topic or a facet of your own.", "FACET")] = "genre",
    diversity: Annotated[
        float, _option("Of the blend: 0 is relevance alone, 1 each genre in turn.", "0..1")
    ] = DIVERSITY,
    intent: Annotated[
        str, _option("The genre to put first; auto reads it from the query; or none.", "GENRE")
    ] = "auto",
    collapse: Annotated[bool, _option("Show near-duplicates as one hit.")] = True,
    explain: Annotated[
        bool, _option("Say why each hit stands where it does.", None, "--explain")
    ] = False,
    cues: CuesFile = None,
    max_query_characters: MaxQueryCharacters = MAX_QUERY_CHARACTERS,
) -> SearchOptions:
    given = {"view": view, "size": size, "page": page, "sort": sort, "group_by": group_by}
    given |= {"diversity": diversity, "intent": intent, "collapse": collapse, "explain": explain}
    return replace(build_options(given), cues=cues, max_query_characters=max_query_characters)


with_search_options = option_group("options", _search_options)
