"""proxy."""

import typer

app = typer.Typer()
