"""show, export, stats and delete."""

import typer

app = typer.Typer()
