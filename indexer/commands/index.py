"""index: a crawl into an index."""

from typing import Annotated

import typer

from ..core.location import Location
from ..core.tally import Tally
from ..sources.read_options import ReadOptions
from .common_options import Json, Models, Paths, Wait, Workers, with_location
from .crawl_options import Dictionary, Spark, crawl_for_spark, read_dictionary, with_read_options
from .output import counted, print_json, progress
from .run_report import ReportFile, run_report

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
    from ..runs.index import IndexOptions, index_records
    from ..sources.inputs import read_paths
    from ..stores.factory import open_store

    # All that can be wrong with the arguments is found before an index is made.
    records = read_paths(paths, reading)
    crawl = None if spark is None else crawl_for_spark(spark, paths, reading, location)
    models = [read_model(path) for path in model or ()]
    options = IndexOptions(models, read_dictionary(dictionary), workers, wait)
    with run_report(report) as run:
        with (
            open_store(location, create=True, shards=shards, replicas=replicas) as store,
            progress("Indexing") as shown,
        ):
            if spark and crawl:
                from ..runs.spark.index_run import index_on_spark

                index_on_spark(spark, store, location, crawl, options, run.tally, shown)
            else:
                index_records(store, records, options, run.tally, shown)
        if json:
            print_json(run.tally.to_json())
        run.finish(_headline(run.tally))


def _headline(tally: Tally) -> str:
    return (
        f"Read {counted(tally.read, 'record')}: {tally.indexed:,} indexed, "
        f"{tally.unchanged:,} unchanged, {tally.skipped:,} skipped, {tally.failed:,} failed."
    )
