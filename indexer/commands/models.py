"""train, evaluate and explain."""

import typer

from . import evaluate, explain, train

app = typer.Typer()
for command in (train, evaluate, explain):
    app.add_typer(command.app)
