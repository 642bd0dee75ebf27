"""index: a crawl into an index."""

import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..core.errors import InputError, StoreError
from ..core.location import Location
from ..core.tally import Tally
from ..sources.read_options import ReadOptions
from .common_options import Json, Models, Wait, Workers, Yes, with_location
from .crawl_options import Dictionary, Spark, crawl_for_spark, read_dictionary, with_read_options
from .output import confirm, counted, print_json, progress, tell
from .run_report import ReportFile, run_report

if TYPE_CHECKING:
    from ..runs.sync import Removal
    from ..semantic.index_encoder import VectorOptions

app = typer.Typer()


def _on_server(text: str, **settings: Any) -> Any:
    return typer.Option(help=text, rich_help_panel="On a server", **settings)


@app.command()
@with_location
@with_read_options
def index(
    location: Location,
    reading: ReadOptions,
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH...", help="Crawl files or folders; - is standard input."),
    ] = None,
    include: Annotated[
        list[str] | None,
        typer.Option(metavar="GLOB", help="Take only URLs that match; * stands for any text."),
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Leave out URLs that match.")
    ] = None,
    sync: Annotated[
        bool,
        typer.Option("--sync", help="Then remove the pages of its hosts that the input lacks."),
    ] = False,
    force: Annotated[
        bool,
        typer.Option("--force", help="Sync even if the input was cut short or most pages go."),
    ] = False,
    yes: Yes = False,
    content_selector: Annotated[
        list[str] | None,
        typer.Option(metavar="CSS", help="Take what matches as a page's main text; '' for none."),
    ] = None,
    ignore_selector: Annotated[
        list[str] | None,
        typer.Option(metavar="CSS", help="Drop what matches from each page; '' for none."),
    ] = None,
    workers: Workers = None,
    model: Models = None,
    dictionary: Dictionary = None,
    search_fields: Annotated[
        str | None, typer.Option(metavar="A,B", help="The records' own fields to search too.")
    ] = None,
    filter_fields: Annotated[
        str | None, typer.Option(metavar="A,B", help="The records' own fields to filter and count.")
    ] = None,
    semantic: Annotated[
        bool,
        typer.Option("--semantic", help="Store vectors too, to search by meaning. Needs no PATH."),
    ] = False,
    encoder: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The model that makes them: on the hub, a folder, or word-table."
        ),
    ] = None,
    max_passages: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=1000,
            metavar="N",
            help="Passages of a page that get a vector.",
            show_default="8",
        ),
    ] = None,
    shards: Annotated[int | None, _on_server("Shards of a new index.", min=1, metavar="N")] = None,
    replicas: Annotated[
        int | None, _on_server("Replicas of a new index.", min=0, metavar="N")
    ] = None,
    readable_text: Annotated[
        bool | None, _on_server("Keep a text field for the server's other clients; on at first.")
    ] = None,
    wait: Wait = 0,
    spark: Spark = None,
    report: ReportFile = None,
    json: Json = False,
) -> None:
    """Label the pages of a crawl and add them to the index.

    Unchanged pages are passed over, so the same command resumes a run that was stopped.
    The index keeps a model, dictionary, selector, field or encoder given here for later runs.

    Examples:
        genrefacet index crawl.warc.gz mirror/ pages.jsonl
        genrefacet index --semantic
        genrefacet index this-week.warc.gz --exclude '*/tag/*' --sync
        genrefacet index crawl.warc.gz --index http://127.0.0.1:9200/pages
        genrefacet index /data/crawl --index http://search:9200/pages --spark spark://master:7077
    """
    from ..classify.model_file import read_model
    from ..page.extractors.selected import checked_selectors
    from ..relabel.patterns import UrlFilter
    from ..runs.index import IndexOptions, index_records
    from ..runs.last_run import save_last_run
    from ..runs.sync import Sync
    from ..semantic.vector_pass import pages_with_vectors
    from ..sources.inputs import read_again, read_paths
    from ..stores.factory import open_store
    from ..stores.record_fields import field_names

    # All that can be wrong with the arguments is found before an index is made.
    paths, semantic = paths or [], bool(semantic or encoder or max_passages)
    if not paths and (sync or spark or not semantic):
        raise InputError("Missing argument 'PATH...'. Try 'genrefacet index --help'.")
    if force and not sync:
        raise InputError("--force only applies to --sync. Add --sync, or leave it out.")
    approval = _Approval(force, asks=not yes and "-" not in paths and sys.stdin.isatty())
    records = read_paths(paths, reading)
    crawl = None if spark is None else crawl_for_spark(spark, paths, reading, location)
    models = [read_model(path) for path in model or ()]
    options = IndexOptions(
        models,
        read_dictionary(dictionary),
        workers,
        wait,
        content_selectors=checked_selectors(content_selector) if content_selector else None,
        ignore_selectors=checked_selectors(ignore_selector) if ignore_selector else None,
        urls=UrlFilter.of(include or (), exclude or ()),
        sync=Sync(paths, approval) if sync else None,
        reread=partial(read_again, paths, reading),
        readable_text=readable_text,
        search_fields=field_names(search_fields),
        filter_fields=field_names(filter_fields, filtered=True),
        vectors=_vector_options(location, encoder, max_passages) if semantic else None,
    )
    with run_report(report) as run:
        with (
            open_store(location, create=bool(paths), shards=shards, replicas=replicas) as store,
            progress("Indexing") as shown,
            progress("Making vectors") as encoded,
        ):
            options = replace(options, vector_progress=encoded)
            if spark and crawl:
                from ..runs.spark.index_run import index_on_spark

                index_on_spark(spark, store, location, crawl, options, run.tally, shown)
            else:
                index_records(store, records, options, run.tally, shown)
            if paths:
                save_last_run(store.shelf, paths, run.tally, run.examples)
            if semantic:
                tell(f"{counted(pages_with_vectors(store), 'page')} can be found by meaning.")
        if json:
            print_json(run.tally.to_json() | ({"removed": run.tally.removed} if sync else {}))
        try:
            run.finish(_headline(run.tally, synced=sync and not approval.refusal))
        finally:
            if run.tally.gone:
                tell(
                    f"The input has a 404 or 410 for {counted(run.tally.gone, 'indexed page')}, "
                    "which the report lists. --sync removes such pages."
                )
            if approval.refusal:
                raise InputError(approval.refusal)


