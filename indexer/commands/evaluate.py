"""evaluate: models, or a method by cross-validation, against labelled pages."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..core.errors import InputError
from ..core.schemes import canonical_facet
from ..sources.read_options import ReadOptions
from .common_options import Json, Models, Paths, Workers
from .crawl_options import Spark, with_read_options
from .labelled_pages import (
    METHODS,
    Labels,
    Parameters,
    exit_if_input_failed,
    labelled_pages,
    labelled_pages_on_spark,
)
from .output import print_json, progress, tell
from .output_file import check_writable, replace_file

if TYPE_CHECKING:
    from ..classify.training.examples import Sample
    from ..runs.evaluate import FacetResult, MethodTest, ModelTest

app = typer.Typer()

_FOLDS = 10


def _fold_option(metavar: str, text: str, default: object, least: int | None = None) -> Any:
    return typer.Option(
        metavar=metavar,
        help=text,
        min=least,
        show_default=str(default),
        rich_help_panel="Cross-validation",
    )


@app.command()
@with_read_options
def evaluate(
    labels: Labels,
    paths: Paths,
    reading: ReadOptions,
    models: Models = None,
    facet: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN", help="The facet to score.", show_default="each that has a model"
        ),
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write an HTML page: confusion matrix and calibration."),
    ] = None,
    method: Annotated[str | None, _fold_option("NAME", f"{METHODS}.", "default")] = None,
    folds: Annotated[int | None, _fold_option("N", "Parts, of whole sites.", _FOLDS, 2)] = None,
    repeats: Annotated[int | None, _fold_option("N", "Times, split anew.", 1, 1)] = None,
    parameters: Parameters = None,
    workers: Workers = None,
    spark: Spark = None,
    json: Json = False,
) -> None:
    """Score models against labelled pages, or cross-validate a method on them.

    Example:
        genrefacet evaluate labels.tsv crawl.warc.gz --model kind.model --report kind.html
        genrefacet evaluate labels.tsv crawl.warc.gz --facet kind --folds 10
        genrefacet evaluate texts.jsonl texts.jsonl --method knn --param k=20
    """
    from ..classify.training.label_sheet import LabelSheet
    from ..runs.evaluate import MethodTest, ModelTest

    if method or folds or repeats or parameters:
        if models:
            raise InputError(
                "--model scores a trained model, but --method, --folds, --repeats and --param "
                "train new ones. Leave out one or the other."
            )
        test = MethodTest(method or "default", parameters or (), folds or _FOLDS, repeats or 1)
    elif spark is not None:
        raise InputError("Spark only cross-validates. Add --method knn, or leave out --spark.")
    else:
        test = ModelTest(models or ())
    if report:
        check_writable(report, [labels, *paths, *(models or ())])
    sheet = LabelSheet.read(labels)
    facets = [canonical_facet(facet)] if facet else test.facets_in(sheet)
    sheet = sheet.only(facets)
    with ExitStack() as stack:
        if spark is not None and isinstance(test, MethodTest):
            on_spark = labelled_pages_on_spark(spark, test.trainer, sheet, paths, reading)
            test.trainer, examples = stack.enter_context(on_spark)
        else:
            keep_html = test.reads_html(facets)
            examples = labelled_pages(sheet, paths, reading, workers=workers, keep_html=keep_html)
        results = {name: _run(test, name, examples.of(name)) for name in facets}
    if report:  # first, since a reader such as `head` may end the printing early
        _write_report(report, labels.name, results)
    _show(results, json=json)
    exit_if_input_failed(examples)


def _run(test: "ModelTest | MethodTest", facet: str, sample: "Sample") -> "FacetResult":
    with progress(f"Folds of {facet}") as shown:
        result = test.run(facet, sample, shown)
    if result.never_predicted:
        tell(f"Warning: the {facet} model never predicts {', '.join(result.never_predicted[:8])}.")
    return result


def _show(results: dict[str, "FacetResult"], *, json: bool) -> None:
    if json:
        print_json({facet: result.fields for facet, result in results.items()})
        return
    from .score_tables import print_scores

    for facet, result in results.items():
        print_scores(facet, result.procedure, result.scores)


def _write_report(path: Path, title: str, results: dict[str, "FacetResult"]) -> None:
    from ..classify.training.report import ReportSection, render_report

    sections = [ReportSection(facet, one.procedure, one.scores) for facet, one in results.items()]
    replace_file(path, render_report(title, sections).encode(errors="replace"))
    tell(f"Wrote the report to {path}.")
