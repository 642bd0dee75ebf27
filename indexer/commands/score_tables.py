"""An evaluation's scores on the terminal."""

from rich.table import Column, Table
from rich.text import Text

from ..classify.training.evaluation import Scores
from .output import console, counted, printable

_CONFUSIONS_SHOWN = 5


def print_scores(facet: str, procedure: str, scores: Scores) -> None:
    out = console()
    headline = (
        f": accuracy {scores.accuracy:.3f}, macro-F1 {scores.macro_f1:.3f}, "
        f"calibration error {scores.calibration_error:.3f}, on {counted(scores.pages, 'page')}"
    )
    out.print(Text.assemble((facet, "bold"), headline), soft_wrap=True)
    out.print(Text(printable(procedure), "dim"), soft_wrap=True)
    out.print()
    out.print(_class_table(scores))
    if scores.confusions:
        out.print("\n Commonest confusions", style="bold")
    for confusion in scores.confusions[:_CONFUSIONS_SHOWN]:
        line = f"{confusion.pages:>6g}  {confusion.label} taken for {confusion.predicted}"
        out.print(printable(line))
    out.print()


def _class_table(scores: Scores) -> Table:
    numbers = (Column(name, justify="right") for name in ("precision", "recall", "F1", "pages"))
    table = Table(Column("label", overflow="fold"), *numbers, box=None)
    for label, own in scores.per_class.items():
        shares = (f"{share:.3f}" for share in (own.precision, own.recall, own.f1))
        table.add_row(Text(printable(label)), *shares, f"{own.support:,}")
    return table
