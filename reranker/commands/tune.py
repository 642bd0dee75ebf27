"""tune: the subcommands that steer an index's searches."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...indexer.commands.common_options import DryRun, Json, option_group, with_location
from ...indexer.commands.output import console, counted, print_json, printable, tell
from ...indexer.commands.relabel.change_options import ChangeNumber, ChangeOptions, HistorySize, Who
from ...indexer.commands.relabel.corrections import print_events
from ...indexer.core.location import Location
from ...indexer.core.tuning import Setting
from ...indexer.relabel.changes import Change, login_name
from ...indexer.relabel.ledger import Ledger, read_ledger
from ...indexer.stores.protocol import Store

if TYPE_CHECKING:
    from ..admin.tuning_drafts import TuningDrafts

tune = typer.Typer(
    name="tune",
    no_args_is_help=True,
    help="""Steer the results with synonyms, pins and boosts, and hide or rename groups.

    The index keeps these through later crawls, and `search --explain` shows what they did.

    Examples:
        genrefacet tune synonyms synonyms.txt
        genrefacet tune pin 'opening hours' https://example.org/contact.html
        genrefacet tune boost 'example.org/archive/*' 0.2
        genrefacet tune undo
    """,
)
app = typer.Typer()
app.add_typer(tune)

Group = Annotated[
    str, typer.Argument(metavar="GROUP", help="A genre, or FACET=LABEL such as topic=sports.")
]
_SHOWN = 8


def _options(dry_run: DryRun = False, who: Who = None, json: Json = False) -> ChangeOptions:
    return ChangeOptions(who or login_name(), True, dry_run, json)


_with_options = option_group("options", _options)


@tune.command()
@with_location
@_with_options
def synonyms(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Synonyms in Solr's format.")],
    location: Location,
    options: ChangeOptions,
    add: Annotated[bool, typer.Option("--add", help="Keep the synonyms that are set.")] = False,
) -> None:
    """Replace the synonyms with those of a file. No page has to be indexed again.

    A line is 'laptop, notebook' for words that find each other, or 'nyc => new york' for a word
    that is searched as another.

    Example:
        genrefacet tune synonyms synonyms.txt
    """
    _set(location, options, lambda drafts: drafts.synonym_file(file, add=add), file.name)


@tune.command()
@with_location
@_with_options
def pin(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="As visitors type it.")],
    page: Annotated[str, typer.Argument(metavar="PAGE", help="A URL or id.")],
    location: Location,
    options: ChangeOptions,
) -> None:
    """Put a page first for a query, even if it lacks the query's words.

    Example:
        genrefacet tune pin 'opening hours' https://example.org/contact.html
    """
    _set(location, options, lambda drafts: [drafts.pin(query, page)])


@tune.command()
@with_location
@_with_options
def boost(
    pattern: Annotated[
        str,
        typer.Argument(metavar="PATTERN", help="URLs, with * for any text; or such as genre=faq."),
    ],
    factor: Annotated[
        float, typer.Argument(metavar="FACTOR", help="Above 1 raises, and below 1 buries.")
    ],
    location: Location,
    options: ChangeOptions,
) -> None:
    """Multiply the scores of the pages under a URL pattern, or of a genre or another label.

    Examples:
        genrefacet tune boost 'example.org/archive/*' 0.2
        genrefacet tune boost genre=faq 2
    """
    from ..admin.tuning_drafts import unmatched_boost

    def draft(drafts: "TuningDrafts") -> list[Setting]:
        setting = drafts.boost(pattern, factor)
        if warning := unmatched_boost(drafts.store, setting):
            tell(f"Warning: {warning}")
        return [setting]

    _set(location, options, draft)


@tune.command()
@with_location
@_with_options
def hide(group: Group, location: Location, options: ChangeOptions) -> None:
    """Leave a group's pages out of every search that does not filter by its label.

    Example:
        genrefacet tune hide error
    """
    _set(location, options, lambda drafts: [drafts.hide(group)])


@tune.command()
@with_location
@_with_options
def rename(
    group: Group,
    name: Annotated[str, typer.Argument(metavar="NAME", help="What visitors are to read.")],
    location: Location,
    options: ChangeOptions,
    lang: Annotated[
        str, typer.Option(metavar="CODE", help="Only for readers of en or of zh.")
    ] = "",
) -> None:
    """Show a group under another name. Its label, which filters use, stays.

    Example:
        genrefacet tune rename official 通知公告 --lang zh
    """
    _set(location, options, lambda drafts: [drafts.rename(group, name, lang)])


@tune.command("list")
@with_location
def list_settings(location: Location, json: Json = False) -> None:
    """Show what is set, with the ids that `tune remove` takes.

    Example:
        genrefacet tune list
    """
    with _opened(location) as (_, ledger):
        tuning = ledger.tuning
    if json:
        print_json({"settings": list(tuning.rows())})
    elif not tuning:
        tell("Nothing is tuned yet. 'genrefacet tune --help' shows what can be.")
    else:
        for id, one in sorted(tuning.settings.items(), key=lambda item: item[1].kind):
            console().print(printable(f"{id:>4}  {one.kind:<8}  {one.wording}"), soft_wrap=True)


@tune.command()
@with_location
@_with_options
def remove(
    ids: Annotated[list[int], typer.Argument(metavar="ID...", help="As `tune list` shows them.")],
    location: Location,
    options: ChangeOptions,
) -> None:
    """Remove settings.

    Example:
        genrefacet tune remove 3
    """
    _set(location, options, lambda drafts: drafts.removals(ids))


@tune.command()
@with_location
@_with_options
def undo(
    location: Location,
    options: ChangeOptions,
    number: ChangeNumber = None,
) -> None:
    """Take back the last change to the tuning, or an earlier one.

    Example:
        genrefacet tune undo
    """
    from ...indexer.relabel.history import event_of
    from ...indexer.relabel.proposals import undoing

    with _opened(location) as (store, ledger):
        change = undoing(ledger, number, options.who, tuning=True)
        event = event_of(ledger, change.target)
        tell(f"{change.action.capitalize()}ing change {event.number}: {event.what}")
        _make(store, ledger, change, options)


@tune.command()
@with_location
def history(
    location: Location,
    size: HistorySize = 50,
    json: Json = False,
) -> None:
    """Show who tuned what and when, newest first.

    Example:
        genrefacet tune history
    """
    from ...indexer.relabel.history import tuning_history

    with _opened(location) as (_, ledger):
        events = tuning_history(ledger, size)
    if json:
        print_json({"changes": [event.to_json() for event in events]})
    elif events:
        print_events(events)
    else:
        tell("No changes yet.")


@tune.command()
@with_location
def export(location: Location) -> None:
    """Print the tuning as JSON Lines, for `tune import`.

    Example:
        genrefacet tune export > tuning.jsonl
    """
    with _opened(location) as (_, ledger):
        settings = ledger.tuning.settings.values()
    for setting in settings:
        print_json(setting.to_json())
    tell(f"Exported {counted(len(settings), 'setting')}.")


@tune.command("import")
@with_location
@_with_options
def import_settings(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="From `tune export`.")],
    location: Location,
    options: ChangeOptions,
) -> None:
    """Add the settings of an exported file, as one change.

    Example:
        genrefacet tune import tuning.jsonl --index other-index
    """
    _set(location, options, lambda drafts: drafts.exported_file(file), file.name, new=True)


@contextmanager
def _opened(location: Location) -> Iterator[tuple[Store, Ledger]]:
    from ...indexer.relabel.labelled_writer import catch_up
    from ...indexer.stores.factory import open_store

    with open_store(location) as store:
        catch_up(store)
        yield store, read_ledger(store)


def _set(
    location: Location,
    options: ChangeOptions,
    draft: Callable[["TuningDrafts"], Iterable[Setting]],
    note: str = "",
    *,
    new: bool = False,
) -> None:
    from ..admin.tuning_drafts import TuningDrafts

    with _opened(location) as (store, ledger):
        drafts = TuningDrafts(store, ledger, new=new)
        change = drafts.change(draft(drafts), options.who, note)
        for one in change.tuning[:_SHOWN]:
            tell(f"  {'-' if one.value is None else '+'} {one.kind} {one.wording}")
        if more := change.tuning[_SHOWN:]:
            removed = sum(one.value is None for one in more)
            tell(f"  and {len(more) - removed:,} more to set, {removed:,} to remove")
        _make(store, ledger, change, options)


def _make(store: Store, ledger: Ledger, change: Change, options: ChangeOptions) -> None:
    from ...indexer.relabel.transactions import carry_out, foresee

    outcome = foresee(store, ledger, change)
    if options.dry_run:
        tell("Nothing was changed: this was a dry run.")
    elif (outcome := carry_out(store, change, outcome)).number is None:
        tell("Nothing to change.")
    elif outcome.applied:
        saved = f"Saved{_as_setting(store, change)}"
        tell(f"{saved}. 'genrefacet tune undo {outcome.number}' takes this change back.")
    else:
        tell(f"Saved as change {outcome.number}. It counts from the running command's next commit.")
    if options.json:
        settings = len(ledger.change(change.target).tuning if change.target else change.tuning)
        print_json({"changed": settings, "change": outcome.number, "applied": outcome.applied})


def _as_setting(store: Store, change: Change) -> str:
    """The id that `remove` takes, lest the change's number be taken for it."""
    if len(change.tuning) != 1:
        return ""
    settings = read_ledger(store).tuning.settings.items()
    return next((f" as setting {id}" for id, one in settings if one == change.tuning[0]), "")
