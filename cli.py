"""The `genrefacet` command: assembles the commands and turns errors into exit statuses."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from .indexer.commands.output import tell
from .indexer.commands.settings_file import offer_settings_file
from .indexer.core.errors import GenrefacetError

COULD_NOT_DO_THE_JOB = 2
INTERRUPTED = 130
_EXPECTED = (GenrefacetError, OSError, MemoryError, typer.TyperException)

# Each module with its commands, in the order of --help.
_COMMAND_MODULES = {
    ".indexer.commands.index": ("index",),
    ".indexer.commands.classify": ("classify",),
    ".reranker.commands.search": ("search",),
    ".reranker.commands.rerank": ("rerank",),
    ".reranker.commands.serve": ("serve",),
    ".indexer.commands.inspection": ("show", "export", "stats"),
    ".indexer.commands.delete": ("delete", "unblock"),
    ".indexer.commands.migrate": ("migrate",),
    ".indexer.commands.upkeep": ("check", "backup", "restore"),
    ".indexer.commands.train": ("train",),
    ".indexer.commands.evaluate": ("evaluate",),
    ".indexer.commands.explain": ("explain",),
    ".indexer.commands.relabel": ("relabel",),
    ".reranker.commands.tune": ("tune",),
    ".reranker.commands.queries": ("queries",),
    ".reranker.commands.judge": ("judge",),
    ".indexer.commands.cluster": ("cluster",),
    ".indexer.commands.enrich": ("enrich",),
    ".reranker.commands.proxy": ("proxy",),
}


class _Commands(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        every_name = [name for names in _COMMAND_MODULES.values() for name in names]
        offer_settings_file(self.commands.values(), every_name)


def assemble(command: str = "") -> typer.Typer:
    """All the commands, or just the module of the one named, which starts sooner."""
    app = typer.Typer(
        cls=_Commands,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_genrefacet)
    named = [module for module, commands in _COMMAND_MODULES.items() if command in commands]
    for module in named or _COMMAND_MODULES:
        app.add_typer(import_module(module, __package__).app)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"genrefacet {version('genrefacet')}")
        raise typer.Exit


def _genrefacet(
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
    _prepare_process()
    try:
        status = assemble(*sys.argv[1:2])(prog_name="genrefacet", standalone_mode=False)
        sys.stdout.flush()
    except (BrokenPipeError, SystemExit) as error:
        # Typer and rich turn a broken pipe into status 1, which here means that some input failed.
        if isinstance(error, SystemExit) and not isinstance(error.__context__, BrokenPipeError):
            raise
        # The reader, such as `head`, has had enough. Python would flush again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    except KeyboardInterrupt:
        status = INTERRUPTED
    except Exception as error:
        if os.environ.get("GENREFACET_TRACEBACK") and not isinstance(error, _EXPECTED):
            raise
        if message := _one_line(error):
            tell(f"Error: {message}")
        status = COULD_NOT_DO_THE_JOB
    if status == INTERRUPTED and sys.argv[1:2] in (["index"], ["enrich"], ["migrate"]):
        tell("Stopped. What was committed is kept, and the same command goes on from there.")
    gc.freeze()  # a last collection of every module would take a tenth of a search's time
    sys.exit(status)


def _one_line(error: Exception) -> str:
    if isinstance(error, GenrefacetError):
        return str(error)
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror or error}. Mend that and run the command again."
    if isinstance(error, MemoryError):
        return "Out of memory. Give the command more, or fewer --workers, and run it again."
    if isinstance(error, typer.TyperException):
        # Without arguments the help is printed, and the message is empty.
        command = getattr(getattr(error, "ctx", None), "command_path", "genrefacet")
        return error.format_message() and f"{error.format_message()} See '{command} --help'."
    return (
        f"genrefacet met a fault of its own ({type(error).__name__}: {error}). "
        "Set GENREFACET_TRACEBACK=1 to see where, and report it."
    )


def _prepare_process() -> None:
    # Pages come in small batches, a process a core: BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # imports and pages make many objects, and hardly any cycles
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())  # a daemon may have closed it
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


if __name__ == "__main__":
    main()
