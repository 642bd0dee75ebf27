"""train: labelled pages to a model file."""

import shlex
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from ..core.schemes import canonical_facet
from ..sources.read_options import ReadOptions
from .common_options import Json, Paths, Workers
from .crawl_options import Spark, with_read_options
from .labelled_pages import (
    METHODS,
    Labels,
    Parameters,
    exit_if_input_failed,
    labelled_pages,
    labelled_pages_on_spark,
)
from .output import counted, print_json, printable, tell
from .output_file import check_writable, replace_file

app = typer.Typer()

_PAGES_FOR_A_USEFUL_LABEL = 20


@app.command()
@with_read_options
def train(
    labels: Labels,
    paths: Paths,
    facet: Annotated[str, typer.Option(metavar="COLUMN", help="The column of LABELS to learn.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The model file to write.")],
    reading: ReadOptions,
    method: Annotated[str, typer.Option(metavar="NAME", help=f"{METHODS}.")] = "default",
    parameters: Parameters = None,
    workers: Workers = None,
    spark: Spark = None,
    json: Json = False,
) -> None:
    """Learn a facet from labelled pages. Labels written parent/child train two levels.

    Example:
        genrefacet train labels.tsv crawl.warc.gz --facet kind --out kind.model
        genrefacet index crawl.warc.gz --model kind.model
    """
    from ..classify.training.label_sheet import LabelSheet
    from ..classify.training.trainer import Trainer, learnable_labels

    facet = canonical_facet(facet)
    trainer = Trainer.from_options(method, parameters or ())
    check_writable(out, [labels, *paths])
    sheet = LabelSheet.read(labels).only([facet])
    learnable_labels(facet, sheet.counts(facet))
    with ExitStack() as stack:
        if spark is None:
            keep_html = trainer.reads_html
            examples = labelled_pages(sheet, paths, reading, workers=workers, keep_html=keep_html)
        else:
            on_spark = labelled_pages_on_spark(spark, trainer, sheet, paths, reading)
            trainer, examples = stack.enter_context(on_spark)
        sample = examples.of(facet)
        counts = Counter(sample.labels)
        learnt = {label: counts[label] for label in learnable_labels(facet, counts)}
        left_out = {label: count for label, count in sorted(counts.items()) if label not in learnt}
        _warn_of_rare_labels(learnt, left_out)
        sample = sample.with_labels(learnt)
        tell(f"Training on {counted(len(sample), 'page')}...")
        replace_file(out, trainer.train(facet, sample).content)

    if json:
        print_json({
            "facet": facet,
            "method": trainer.method,
            "parameters": trainer.parameters,
            "pages": len(sample),
            "sites": len(set(sample.sites) - {""}),
            "classes": learnt,
            "left_out": left_out,
            "unmatched": len(examples.unmatched),
            "failed": len(examples.failed),
        })  # fmt: skip
    else:
        for label, count in learnt.items():
            typer.echo(f"{count:>8,}  {printable(label)}")
    tell(f"Learnt {len(learnt)} labels of {facet} from {counted(len(sample), 'page')}.")
    tell(f"Apply them with: genrefacet index PATH --model {shlex.quote(str(out))}")
    exit_if_input_failed(examples)


def _warn_of_rare_labels(learnt: dict[str, int], left_out: dict[str, int]) -> None:
    if left_out:
        tell(f"Warning: too few pages to learn, and so left out: {_listed(left_out)}.")
    if rare := {label: n for label, n in learnt.items() if n < _PAGES_FOR_A_USEFUL_LABEL}:
        tell(f"Warning: few pages, so expect mistakes, for: {_listed(rare)}.")


def _listed(counts: dict[str, int], most: int = 8) -> str:
    named = ", ".join(f"{label} ({count})" for label, count in list(counts.items())[:most])
    return named + (f" and {len(counts) - most} more" if len(counts) > most else "")
