"""relabel set, unset, undo and history."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from ...core.errors import InputError
from ...core.iterators import Counted
from ...core.location import Location
from ...relabel.changes import Change, Edit, Labels
from ...relabel.known_labels import KnownLabels
from ...relabel.ledger import Ledger
from ...relabel.page_choice import Choice, check_choice, chosen_cards
from ...stores.labelled_index import LabelledIndex
from ..common_options import Json, Pages, with_location
from ..output import console, print_json, printable, progress, tell
from .change_options import (
    ChangeNumber,
    ChangeOptions,
    HistorySize,
    New,
    with_change_options,
    with_choice,
    with_labels,
)
from .confirmation import make_change, opened, pattern_hint

if TYPE_CHECKING:
    from ...relabel.history import Event

app = typer.Typer()


@app.command("set")
@with_location
@with_change_options
@with_choice
@with_labels
def set_labels(
    location: Location,
    labels: Mapping[str, str],
    choice: Choice,
    options: ChangeOptions,
    pages: Pages = None,
    new: New = False,
) -> None:
    """Correct the labels of pages, named or chosen by query, URL pattern or filter.

    A correction beats rules and models, and outlasts any later crawl.

    Examples:
        genrefacet relabel set https://example.org/help.html --genre faq
        genrefacet relabel set --query 招聘 --site example.org --topic jobs
        genrefacet relabel set --filter section=Courses --label kind=course --yes
    """
    _check_one_way(pages, choice)
    with opened(location, finish=not options.dry_run) as (index, ledger):
        checked = KnownLabels(index, ledger).checked(labels, new=new)
        edits = _edits(index, ledger, pages, choice, checked)
        change = Change("set", options.who, note=choice.wording, pages=edits)
        make_change(index, ledger, change, options, ask=not pages)


@app.command()
@with_location
@with_change_options
@with_choice
def unset(
    location: Location,
    choice: Choice,
    options: ChangeOptions,
    pages: Pages = None,
    facet: Annotated[
        list[str] | None,
        typer.Option("--facet", metavar="FACET", help="Only this facet.", show_default="all"),
    ] = None,
) -> None:
    """Remove corrections, which brings back the label of a rule or of the model.

    Examples:
        genrefacet relabel unset https://example.org/help.html
        genrefacet relabel unset --site example.org --facet topic
    """
    _check_one_way(pages, choice)
    with opened(location, finish=not options.dry_run) as (index, ledger):
        known = KnownLabels(index, ledger)
        facets = [known.known_facet(name) for name in facet or known.facets]
        edits = _edits(index, ledger, pages, choice, dict.fromkeys(facets))
        change = Change("unset", options.who, note=choice.wording, pages=edits)
        make_change(index, ledger, change, options, ask=not pages)


@app.command()
@with_location
@with_change_options
def undo(
    location: Location,
    options: ChangeOptions,
    number: ChangeNumber = None,
) -> None:
    """Take back the last change to corrections or rules, or an earlier one, whole.

    Later changes stay in force. Undoing an undo makes the change again.

    Examples:
        genrefacet relabel undo
        genrefacet relabel undo 12 --dry-run
    """
    from ...relabel.history import event_of
    from ...relabel.proposals import undoing

    with opened(location, finish=not options.dry_run) as (index, ledger):
        change = undoing(ledger, number, options.who)
        event = event_of(ledger, change.target)
        doing = f"{change.action.capitalize()}ing change {event.number} by {event.change.who}"
        tell(f"{doing}: {event.change.action} {event.what}")
        make_change(index, ledger, change, options)


@app.command()
@with_location
def history(
    location: Location,
    page: Annotated[
        str | None, typer.Argument(metavar="[PAGE]", help="Only the changes to this page.")
    ] = None,
    size: HistorySize = 50,
    json: Json = False,
) -> None:
    """Show who changed what, when, and from what, newest first.

    Examples:
        genrefacet relabel history
        genrefacet relabel history https://example.org/help.html
    """
    from ...relabel import history

    with opened(location) as (index, ledger):
        events = history.history(index, ledger, size, page)
    if json:
        print_json({"changes": [event.to_json() for event in events]})
    elif events:
        print_events(events)
    else:
        tell("No changes yet.")


def _check_one_way(pages: list[str] | None, choice: Choice) -> None:
    ways = "name pages by URL or id, or choose them with --query, --pattern, --filter or --site"
    if pages and choice != Choice():
        raise InputError(f"Either {ways}, but not both.")
    if not pages and choice == Choice():
        raise InputError(f"No pages were given: {ways}.")


def _edits(
    index: LabelledIndex,
    ledger: Ledger,
    pages: list[str] | None,
    choice: Choice,
    labels: Labels,
) -> dict[str, Edit]:
    from ...relabel.proposals import card_edits, named_edits

    if pages:
        return named_edits(index, ledger.overrides, pages, labels)
    check_choice(index, ledger, choice)
    with progress("Finding the pages") as shown:
        cards = Counted(chosen_cards(index, choice), shown)
        edits = card_edits(ledger.overrides, cards, labels)
    if not cards.count:
        hint = "" if choice.pattern is None else pattern_hint(choice.pattern)
        tell(f"No page matches {choice.wording}. {hint}".rstrip())
    return edits


def print_events(events: list["Event"]) -> None:
    from rich.text import Text

    width = len(str(events[0].number))
    for event in events:
        change = event.change
        line = Text.assemble(
            (f"{event.number:>{width}}  ", "bold"),
            (f"{change.when[:16].replace('T', ' ')} UTC  ", "dim"),
            f"{printable(change.who)}  ",
            (change.action, "cyan"),
            f" {printable(event.what)}",
            ("  (undone)" if event.undone else "", "yellow"),
        )
        console().print(line, soft_wrap=True)
