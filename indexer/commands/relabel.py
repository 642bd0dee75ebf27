"""relabel and its subcommands."""

import typer

app = typer.Typer()
