"""migrate."""

import typer

from ..core.location import Location
from .common_options import Json, Wait, with_location
from .output import counted, print_json, progress, tell

app = typer.Typer()


@app.command()
@with_location
def migrate(location: Location, wait: Wait = 0, json: Json = False) -> None:
    """Rewrite an index of an earlier release in the current format. It needs no crawl.

    Searches go on meanwhile, and the same command resumes a run that was stopped. It needs room
    for a second copy of the pages. Earlier releases cannot open the index afterwards.

    Example:
        genrefacet migrate --index http://127.0.0.1:9200/pages
    """
    from ..runs.migrate import migrate_index
    from ..stores.factory import open_store

    with open_store(location) as store, progress("Migrating") as shown:
        done = migrate_index(store, wait=wait, progress=shown)
    if json:
        print_json(done)
    if done.migrated:
        tell(f"Migrated {counted(done.pages, 'page')} to format {done.format}.")
    else:
        tell(f"The index is up to date, in format {done.format}.")
