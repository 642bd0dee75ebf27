"""train, evaluate and explain."""

import typer

from .evaluate import evaluate
from .explain import explain
from .train import train

app = typer.Typer()
for command in (train, evaluate, explain):
    app.command()(command)
