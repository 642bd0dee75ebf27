"""index: a crawl into an index."""

from typing import Annotated

import typer

from ..core.location import Location
from ..core.tally import Tally
from ..sources.read_options import ReadOptions
from .dictionary_option import Dictionary, read_dictionary
from .options import Json, Models, Paths, Wait, Workers, with_location
from .output import counted, print_json, progress
from .read_options import with_read_options
from .run_report import ReportFile, run_report
from .spark_option import Spark, crawl_for_spark

app = typer.Typer()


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
    from ..relabel.labelled_writer import labelled_writer
    from ..runs.document_builder import DocumentBuilder
    from ..runs.index import IndexRun
    from ..sources.inputs import read_paths
    from ..stores import shelved
    from ..stores.factory import open_store

    # All that can be wrong with the arguments is found before an index is made.
    records = read_paths(paths, reading)
    crawl = None if spark is None else crawl_for_spark(spark, paths, reading, location)
    models = [read_model(path) for path in model or ()]
    words = read_dictionary(dictionary)
    with run_report(report) as run:
        with (
            open_store(location, create=True, shards=shards, replicas=replicas) as store,
            labelled_writer(store, wait=wait) as writer,
            progress("Indexing") as shown,
        ):
            shelved.save_models(store, models)
            if words is not None:
                shelved.save_dictionary(store, words)
            enricher = DocumentBuilder(
                shelved.stored_analyzer(store), shelved.stored_labeller(store)
            )
            if spark and crawl:
                from ..runs.spark.index_run import SparkIndexRun
                from ..runs.spark.session import spark_context

                on_spark = SparkIndexRun(store, writer, location, enricher, run.tally)
                with spark_context(spark) as context:
                    on_spark.index(context, crawl, shown)
            else:
                here = IndexRun(store, writer, enricher, run.tally)
                here.index(records, workers=workers, progress=shown)
        if json:
            print_json(run.tally.to_json())
        run.finish(_headline(run.tally))


def _headline(tally: Tally) -> str:
    return (
        f"Read {counted(tally.read, 'record')}: {tally.indexed:,} indexed, "
        f"{tally.unchanged:,} unchanged, {tally.skipped:,} skipped, {tally.failed:,} failed."
    )
