"""An evaluation as one HTML page that needs no other file, no script and no network."""

from collections.abc import Sequence
from typing import NamedTuple

from ...core.templates import templates_beside
from .evaluation import Scores


class ReportSection(NamedTuple):
    facet: str
    procedure: str  # a sentence that says how the predictions were made
    scores: Scores


def render_report(title: str, sections: Sequence[ReportSection]) -> str:
    templates = templates_beside(__file__)
    templates.filters["score"] = "{:.3f}".format
    templates.filters["amount"] = lambda pages: f"{pages:,.1f}".removesuffix(".0")
    templates.globals["confusion_matrix"] = confusion_matrix
    return templates.get_template("evaluation.html").render(title=title, sections=sections)


def confusion_matrix(scores: Scores) -> dict[str, dict[str, float]]:
    """Given label to predicted label to pages. A label that was never given has no row."""
    matrix = {
        label: dict.fromkeys(scores.per_class, 0.0) | {label: own.recall * own.support}
        for label, own in scores.per_class.items()
        if own.support
    }
    for confusion in scores.confusions:
        matrix[confusion.label][confusion.predicted] = confusion.pages
    return matrix
