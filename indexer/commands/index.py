"""index and classify."""

import typer

app = typer.Typer()
