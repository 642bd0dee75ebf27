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
_DEFAULTS = SearchOptions()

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
CrossEncoderName = Annotated[
    str,
    typer.Option(
        help="The model of --neural: on the hub, or a folder.",
        metavar="NAME",
        rich_help_panel="Model",
        envvar="GENREFACET_CROSS_ENCODER",
        show_default=False,
    ),
]
Neural = Annotated[
    bool, _option("Reorder every search's best hits with a cross-encoder.", None, "--neural")
]
NeuralDepth = Annotated[int, _option(OPTIONS["neural_depth"].help, "N")]
NeuralBudget = Annotated[float, _option(OPTIONS["neural_budget"].help, "SECONDS")]
ReturnFields = Annotated[
    str | None,
    _option("The records' own fields that hits carry; '' for none.", "A,B", show_default="all"),
]
MaxQueryCharacters = Annotated[int, _option("The longest query.", "N", min=1)]


def with_search_options(*, has_index: bool) -> Callable[[Callable], Callable]:
    """A decorator that gives a command a flag for each option, and passes it `options`."""

    def build(**given: Any) -> SearchOptions:
        own = {name: given.pop(name) for name in ("cross_encoder", "cues", "max_query_characters")}
        return replace(build_options(given), **own)

    flags = [_flag(name) for name, one in OPTIONS.items() if has_index or not one.needs_index]
    flags.append(_parameter("cross_encoder", CrossEncoderName, _DEFAULTS.cross_encoder))
    flags.append(_parameter("cues", CuesFile, None))
    flags.append(_parameter("max_query_characters", MaxQueryCharacters, MAX_QUERY_CHARACTERS))
    build.__signature__ = Signature(flags)  # pyright: ignore[reportFunctionMemberAccess]
    return option_group("options", build)


def _neural_defaults(
    neural: Neural = False,
    neural_depth: NeuralDepth = _DEFAULTS.neural_depth,
    neural_budget: NeuralBudget = _DEFAULTS.neural_budget,
    cross_encoder: CrossEncoderName = _DEFAULTS.cross_encoder,
) -> SearchOptions:
    given = {"neural": neural, "neural_depth": neural_depth, "neural_budget": neural_budget}
    return replace(build_options(given), cross_encoder=cross_encoder)


with_neural_defaults = option_group("defaults", _neural_defaults)


def load_named_cross_encoder(defaults: SearchOptions) -> None:
    if defaults.neural or defaults.cross_encoder != _DEFAULTS.cross_encoder:
        from ...indexer.semantic.loading import load_cross_encoder

        load_cross_encoder(defaults.cross_encoder)


def _flag(name: str) -> Parameter:
    field, option = OPTION_FIELDS[name], OPTIONS[name]
    # Choices are checked by `build_options`, so that every caller gets the same message.
    kind: Any = str if get_origin(field.type) is Literal else field.type
    names = [f"--{name.replace('_', '-')}"] if field.default is False else []  # no --no-…
    described = Annotated[kind, _option(option.help, option.metavar, *names)]
    return _parameter(name, described, field.default)


def _parameter(name: str, annotation: Any, default: Any) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
