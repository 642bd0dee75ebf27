"""show, export and stats."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.errors import InputError
from ..core.location import Location
from ..core.schemes import display_name
from ..core.selection import Filters, Selection
from .common_options import Json, with_location
from .filter_options import with_filters
from .output import console, counted, print_json, printable, progress, tell

if TYPE_CHECKING:
    from ..core.document import Document
    from ..stores.labelled_index import LabelledIndex

app = typer.Typer()

_SHOWN_VALUES = {"site": 10, "lang": 10}
_SHOWN_CHARACTERS = 1200
_BAR_CELLS = 24


@app.command()
@with_location
def show(
    pages: Annotated[list[str], typer.Argument(metavar="PAGE...", help="URLs or ids.")],
    location: Location,
    json: Json = False,
) -> None:
    """Print an indexed page: its labels, dates and main text. --json has every field.

    Example:
        genrefacet show https://example.org/news/1.html
    """
    from ..relabel.labelled_writer import catch_up
    from ..relabel.page_choice import named_pages
    from ..stores.factory import open_labelled

    with open_labelled(location) as store:
        catch_up(store)
        ids = list(named_pages(store, pages))
        found = store.documents(ids)
    for document in filter(None, map(found.get, ids)):
        if json:
            print_json(document.to_json())
        else:
            _print_document(document)


@app.command()
@with_location
@with_filters
def export(location: Location, filters: Filters, json: Json = True) -> None:
    """Print every document, or those that pass the filters, as JSON Lines.

    Example:
        genrefacet export --genre faq --lang zh > faq.jsonl
    """
    from ..relabel.labelled_writer import catch_up
    from ..stores.factory import open_labelled

    count = 0
    with open_labelled(location) as store, progress("Exporting", beside_output=True) as shown:
        catch_up(store)
        for count, document in enumerate(store.scan(Selection(filters=filters)), 1):
            print_json(document.to_json())
            shown(count)
        if not count:
            _warn_of_unknown_labels(store, filters)
    tell(f"Exported {counted(count, 'document')}.")


@app.command()
@with_location
@with_filters
def stats(location: Location, filters: Filters, json: Json = False) -> None:
    """Count the indexed pages by genre, topic, language, site and facets of your own.

    Example:
        genrefacet stats --site example.org
    """
    from ..relabel.labelled_writer import catch_up
    from ..runs.last_run import last_run
    from ..stores.factory import open_store
    from ..stores.protocol import SearchRequest

    with open_store(location) as store:
        catch_up(store)
        [matches] = store.search([SearchRequest(Selection(filters=filters), size=0, count=True)])
        if not matches.total:
            _warn_of_unknown_labels(store, filters)
        run = last_run(store.shelf)
    if json:
        print_json({"total": matches.total, "facets": matches.facets, "last_run": run})
        return
    console().print(printable(f"{counted(matches.total, 'page')} in {store.name}"), style="bold")
    if run:
        outcomes = ("indexed", "unchanged", "skipped", "failed")
        done = ", ".join(f"{run[outcome]:,} {outcome}" for outcome in outcomes)
        console().print(f"Last run, {run['finished'][:16].replace('T', ' ')} UTC: {done}")
    for facet, counts in matches.facets.items():
        if counts:
            _print_counts(facet, counts, matches.total)


def _warn_of_unknown_labels(index: "LabelledIndex", filters: Filters) -> None:
    """No page is a true answer, but more often a slip in a facet's name or label."""
    from ..relabel.ledger import read_ledger
    from ..relabel.page_choice import Choice, check_choice

    if filters.labels:
        try:
            check_choice(index, read_ledger(index), Choice(filters=filters))
        except InputError as error:
            tell(f"Warning: {error}")


def _print_counts(facet: str, counts: Mapping[str, int], total: int) -> None:
    from rich.table import Column, Table

    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    ranked = ranked[: _SHOWN_VALUES.get(facet)]
    table = Table(
        Column(printable(facet), min_width=22, overflow="fold"),
        Column("pages", justify="right", min_width=7),
        Column("share", justify="right"),
        Column(style="cyan", no_wrap=True),
        box=None,
        pad_edge=False,
    )
    for value, count in ranked:
        chinese = display_name(facet, value, "zh")
        name = value if chinese == value else f"{value:<13} {chinese}"
        bar = "■" * round(_BAR_CELLS * count / ranked[0][1])
        table.add_row(printable(name), f"{count:,}", f"{count / total:.0%}", bar)
    console().print()
    console().print(table)


def _print_document(document: "Document") -> None:
    from rich.table import Column, Table

    card, page, capture = document.card, document.page, document.card.capture
    rows = {
        "url": card.url,
        "id": card.id,
        **{
            facet: f"{label.value} ({label.source}, {label.confidence:.0%})"
            for facet, label in card.labels.items()
        },
        "lang": page.lang,
        "published": page.published,
        "captured": capture.captured,
        "last seen": capture.last_seen,
        "read from": capture.origin.file and f"{capture.origin.file} at {capture.origin.offset}",
        "keywords": ", ".join(page.keywords),
    }
    table = Table.grid(Column(style="dim"), Column(overflow="fold"), padding=(0, 2))
    for name, value in rows.items():
        if value:
            table.add_row(printable(name), printable(value))
    text = page.main_text or page.text
    lines = (text[:_SHOWN_CHARACTERS] + "…" * (len(text) > _SHOWN_CHARACTERS)).split("\n")
    console().print(printable(page.title or card.url), style="bold")
    console().print(table)
    console().print("\n".join(["", *map(printable, lines), ""]))
