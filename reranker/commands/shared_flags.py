"""The options that the reranker's commands share."""

from collections.abc import Callable
from dataclasses import replace
from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any, Literal, get_origin

import typer

from ...indexer.commands.common_options import option_group
from ...indexer.core.limits import MAX_QUERY_CHARACTERS
from ..query.options import OPTION_FIELDS, OPTIONS, SearchOptions, build_options

LOOPBACK = "127.0.0.1"

Host = Annotated[
    str, typer.Option(metavar="ADDRESS", help="Where to listen; 0.0.0.0 lets others in.")
]
Port = Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any that is free.")]
ServerWorkers = Annotated[
    int, typer.Option(metavar="N", min=1, max=256, help="Processes that answer requests.")
]
AccessLog = Annotated[
    bool, typer.Option("--access-log", help="Print a line of JSON for each request.")
]


def _option(text: str, metavar: str | None = None, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, rich_help_panel="Ranking", **settings)


CuesFile = Annotated[
    Path | None,
    _option("More cue words, such as 美照 for images.", "FILE", envvar="GENREFACET_CUES"),
]
MaxQueryCharacters = Annotated[int, _option("The longest query.", "N", min=1)]


def with_search_options(*, has_index: bool) -> Callable[[Callable], Callable]:
    """A decorator that gives a command a flag for each option, and passes it `options`."""

    def build(cues: Path | None, max_query_characters: int, **given: Any) -> SearchOptions:
        return replace(build_options(given), cues=cues, max_query_characters=max_query_characters)

    flags = [_flag(name) for name, one in OPTIONS.items() if has_index or not one.needs_index]
    flags.append(_parameter("cues", CuesFile, None))
    flags.append(_parameter("max_query_characters", MaxQueryCharacters, MAX_QUERY_CHARACTERS))
    build.__signature__ = Signature(flags)  # pyright: ignore[reportFunctionMemberAccess]
    return option_group("options", build)


def _flag(name: str) -> Parameter:
    field, option = OPTION_FIELDS[name], OPTIONS[name]
    # Choices are checked by `build_options`, so that every caller gets the same message.
    kind: Any = str if get_origin(field.type) is Literal else field.type
    names = [f"--{name.replace('_', '-')}"] if field.default is False else []  # no --no-…
    described = Annotated[kind, _option(option.help, option.metavar, *names)]
    return _parameter(name, described, field.default)


def _parameter(name: str, annotation: Any, default: Any) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