def _vector_options(
    location: Location, encoder: str | None, max_passages: int | None
) -> "VectorOptions":
    """The model loads now, so that no index is made if it cannot."""
    from ..semantic import DEFAULT_ENCODER
    from ..semantic.index_encoder import VectorOptions, full_name, stored_encoder
    from ..semantic.loading import load_encoder
    from ..stores.factory import open_store

    recorded = None
    with suppress(StoreError), open_store(location) as store:
        recorded = stored_encoder(store)
    load_encoder(full_name(encoder or (recorded.name if recorded else DEFAULT_ENCODER)))
    return VectorOptions(encoder, max_passages)


@dataclass(slots=True)
class _Approval:
    """Says what a sync would remove. A refusal waits until the run has been summed up."""

    force: bool
    asks: bool
    refusal: str = ""

    def __call__(self, removal: "Removal") -> bool:
        if not removal.ids:
            return True
        pages = f"{len(removal.ids):,} of {counted(removal.covered, 'page')}"
        tell(f"The input no longer holds {pages}, such as:")
        for url in removal.sample:
            tell(f"  {url}")
        if removal.doubt and not self.force:
            self.refusal = (
                f"--sync removed nothing: {pages} would go, and {removal.doubt}. "
                "Give the whole crawl, narrow the sync with --include, or add --force."
            )
            return False
        try:
            confirm("Remove them?", yes=not self.asks)
        except InputError:
            self.refusal = "--sync removed nothing. Answer y, or add --yes, to go ahead."
        return not self.refusal


def _headline(tally: Tally, *, synced: bool) -> str:
    return (
        f"Read {counted(tally.read, 'record')}: {tally.indexed:,} indexed, "
        f"{tally.unchanged:,} unchanged, {tally.skipped:,} skipped, {tally.failed:,} failed."
        + (f" Removed {counted(tally.removed, 'page')}." if synced else "")
    )
