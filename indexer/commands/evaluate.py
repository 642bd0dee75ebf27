"""evaluate: models, or a method by cross-validation, against labelled pages."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..core.errors import InputError
from ..core.labels import Spelling
from ..core.schemes import GENRE, TOPIC, canonical_facet
from ..sources.read_options import ReadOptions
from .crawl_options import Spark, with_read_options
from .labelled_pages import (
    METHODS,
    Labels,
    Parameters,
    exit_if_input_failed,
    labelled_pages,
    labelled_pages_on_spark,
)
from .options import Json, Models, Paths, Workers
from .output import counted, print_json, progress, tell
from .output_file import check_writable, replace_file

if TYPE_CHECKING:
    from ..classify.training.evaluation import Scores
    from ..classify.training.examples import Sample
    from ..classify.training.label_sheet import LabelSheet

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

    if method or folds or repeats or parameters:
        if models:
            raise InputError(
                "--model scores a trained model, but --method, --folds, --repeats and --param "
                "train new ones. Leave out one or the other."
            )
        test = _CrossValidation(
            method or "default", parameters or (), folds or _FOLDS, repeats or 1
        )
    elif spark is not None:
        raise InputError("Spark only cross-validates. Add --method knn, or leave out --spark.")
    else:
        test = _ModelTest(models or ())
    if report:
        check_writable(report, [labels, *paths, *(models or ())])
    sheet = LabelSheet.read(labels)
    facets = [canonical_facet(facet)] if facet else test.facets_in(sheet)
    sheet = sheet.only(facets)
    with ExitStack() as stack:
        if spark is not None and isinstance(test, _CrossValidation):
            on_spark = labelled_pages_on_spark(spark, test.trainer, sheet, paths, reading)
            test.trainer, examples = stack.enter_context(on_spark)
        else:
            keep_html = test.reads_html(facets)
            examples = labelled_pages(sheet, paths, reading, workers=workers, keep_html=keep_html)
        results = {name: test.run(name, examples.of(name)) for name in facets}
    if report:  # first, since a reader such as `head` may end the printing early
        _write_report(report, labels.name, results)
    _show(results, json=json)
    exit_if_input_failed(examples)


@dataclass(frozen=True, slots=True)
class _Result:
    scores: "Scores"
    fields: dict[str, Any]
    procedure: str


class _ModelTest:
    def __init__(self, files: Sequence[Path]) -> None:
        from ..classify.labeller import Labeller
        from ..classify.model_file import read_model

        models = [read_model(file) for file in files]
        self._labeller = Labeller(models)
        self._files = {model.facet: file for model, file in zip(models, files, strict=True)}

    def facets_in(self, sheet: "LabelSheet") -> list[str]:
        """A model that was named must have its column; a shipped one need not."""
        facets = [f for f in self._labeller.facets if f in self._files or sheet.has_labels(f)]
        if not facets:
            raise InputError(
                f"There is no model for any column of {sheet.path} ({', '.join(sheet.columns)}). "
                "Give one with --model, or cross-validate with --facet COLUMN --folds 10."
            )
        return facets

    def reads_html(self, facets: Sequence[str]) -> bool:
        from ..classify.training.trainer import reads_html

        return any(reads_html(self._labeller.model(facet)) for facet in facets)

    def run(self, facet: str, sample: "Sample") -> _Result:
        from ..classify.training.evaluation import evaluate_classifier

        classifier = self._labeller.model(facet).classifier
        labels = list(map(Spelling(classifier.classes).of, sample.labels))
        if unknown := sorted(set(labels) - set(classifier.classes)):
            tell(f"Warning: the {facet} model never predicts {', '.join(unknown[:8])}.")
        scores = evaluate_classifier(classifier, sample.pages, labels)
        model = self._files[facet].name if facet in self._files else "the shipped model"
        return _Result(scores, scores.to_json(), f"Predicted by {model}.")


class _CrossValidation:
    def __init__(self, method: str, parameters: Sequence[str], folds: int, repeats: int) -> None:
        from ..classify.training.trainer import Trainer

        self.trainer = Trainer.from_options(method, parameters)
        self._name = " ".join([method, *parameters])
        self._folds = folds
        self._repeats = repeats

    def facets_in(self, sheet: "LabelSheet") -> list[str]:
        from ..classify.training.label_sheet import SITE_COLUMN

        built_in = [facet for facet in (GENRE, TOPIC) if sheet.has_labels(facet)]
        others = [column for column in sheet.columns if column != SITE_COLUMN]
        if not built_in and len(others) != 1:
            raise InputError(
                f"Say with --facet which column of {sheet.path} to learn: {', '.join(others)}."
            )
        return built_in or others

    def reads_html(self, facets: Sequence[str]) -> bool:
        return self.trainer.reads_html

    def run(self, facet: str, sample: "Sample") -> _Result:
        from collections import Counter

        from ..classify.training.cross_validation import cross_validate
        from ..classify.training.trainer import learnable_labels

        learnable_labels(facet, Counter(sample.labels))
        with progress(f"Folds of {facet}") as show:
            done = cross_validate(self.trainer, sample, self._folds, self._repeats, show)
        split = "site" if done.by_site else "page, as there are not several sites"
        procedure = f"Method {self._name}, cross-validated in {done.folds} folds, split by {split}."
        if self._repeats > 1:
            procedure += (
                f" Means of {counted(self._repeats, 'repeat')}, whose accuracy runs from "
                f"{min(done.accuracies):.3f} to {max(done.accuracies):.3f}."
            )
        return _Result(done.scores, done.to_json(), procedure)


def _show(results: dict[str, _Result], *, json: bool) -> None:
    if json:
        print_json({facet: result.fields for facet, result in results.items()})
        return
    from .score_tables import print_scores

    for facet, result in results.items():
        print_scores(facet, result.procedure, result.scores)


def _write_report(path: Path, title: str, results: dict[str, _Result]) -> None:
    from ..classify.training.report import ReportSection, render_report

    sections = [ReportSection(facet, one.procedure, one.scores) for facet, one in results.items()]
    replace_file(path, render_report(title, sections).encode(errors="replace"))
    tell(f"Wrote the report to {path}.")
