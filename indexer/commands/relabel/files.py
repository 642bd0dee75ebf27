"""relabel export, import and review."""

import codecs
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...core.errors import InputError
from ...core.location import Location
from ...core.schemes import GENRE
from ...relabel.ledger import Ledger
from ...relabel.page_choice import Choice, check_choice
from ...stores.labelled_index import LabelledIndex
from ..common_options import Json, with_location
from ..output import console, counted, print_json, printable, progress, tell
from ..output_file import check_writable, replace_file
from .change_options import ChangeOptions, New, label_flag, with_change_options, with_choice
from .confirmation import make_change, opened

if TYPE_CHECKING:
    from ...relabel.review import ReviewItem

app = typer.Typer()


@app.command()
@with_location
def export(
    location: Location,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A .csv or .tsv file.", show_default="standard output"),
    ] = None,
    rules: Annotated[
        bool, typer.Option("--rules", help="The rules too, as rows that start with 'rule:'.")
    ] = False,
    json: Json = False,
) -> None:
    """Write the corrections as a label file, for a spreadsheet, `train` or another index.

    Examples:
        genrefacet relabel export > corrections.csv
        genrefacet relabel export --rules --out backup.csv
    """
    from ...relabel.spreadsheets import labels_file, override_rows

    if out:
        check_writable(out)
    with opened(location, finish=False) as (_, ledger):  # the log alone, if pages are damaged
        overrides = ledger.overrides
    rows = override_rows(overrides, rules=rules)
    if out:
        replace_file(out, labels_file(rows, _delimiter(out)))
    if json:
        for url, labels in rows:
            print_json({"url": url, **labels})
    elif not out:
        _print_file(labels_file(rows))
    written = f"Wrote the corrections of {counted(len(overrides.corrections), 'page')}"
    number = counted(len(overrides.rules), "rule")
    if rules:
        tell(f"{written}, and {number}.")
    else:
        tell(f"{written}. Add --rules for {number} too." if overrides.rules else f"{written}.")


@app.command("import")
@with_location
@with_change_options
def import_labels(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="CSV or TSV: a url column, and one a facet.")
    ],
    location: Location,
    options: ChangeOptions,
    new: New = False,
) -> None:
    """Read corrections and rules from a label file, as one change.

    A blank cell changes nothing, and one bad row stops all. A correction for a page that is not
    indexed waits for it.

    Examples:
        genrefacet relabel import corrections.csv --dry-run
        genrefacet relabel import backup.csv --new --index other-index
    """
    from ...relabel.spreadsheets import draft_import

    with opened(location, finish=not options.dry_run) as (index, ledger):
        draft = draft_import(index, ledger, file, options.who, new=new)
        make_change(index, ledger, draft.change, options)
    if draft.change.rules:
        tell(f"The file holds {counted(len(draft.change.rules), 'new or changed rule')}.")
    if draft.left_out:
        tell(
            f"Left out the columns that are no facet of this index: {', '.join(draft.left_out)}. "
            "Add --new to make facets of them."
        )


@app.command()
@with_location
@with_choice
def review(
    location: Location,
    choice: Choice,
    facet: Annotated[
        str, typer.Option("--facet", metavar="FACET", help="Whose labels to review.")
    ] = GENRE,
    size: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="How many pages.")] = 20,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a new .csv or .tsv file to fill in and import."),
    ] = None,
    json: Json = False,
) -> None:
    """List the pages most worth a look: those the model is unsure of, and unlike each other.

    A page leaves the queue once it is corrected, also to the label that it has.

    Examples:
        genrefacet relabel review --site example.org
        genrefacet relabel review --facet topic --size 100 --out review.csv
    """
    from ...relabel.review import review_queue
    from ...relabel.spreadsheets import review_file

    facet = facet.strip().lower()
    if out:
        check_writable(out)
    with opened(location) as (index, ledger):
        check_choice(index, ledger, choice)
        if out and out.exists():
            _check_imported(index, ledger, out)
        with progress("Reading pages") as shown:
            items = review_queue(index, facet, size, choice=choice, progress=shown)
    if json:
        print_json({"pages": [item.to_json() for item in items]})
    if out:
        replace_file(out, review_file(items, facet, _delimiter(out)))
        tell(
            f"Wrote {counted(len(items), 'page')} to {out}. Fill in its {facet} column, then run "
            f"'genrefacet relabel import {out}'."
        )
    elif not items:
        tell(f"Nothing to review: no such page has its {facet} from a model.")
    elif not json:
        _print_queue(items)
        tell(f"Correct or confirm a page with 'genrefacet relabel set URL {label_flag(facet)}'.")


def _check_imported(index: LabelledIndex, ledger: Ledger, path: Path) -> None:
    """A review file that someone has filled in is not replaced until its answers are safe."""
    from ...relabel.spreadsheets import draft_import

    try:
        safe = not path.stat().st_size or draft_import(index, ledger, path, "").change.is_empty
    except InputError:
        safe = False
    if not safe:
        raise InputError(
            f"{path} holds something that is not in the index. Import it first, or give --out "
            "another name."
        )


def _delimiter(path: Path) -> str:
    return "\t" if path.suffix.lower() in (".tsv", ".tab") else ","


def _print_file(content: bytes) -> None:
    if sys.stdout.isatty():
        lines = content.removeprefix(codecs.BOM_UTF8).decode().splitlines()
        sys.stdout.writelines(f"{printable(line)}\n" for line in lines)
    else:
        sys.stdout.buffer.write(content)
    sys.stdout.flush()


def _print_queue(items: list["ReviewItem"]) -> None:
    from rich.text import Text

    screen = console()
    for place, item in enumerate(items, 1):
        title = Text.assemble(f"{place:>3}. ", (printable(item.title or "(no title)"), "bold"))
        guesses = Text.assemble("     ", (f"{printable(item.label)} {item.confidence:.0%}", "cyan"))
        if item.runner_up:
            guesses.append(f", or {printable(item.runner_up)} {item.runner_up_confidence:.0%}")
        screen.print(title, no_wrap=True, overflow="ellipsis")
        screen.print(Text(f"     {printable(item.url)}", "green"), soft_wrap=True)
        screen.print(guesses)
        screen.print(
            Text(f"     {printable(item.excerpt)}", "dim"), no_wrap=True, overflow="ellipsis"
        )
        screen.print()
