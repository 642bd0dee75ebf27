"""enrich."""

import signal
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

import typer

from ..core.errors import InputError
from ..core.location import Location
from ..core.tally import Tally
from .common_options import DryRun, Json, Models, Wait, Workers, with_location
from .output import counted, print_json, progress, tell
from .run_report import ReportFile, run_report

app = typer.Typer()

_GENRES_SHOWN = 6


@app.command()
@with_location
def enrich(
    location: Location,
    fields: Annotated[
        str | None,
        typer.Option(
            metavar="ROLE=FIELD,...",
            help="Which fields hold the url, title, and text or html. Dots lead into objects.",
            show_default="as in the last run, or the usual names",
        ),
    ] = None,
    only_missing: Annotated[
        bool, typer.Option("--only-missing", help="Read only the documents that have no labels.")
    ] = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Go on, and label documents as they are written.")
    ] = False,
    interval: Annotated[
        float,
        typer.Option(metavar="SECONDS", min=0.1, max=86400, help="How often --watch looks."),
    ] = 5,
    remove: Annotated[
        bool, typer.Option("--remove", help="Take the labels out again. Corrections are kept.")
    ] = False,
    dry_run: DryRun = False,
    workers: Workers = None,
    model: Models = None,
    wait: Wait = 0,
    report: ReportFile = None,
    json: Json = False,
) -> None:
    """Label an Elasticsearch or OpenSearch index that you already have, where it is.

    The labels go under each document's `genrefacet` key, and its other fields stay as they are.
    Unchanged documents are passed over, so the same command resumes a run that was stopped.

    Examples:
        genrefacet enrich --index http://127.0.0.1:9200/site --fields url=link,title=name,text=body
        genrefacet enrich --index http://127.0.0.1:9200/site --only-missing
        genrefacet enrich --index http://127.0.0.1:9200/site --watch
    """
    if watch and (remove or dry_run):
        raise InputError("--watch keeps writing labels. Leave out --remove and --dry-run.")
    if remove and (only_missing or model):
        raise InputError("--remove takes all labels out. Leave out --only-missing and --model.")
    from ..classify.model_file import read_model
    from ..core.fields import read_fields
    from ..runs.enrich import EnrichOptions, enrich_index, watch_index

    options = EnrichOptions(
        fields=None if fields is None else read_fields(fields),
        models=[read_model(path) for path in model or ()],
        only_missing=only_missing,
        remove=remove,
        dry_run=dry_run,
        workers=workers,
        wait=wait,
    )
    with run_report(report) as summary:
        if watch:
            _until_stopped(watch_index(location, options, summary.tally, interval))
            genres = Counter()
        else:
            with progress("Reading documents") as shown:
                genres = enrich_index(location, options, summary.tally, shown)
        if json:
            print_json(summary.tally.to_json())
        if genres:
            tell(_genre_mix(genres))
        summary.finish(_headline(summary.tally, remove=remove, dry_run=dry_run))


def _until_stopped(rounds: Iterator[int]) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        tell(f"Labelled {counted(next(rounds), 'document')}. Watching for more (Ctrl-C stops).")
        for labelled in filter(None, rounds):
            tell(f"{time.strftime('%F %T')} Labelled {counted(labelled, 'document')}.")


def _genre_mix(genres: Counter[str]) -> str:
    shown = [f"{genre} {count:,}" for genre, count in genres.most_common(_GENRES_SHOWN)]
    rest = len(genres) - len(shown)
    return f"Genres: {', '.join(shown)}{f', and {rest} more' if rest else ''}."


def _headline(tally: Tally, *, remove: bool, dry_run: bool) -> str:
    done = "cleared of labels" if remove else "labelled"
    return (
        f"Read {counted(tally.read, 'document')}: {tally.indexed:,} "
        f"{'would be ' if dry_run else ''}{done}, {tally.unchanged:,} unchanged, "
        f"{tally.skipped:,} skipped, {tally.failed:,} failed."
        f"{' Nothing was changed: this was a dry run.' if dry_run else ''}"
    )
