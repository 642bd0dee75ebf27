"""relabel: the subcommands that correct labels, keep rules and retrain models."""

import typer

from . import corrections, files, groups, models, rules

relabel = typer.Typer(
    name="relabel",
    no_args_is_help=True,
    help="""Correct labels, by page, group or rule, and have the models learn from it.

    Examples:
        genrefacet relabel groups
        genrefacet relabel review
        genrefacet relabel set https://example.org/help.html --genre faq
        genrefacet relabel rule add 'example.org/forum/*' --genre discussion
        genrefacet relabel undo
    """,
)
for commands in (corrections, groups, files, models, rules):
    relabel.add_typer(commands.app)

app = typer.Typer()
app.add_typer(relabel)
