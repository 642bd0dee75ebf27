"""enrich."""

import typer

app = typer.Typer()
