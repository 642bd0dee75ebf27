"""check, backup and restore."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.location import Location
from .common_options import Json, Wait, Yes, with_location
from .output import confirm, counted, print_json, printable, progress, tell
from .output_file import check_writable, replacing_file

if TYPE_CHECKING:
    from ..core.errors import DamagedIndexError
    from ..stores.backup_file import BackupSummary

app = typer.Typer()

DAMAGED = 1


@app.command()
@with_location
def check(
    location: Location,
    repair: Annotated[
        bool,
        typer.Option(
            "--repair", help="Give up the settings and corrections that cannot be read, and go on."
        ),
    ] = False,
    wait: Wait = 0,
    json: Json = False,
) -> None:
    """Read the whole index, and say what is damaged and what to do.

    The exit status is 0 for a sound index and 1 for a damaged one.

    Examples:
        genrefacet check
        genrefacet check --repair
    """
    from ..relabel.labelled_writer import catch_up
    from ..runs import check as checking
    from ..semantic.vector_pass import warn_of_missing_vectors
    from ..stores.factory import open_store

    with open_store(location) as store, progress("Checking") as shown:
        mended = checking.repair(store, wait=wait) if repair else []
        if mended:
            catch_up(store)
        found = checking.check_index(store, shown)
        if not found.damage:
            warn_of_missing_vectors(store)
    for damage in mended:
        tell(f"Repaired, without what was lost: {damage.part} {damage.fault}.")
    if json:
        print_json(
            {
                "sound": not found.damage,
                "pages": found.pages,
                "changes": found.changes,
                "damage": [_described(damage) for damage in found.damage],
                "repaired": [_described(damage) for damage in mended],
            }
        )
    else:
        lines = (f"{one.part} {one.fault}. {one.remedy}" for one in found.damage)
        sys.stdout.writelines(f"{printable(line)}\n" for line in lines)
    if found.damage:
        sys.stdout.flush()
        tell(f"The index {store.name} is damaged in {counted(len(found.damage), 'place')}.")
        raise typer.Exit(DAMAGED)
    held = f"{counted(found.pages or 0, 'page')} and {counted(found.changes or 0, 'change')}"
    tell(f"The index {store.name} is sound. It holds {held}.")


@app.command()
@with_location
def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to write or replace.")],
    location: Location,
    json: Json = False,
) -> None:
    """Copy the pages, corrections, rules, models and settings to one file, also during a run.

    Example:
        genrefacet backup pages.backup
    """
    from ..runs.backups import back_up
    from ..stores.factory import open_store

    check_writable(file)
    with (
        open_store(location) as store,
        progress("Backing up") as shown,
        replacing_file(file) as unfinished,
    ):
        summary = back_up(store, unfinished, shown)
    if json:
        print_json(summary)
    tell(f"Wrote {_content(summary)} to {file}.")


@app.command()
@with_location
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file from `backup`.")],
    location: Location,
    wait: Wait = 0,
    yes: Yes = False,
    json: Json = False,
) -> None:
    """Replace the index with a backup, or make a new index from one. `serve` may keep running.

    A backup of a folder can be restored to a server, and the reverse.

    Examples:
        genrefacet restore pages.backup
        genrefacet restore pages.backup --index http://127.0.0.1:9200/pages
    """
    from ..runs import backups
    from ..stores.backup_file import open_backup
    from ..stores.factory import open_store

    with open_backup(file) as saved:
        content = f"{_content(saved.summary)} from {saved.summary.created}"
        with open_store(location, create=True) as store:
            question = f"Replace all that {store.name} holds with {content}?"
            confirm(question, yes=yes or not sys.stdin.isatty())
            with progress("Restoring") as shown:
                total = saved.summary.pages
                backups.restore(store, saved, wait=wait, progress=lambda done: shown(done, total))
    if json:
        print_json(saved.summary)
    tell(f"Restored {content} to {store.name}.")


def _content(summary: "BackupSummary") -> str:
    return f"{counted(summary.pages, 'page')} and {counted(summary.changes, 'change')}"


def _described(damage: "DamagedIndexError") -> dict[str, str]:
    return {"part": damage.part, "fault": damage.fault, "remedy": damage.remedy}
