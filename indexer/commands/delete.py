"""delete and unblock."""

from dataclasses import replace
from itertools import islice
from typing import Annotated

import typer

from ..core.errors import InputError
from ..core.location import Location
from ..core.selection import Filters, Selection
from ..text.filters import build_filters
from .common_options import DryRun, Json, Pages, Wait, Yes, with_location
from .filter_options import check_whole_sites, with_filters
from .output import confirm, counted, print_json, printable, tell

app = typer.Typer()

_SAMPLE = 5


@app.command()
@with_location
@with_filters
def delete(
    context: typer.Context,
    location: Location,
    filters: Filters,
    pages: Pages = None,
    pattern: Annotated[
        list[str] | None,
        typer.Option(metavar="GLOB", help="Pages whose URL matches; * stands for any text."),
    ] = None,
    not_seen_since: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Pages last captured or revisited before this time."),
    ] = None,
    block: Annotated[
        bool,
        typer.Option(
            "--block", help="Keep later runs from adding them. With --site alone, the whole site."
        ),
    ] = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    wait: Wait = 0,
    json: Json = False,
) -> None:
    """Remove pages from the index: those named, or all that match patterns and filters.

    Examples:
        genrefacet delete --not-seen-since 2025-01-01
        genrefacet delete 'example.org/tag/*'
        genrefacet delete https://example.org/private.html --block
    """
    from ..runs.delete import Deletion, pages_and_patterns
    from ..stores.factory import open_store

    check_whole_sites(context.params["site"], context.params["conditions"], "name the pages")
    if not_seen_since is not None:
        filters = replace(filters, not_seen_since=_utc_time(not_seen_since))
    names_a_page = any("*" not in page for page in pages or ())
    has_filters = filters != Filters()
    if (names_a_page and has_filters) or not (pages or pattern or has_filters):
        raise InputError(
            "Name pages, or give filters such as --site or --not-seen-since; not both."
        )
    with open_store(location) as store:
        named, patterns = pages_and_patterns(store, pages or ())
        deletion = Deletion(named, Selection(filters=filters), block, [*patterns, *(pattern or ())])
        count = deletion.count(store)
        if deletion.patterns and not count:
            tell("No page matches. A pattern covers the whole URL, as example.org/tag/* does.")
        if undated := deletion.never_seen(store):
            tell(
                f"Keeping {counted(undated, 'page')} with no last_seen time, as loose HTML files "
                "have none. Choose such pages by name or by other filters."
            )
        if not yes or dry_run:
            for card in islice(deletion.cards(store), _SAMPLE):
                tell(f"  {card.url}")
        if dry_run:
            tell(f"Would delete {counted(count, 'page')}. Nothing was changed.")
        else:
            if count or block:
                confirm(f"Delete{' and block' * block} {counted(count, 'page')}?", yes=yes)
                count = deletion.carry_out(store, wait=wait)
            tell(f"Deleted{' and blocked' * block} {counted(count, 'page')}.")
    if json:
        print_json({"deleted": count})


@app.command()
@with_location
def unblock(
    location: Location,
    pages: Pages = None,
    site: Annotated[
        list[str] | None, typer.Option("--site", metavar="SITE", help="A site and its pages.")
    ] = None,
    wait: Wait = 0,
    json: Json = False,
) -> None:
    """Let blocked pages be indexed again. With no page or site, list what is blocked.

    Example:
        genrefacet unblock --site example.org
    """
    from ..runs.delete import lift_blocks
    from ..stores.blocklist import stored_blocklist
    from ..stores.factory import open_store

    sites = build_filters(site=site).sites
    with open_store(location) as store:
        if pages or sites:
            lifted = lift_blocks(store, pages or (), sites, wait=wait)
            next_step = (
                "Index the crawl again to bring pages back."
                if lifted
                else "`genrefacet unblock` lists those in force; a site's is lifted with --site."
            )
            tell(f"Lifted {counted(lifted, 'block')}. {next_step}")
            if json:
                print_json({"changed": lifted})
            return
        blocked = stored_blocklist(store)
    if json:
        print_json({"sites": sorted(blocked.sites), "pages": list(blocked.pages.values())})
    else:
        for line in (*(f"site {name}" for name in sorted(blocked.sites)), *blocked.pages.values()):
            typer.echo(printable(line))
        tell(f"{counted(len(blocked), 'block')} in force.")


def _utc_time(given: str) -> str:
    from datetime import UTC, datetime

    try:
        time = datetime.fromisoformat(given.strip())
        return f"{(time.astimezone(UTC) if time.tzinfo else time).isoformat()[:19]}Z"
    except (ValueError, OverflowError):
        raise InputError(
            f"--not-seen-since cannot be '{given}'. Write 2025-01-31 or 2025-01-31T08:00:00Z."
        ) from None
