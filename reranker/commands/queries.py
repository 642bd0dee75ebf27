"""The `queries` command."""

from contextlib import suppress
from typing import Annotated, Any

import typer

from ...indexer.commands.common_options import Json, Yes, with_location
from ...indexer.commands.output import confirm, console, counted, print_json, printable, tell
from ...indexer.core.errors import InputError, StoreError
from ...indexer.core.location import Location

app = typer.Typer()

_LISTS = {
    "popular": "Popular",
    "empty": "Found nothing",
    "partial": "Found only some of the words",
    "unclicked": "Never led to a click",
}


@app.command()
@with_location
def queries(
    location: Location,
    days: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only the last days.", show_default="all")
    ] = None,
    size: Annotated[
        int, typer.Option(min=1, metavar="N", help="How many queries in each list.")
    ] = 20,
    ubi: Annotated[
        str | None,
        typer.Option(
            metavar="queries|events", help="Print these as User Behavior Insights records."
        ),
    ] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Erase the log of searches.")] = False,
    yes: Yes = False,
    json: Json = False,
) -> None:
    """Show what visitors searched for and what they missed, as `serve --log-queries` logged it.

    Examples:
        genrefacet queries --days 7
        genrefacet queries --ubi events > ubi_events.jsonl
    """
    from ...indexer.stores.factory import open_store
    from ..admin.query_log import logged_entries, remove_old_entries
    from ..admin.query_report import UBI_RECORDS, summarise

    if ubi is not None and ubi not in UBI_RECORDS:
        raise InputError(f"--ubi cannot be '{ubi}'. Give queries, or events for the clicks.")
    with open_store(location) as store:
        if clear:
            confirm(f"Erase every search that is logged in {store.name}?", yes=yes)
            remove_old_entries(store.shelf, 0)
            tell("Erased the log of searches.")
            return
        with suppress(StoreError):  # this user may only read
            remove_old_entries(store.shelf)
        entries = logged_entries(store.shelf, days)
        if ubi:
            for record in UBI_RECORDS[ubi](entries):
                print_json(record)
            return
        summary = summarise(entries, size)
    if json:
        print_json(summary)
    elif summary["searches"]:
        _print_summary(summary)
    else:
        tell("No searches are logged. 'genrefacet serve --log-queries' logs them.")


def _print_summary(summary: dict[str, Any]) -> None:
    searches = f"{summary['searches']:,} search{'' if summary['searches'] == 1 else 'es'}"
    empty, clicks = summary["empty_searches"], counted(summary["clicks"], "click")
    console().print(f"{searches}, {empty:,} without a result, {clicks}", style="bold")
    lists = {name: [(q["query"], q["count"]) for q in summary[key]] for key, name in _LISTS.items()}
    for name, rows in (lists | {"Clicks by genre": summary["clicks_by_genre"].items()}).items():
        if rows:
            console().print(f"\n{name}", style="cyan")
        for text, count in rows:
            console().print(f"{count:>7,}  {printable(text)}", soft_wrap=True)
    if summary["empty"] or summary["partial"] or summary["unclicked"]:
        tell("Mend a query with 'genrefacet tune synonyms' or 'genrefacet tune pin'.")
