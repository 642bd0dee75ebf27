"""train, evaluate and explain."""

import typer

app = typer.Typer()
