"""index and classify."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.errors import InputError
from ..sources.options import ReadOptions
from ..stores.location import Location
from .options import Json, Models, Paths, Wait, Workers, with_location
from .output import counted, print_json, printable, progress
from .read_options import with_read_options
from .run_report import ReportFile, index_headline, run_report
from .spark_option import Spark

if TYPE_CHECKING:
    from ..core.document import Document
    from ..core.records import Record
    from ..core.tally import Tally
    from ..enricher import Enricher
    from ..spark.crawl import Crawl

app = typer.Typer()

Dictionary = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A user dictionary of Chinese words, in jieba's format."),
]


@app.command()
@with_location
@with_read_options
def index(
    paths: Paths,
    location: Location,
    reading: ReadOptions,
    workers: Workers = None,
    model: Models = None,
    dictionary: Dictionary = None,
    shards: Annotated[
        int | None, typer.Option(min=1, help="Shards of a new index on a server.")
    ] = None,
    replicas: Annotated[
        int | None, typer.Option(min=0, help="Replicas of a new index on a server.")
    ] = None,
    wait: Wait = 0,
    spark: Spark = None,
    report: ReportFile = None,
    json: Json = False,
) -> None:
    """Label the pages of a crawl and add them to the index.

    Unchanged pages are passed over, so the same command resumes a run that was stopped.
    The index keeps a model or dictionary given here, and later runs use it.

    Examples:
        genrefacet index crawl.warc.gz mirror/ pages.jsonl
        genrefacet index crawl.warc.gz --index http://127.0.0.1:9200/pages
        genrefacet index /data/crawl --index http://search:9200/pages --spark spark://master:7077
    """
    from ..classify.model_file import read_model
    from ..enricher import Enricher
    from ..pipeline import IndexRun
    from ..relabel.writing import labelled_writer
    from ..sources.reading import read_paths
    from ..stores import recipe
    from ..stores.opening import open_store

    # All that can be wrong with the arguments is found before an index is made.
    records = read_paths(paths, reading)
    crawl = None if spark is None else _crawl_for_spark(spark, paths, reading, location)
    models = [read_model(path) for path in model or ()]
    words = _read_dictionary(dictionary)
    with run_report(report) as run:
        with (
            open_store(location, create=True, shards=shards, replicas=replicas) as store,
            labelled_writer(store, wait=wait) as writer,
            progress("Indexing") as shown,
        ):
            recipe.save_models(store, models)
            if words is not None:
                recipe.save_dictionary(store, words)
            enricher = Enricher(recipe.stored_analyzer(store), recipe.stored_labeller(store))
            if spark and crawl:
                from ..spark.indexing import SparkIndexRun
                from ..spark.session import spark_context

                on_spark = SparkIndexRun(store, writer, location, enricher, run.tally)
                with spark_context(spark) as context:
                    on_spark.index(context, crawl, shown)
            else:
                here = IndexRun(store, writer, enricher, run.tally)
                here.index(records, workers=workers, progress=shown)
        if json:
            print_json(run.tally.to_json())
        run.finish(index_headline(run.tally))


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
    from ..enricher import Enricher
    from ..sources.reading import read_paths
    from ..text.analyzer import Analyzer

    records = read_paths(paths, reading)
    if spark is not None and not out:
        raise InputError("With --spark, documents are written as Parquet. Add --out DIR.")
    if out is not None and spark is None:
        raise InputError("--out is for --spark. Without it, use --json > documents.jsonl.")
    labeller = Labeller([read_model(path) for path in model or ()])
    analyzer = Analyzer(_read_dictionary(dictionary) or "")
    enricher = Enricher(analyzer, labeller, labels_only=not json and out is None)
    with run_report(report) as run:
        tally = run.tally
        if spark is not None and out:
            _write_parquet(spark, _crawl_for_spark(spark, paths, reading), enricher, out, tally)
            if json:
                counts = {"skipped": tally.skipped, "failed": tally.failed}
                print_json({"read": tally.read, "labelled": tally.indexed, **counts})
        else:
            _print_documents(records, enricher, tally, workers=workers, json=json)
        run.finish(
            f"Read {counted(tally.read, 'record')}: {tally.indexed:,} labelled, "
            f"{tally.skipped:,} skipped, {tally.failed:,} failed."
        )


def _print_documents(
    records: "Iterable[Record]",
    enricher: "Enricher",
    tally: "Tally",
    *,
    workers: int | None,
    json: bool,
) -> None:
    from ..core.document import Document
    from ..enricher import classify_records

    with progress("Classifying", beside_output=True) as shown:
        for outcome in classify_records(records, enricher, workers=workers):
            if not isinstance(outcome, Document):
                tally.leave_out(outcome)
                continue
            tally.indexed += 1
            if json:
                print_json(outcome.to_json())
            else:
                print(_one_line(outcome))  # noqa: T201 - rich is too slow for a whole crawl
            shown(tally.read)


def _write_parquet(
    master: str, crawl: "Crawl", enricher: "Enricher", out: str, tally: "Tally"
) -> None:
    from ..spark.parquet import check_folder, classify_to_parquet
    from ..spark.session import spark_context

    check_folder(out)
    with spark_context(master) as context, progress("Classifying") as shown:
        classify_to_parquet(context, crawl, enricher, out, tally, shown)


def _crawl_for_spark(
    master: str, paths: list[str], reading: ReadOptions, location: Location | None = None
) -> "Crawl":
    from ..spark.crawl import Crawl
    from ..spark.indexing import check_location
    from ..spark.session import check_spark

    if location:
        check_location(location)
    crawl = Crawl.of(paths, reading)
    check_spark(master)
    return crawl


def _read_dictionary(path: Path | None) -> str | None:
    from ..text.decoding import read_text_file

    return read_text_file(path) if path else None


def _one_line(document: "Document") -> str:
    labels = document.card.labels.values()
    columns = [f"{label.confidence:4.0%} {label.value:<13}" for label in labels]
    return printable(" ".join([*columns, document.card.url, "", document.page.title]).rstrip())
