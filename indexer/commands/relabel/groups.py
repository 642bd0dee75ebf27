"""relabel groups and group."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from ...core.errors import InputError
from ...core.location import Location
from ...core.schemes import GENRE
from ...relabel.page_choice import Choice, check_choice
from ...stores.labelled_index import OwnAnalysis
from ..common_options import Json, with_location
from ..output import console, counted, print_json, printable, progress, tell
from .change_options import (
    ChangeOptions,
    New,
    label_flag,
    with_change_options,
    with_choice,
    with_labels,
)
from .confirmation import make_change, opened

if TYPE_CHECKING:
    from ...site.group_review import GroupSummary

app = typer.Typer()


@app.command()
@with_location
@with_choice
def groups(
    location: Location,
    choice: Choice,
    facet: Annotated[
        str, typer.Option("--facet", metavar="FACET", help="Whose labels to review.")
    ] = GENRE,
    size: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="How many groups.")] = 10,
    samples: Annotated[
        int, typer.Option(min=1, max=50, metavar="N", help="Pages to show of each.")
    ] = 3,
    json: Json = False,
) -> None:
    """List the groups of pages that are built alike, those with the most expected errors first.

    Examples:
        genrefacet relabel groups
        genrefacet relabel groups --site example.org --facet topic --samples 5
    """
    from ...site.group_review import review_groups

    with opened(location) as (index, ledger):
        if isinstance(index, OwnAnalysis):
            raise InputError(
                f"{index.name} was labelled by enrich, which finds no groups. "
                "Use 'genrefacet relabel rule add' for many pages at once."
            )
        check_choice(index, ledger, choice)
        with progress("Reading pages") as shown:
            found = review_groups(
                index, facet, size, choice=choice, samples=samples, progress=shown
            )
    if json:
        print_json({"groups": [group.to_json() for group in found]})
    elif not found:
        tell(
            "No groups. They are found on sites with three or more pages in the index; an index "
            "of an earlier release needs 'genrefacet migrate' first."
        )
    else:
        for place, group in enumerate(found, 1):
            _print_group(place, group)
        flag = label_flag(found[0].facet)
        tell(f"Label a whole group with \"genrefacet relabel group 'KEY' {flag}\".")


@app.command()
@with_location
@with_change_options
@with_labels
def group(
    key: Annotated[str, typer.Argument(metavar="KEY", help="As `relabel groups` shows it.")],
    location: Location,
    labels: Mapping[str, str],
    options: ChangeOptions,
    new: New = False,
) -> None:
    """Give labels to a group of pages that are built alike, now and in later crawls.

    This is a rule, so `relabel rule list` shows it and `relabel rule remove` removes it.

    Example:
        genrefacet relabel group 'example.org#3f2a9c01b7de' --genre news
    """
    from ...relabel.proposals import labelling_group

    with opened(location, finish=not options.dry_run) as (index, ledger):
        change = labelling_group(index, ledger, key, labels, options.who, new=new)
        make_change(index, ledger, change, options)


def _print_group(place: int, group: "GroupSummary") -> None:
    from rich.text import Text

    screen = console()
    errors = f"about {group.expected_errors:,.0f} wrong"
    state = f"labelled {group.decided}" if group.decided else errors
    about = printable(f"  {counted(group.pages, 'page')} under {group.path or '/'}, {state}")
    heading = Text.assemble(f"{place:>3}. ", (printable(group.key), "bold"), about)
    screen.print(heading, soft_wrap=True)
    labels = ", ".join(f"{label or 'none'} {count:,}" for label, count in group.labels.items())
    screen.print(Text(f"     {printable(labels)}", "cyan"))
    for page in group.samples:
        screen.print(f"     {printable(page.title)}", no_wrap=True, overflow="ellipsis")
        screen.print(Text(f"       {printable(page.url)}", "green"), soft_wrap=True)
    screen.print()
