"""The `genrefacet` command: assembles the commands and turns errors into exit statuses."""

import io
import os
import sys
from typing import Annotated

import typer

from .indexer.commands import cluster, delete, documents, enrich, index, models, relabel
from .indexer.commands.output import tell
from .indexer.core.errors import GenrefacetError
from .reranker.commands import proxy, search, serve

COULD_NOT_DO_THE_JOB = 2

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for commands in (index, search, serve, documents, delete, models, relabel, cluster, enrich, proxy):
    app.add_typer(commands.app)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"genrefacet {version('genrefacet')}")
        raise typer.Exit


@app.callback()
def genrefacet(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Label crawled pages by genre and topic, and search them grouped by genre.

    Example:
        genrefacet index crawl.warc.gz
        genrefacet search 禽流感
    """


def main() -> None:
    # Pages come in small batches, a process a core: BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        try:
            app(prog_name="genrefacet")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would flush again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except GenrefacetError as error:
        _fail(str(error))
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _fail(f"{place}{error.strerror or error}. Mend that and run the command again.")


def _fail(message: str) -> None:
    tell(f"Error: {message}")
    sys.exit(COULD_NOT_DO_THE_JOB)


if __name__ == "__main__":
    main()
