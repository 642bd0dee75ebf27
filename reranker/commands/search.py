"""search and rerank."""

import typer

app = typer.Typer()
