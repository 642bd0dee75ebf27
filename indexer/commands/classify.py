"""classify: labels for a crawl, with no index."""

from typing import TYPE_CHECKING, Annotated

import typer

from ..core.errors import InputError
from ..sources.read_options import ReadOptions
from .common_options import Json, Models, Paths, Workers
from .crawl_options import Dictionary, Spark, crawl_for_spark, read_dictionary, with_read_options
from .output import counted, print_json, printable, progress
from .run_report import ReportFile, run_report

if TYPE_CHECKING:
    from ..core.document import Document

app = typer.Typer()


@app.command()
@with_read_options
def classify(
    paths: Paths,
    reading: ReadOptions,
    workers: Workers = None,
    model: Models = None,
    dictionary: Dictionary = None,
    spark: Spark = None,
    out: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="With --spark: a new folder for Parquet files."),
    ] = None,
    report: ReportFile = None,
    json: Json = False,
) -> None:
    """Label pages and print them, with no index.

    Examples:
        genrefacet classify page.html
        genrefacet classify crawl.warc.gz --json > documents.jsonl
        genrefacet classify /data/crawl --spark spark://master:7077 --out /data/labelled
    """
    from ..classify.labeller import Labeller
    from ..classify.model_file import read_model
    from ..runs.document_builder import DocumentBuilder, classify_records
    from ..sources.inputs import read_paths
    from ..text.analyzer import Analyzer

    records = read_paths(paths, reading)
    if spark is not None and not out:
        raise InputError("With --spark, documents are written as Parquet. Add --out DIR.")
    if out is not None and spark is None:
        raise InputError("--out is for --spark. Without it, use --json > documents.jsonl.")
    labeller = Labeller([read_model(path) for path in model or ()])
    analyzer = Analyzer(read_dictionary(dictionary) or "")
    builder = DocumentBuilder(analyzer, labeller, "json" if json or out is not None else "labels")
    with run_report(report) as run:
        tally = run.tally
        if spark is not None and out:
            from ..runs.spark.parquet import check_folder, classify_to_parquet
            from ..runs.spark.session import spark_context

            crawl = crawl_for_spark(spark, paths, reading)
            check_folder(out)
            with spark_context(spark) as context, progress("Classifying") as shown:
                classify_to_parquet(context, crawl, builder, out, tally, shown)
            if json:
                counts = {"skipped": tally.skipped, "failed": tally.failed}
                print_json({"read": tally.read, "labelled": tally.indexed, **counts})
        else:
            with progress("Classifying", beside_output=True) as shown:
                for document in tally.kept(classify_records(records, builder, workers=workers)):
                    _print_document(document, json=json)
                    shown(tally.read)
        run.finish(
            f"Read {counted(tally.read, 'record')}: {tally.indexed:,} labelled, "
            f"{tally.skipped:,} skipped, {tally.failed:,} failed."
        )


def _print_document(document: "Document", *, json: bool) -> None:
    if json:
        print_json(document.to_json())
        return
    labels = document.card.labels.values()
    columns = [f"{label.confidence:4.0%} {label.value:<13}" for label in labels]
    line = " ".join([*columns, document.card.url, "", document.page.title]).rstrip()
    print(printable(line))  # noqa: T201 - rich is too slow for a whole crawl
