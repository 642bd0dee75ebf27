"""Options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from ..core.location import DEFAULT_INDEX, Location

Json = Annotated[bool, typer.Option("--json", help="Print JSON alone on standard output.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would change; change nothing.")]
Paths = Annotated[
    list[str],
    typer.Argument(metavar="PATH...", help="Crawl files or folders; - is standard input."),
]
Pages = Annotated[
    list[str] | None, typer.Argument(metavar="[PAGE]...", help="Pages, by URL or id.")
]
Workers = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="Processes that parse pages.", show_default="all cores"),
]
Wait = Annotated[
    float,
    typer.Option(min=0, metavar="SECONDS", help="How long to wait if another run is writing."),
]
Models = Annotated[
    list[Path] | None,
    typer.Option("--model", metavar="FILE", help="A model file from `train`. Repeat for more."),
]


def option_group(name: str, build: Callable[..., Any]) -> Callable[[Callable], Callable]:
    """A decorator that gives a command the options of `build`, and passes it the result as `name`.

    Typer reads options from a signature alone, so a shared set would be repeated in each command.
    """
    options = inspect.signature(build).parameters

    def decorate(command: Callable) -> Callable:
        @functools.wraps(command)
        def run(**given: Any) -> Any:
            built = build(**{option: given.pop(option) for option in options})
            return command(**given, **{name: built})

        own = [p for p in inspect.signature(command).parameters.values() if p.name != name]
        merged = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *options.values())]
        run.__signature__ = inspect.Signature(merged)  # pyright: ignore[reportAttributeAccessIssue]
        run.__annotations__ = {p.name: p.annotation for p in merged}
        return run

    return decorate


def _server_option(variable: str, metavar: str, text: str) -> Any:
    return typer.Option(
        envvar=f"GENREFACET_{variable}", metavar=metavar, help=text, rich_help_panel="Index"
    )


def _location(
    index: Annotated[
        str, _server_option("INDEX", "FOLDER|URL", "A folder, or http(s)://host:port/name.")
    ] = DEFAULT_INDEX,
    user: Annotated[str | None, _server_option("USER", "NAME", "The server's user.")] = None,
    password: Annotated[str | None, _server_option("PASSWORD", "TEXT", "Its password.")] = None,
    api_key: Annotated[str | None, _server_option("API_KEY", "KEY", "An encoded API key.")] = None,
    ca_cert: Annotated[
        str | None, _server_option("CA_CERT", "FILE", "A private CA's certificate, as PEM.")
    ] = None,
    cloud_id: Annotated[
        str | None, _server_option("CLOUD_ID", "ID", "An Elastic Cloud id; --index is then a name.")
    ] = None,
) -> Location:
    return Location(index, user, password, api_key, ca_cert, cloud_id)


with_location = option_group("location", _location)
