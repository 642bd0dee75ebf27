"""relabel rule add, list and remove."""

import sys
from collections.abc import Mapping
from typing import Annotated

import typer

from ...core.location import Location
from ..common_options import Json, with_location
from ..output import console, print_json, printable, tell
from .change_options import ChangeOptions, New, with_change_options, with_labels
from .confirmation import make_change, opened, pattern_hint

app = typer.Typer(
    name="rule",
    no_args_is_help=True,
    help="""Label pages by URL pattern, those indexed now and later.

    A correction beats a rule, and a rule beats the model. Of two rules, the one whose pattern
    has more characters besides * wins; if they have as many, the newer.

    Example:
        genrefacet relabel rule add 'example.org/forum/*' --genre discussion
    """,
)


@app.command()
@with_location
@with_change_options
@with_labels
def add(
    pattern: Annotated[
        str, typer.Argument(metavar="PATTERN", help="A URL in which * stands for any text.")
    ],
    location: Location,
    labels: Mapping[str, str],
    options: ChangeOptions,
    new: New = False,
) -> None:
    """Give labels to every page whose URL matches a pattern, now and later.

    Without a scheme, a pattern matches both http and https. On a terminal, this asks first.

    Examples:
        genrefacet relabel rule add 'example.org/forum/*' --genre discussion
        genrefacet relabel rule add '*/jobs/*' --topic jobs --dry-run
    """
    from ...relabel.proposals import adding_rule

    with opened(location, finish=not options.dry_run) as (index, ledger):
        change = adding_rule(index, ledger, pattern, labels, options.who, new=new)
        outcome = make_change(index, ledger, change, options, ask=sys.stdin.isatty())
    if change.rules and not outcome.matched:
        tell(f"No indexed page matches. {pattern_hint(pattern)}")
    elif change.rules and not outcome.changed:
        tell("Every page that matches keeps the label of a correction or of another rule.")
    elif change.rules and "*" not in pattern:
        tell(pattern_hint(pattern))


@app.command("list")
@with_location
def list_rules(location: Location, json: Json = False) -> None:
    """Show the rules: the patterns, strongest first, and then the groups.

    Example:
        genrefacet relabel rule list
    """
    from rich.table import Column, Table

    with opened(location) as (_, ledger):
        rules = ledger.overrides.strongest_first
    if json:
        print_json({"rules": [rule.to_json() for rule in rules]})
    elif rules:
        columns = (Column(name, overflow="fold") for name in ("id", "pattern", "labels"))
        table = Table(*columns, box=None, pad_edge=False)
        for rule in rules:
            labels = ", ".join(f"{facet}={value}" for facet, value in rule.labels.items())
            table.add_row(str(rule.id), printable(rule.pattern.text), printable(labels))
        console().print(table)
    else:
        tell("No rules yet. Add one with 'genrefacet relabel rule add'.")


@app.command()
@with_location
@with_change_options
def remove(
    rules: Annotated[list[str], typer.Argument(metavar="RULE...", help="Rules, by id or pattern.")],
    location: Location,
    options: ChangeOptions,
) -> None:
    """Remove rules, which brings back the labels that lay under them.

    Examples:
        genrefacet relabel rule remove 3
        genrefacet relabel rule remove 'example.org/forum/*'
    """
    from ...relabel.proposals import removing_rules

    with opened(location, finish=not options.dry_run) as (index, ledger):
        make_change(index, ledger, removing_rules(ledger, rules, options.who), options)
