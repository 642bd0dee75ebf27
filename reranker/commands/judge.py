"""The `judge` command."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from ...indexer.commands.common_options import Json, with_location
from ...indexer.commands.filter_options import with_filters
from ...indexer.commands.output import console, counted, print_json, printable, progress, tell
from ...indexer.core.location import Location
from ...indexer.core.selection import Filters
from ..query.options import SearchOptions
from .shared_flags import with_search_options

app = typer.Typer()

_MEASURES = {"first": "first", "top3": "top 3", "mrr": "MRR", "ndcg": "nDCG"}
_SHOWN = 20


@app.command()
@with_location
@with_filters
@with_search_options(has_index=True)
def judge(
    location: Location,
    filters: Filters,
    options: SearchOptions,
    queries: Annotated[
        Path,
        typer.Argument(metavar="QUERIES", help="JSON Lines of query and relevant, or TREC topics."),
    ],
    qrels: Annotated[
        Path | None, typer.Argument(metavar="[QRELS]", help="The judgments of TREC topics.")
    ] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="OPTION=VALUE", help="Compare with this setting. Repeat for more."),
    ] = None,
    against_index: Annotated[
        str | None, typer.Option(metavar="FOLDER|URL", help="Compare with another index.")
    ] = None,
    depth: Annotated[
        int, typer.Option(min=3, max=1000, metavar="N", help="How many hits count.")
    ] = 10,
    json: Json = False,
) -> None:
    """Score the search against your own judgments, or compare two settings query by query.

    Examples:
        genrefacet judge queries.jsonl
        genrefacet judge queries.jsonl --against tuned=false
        genrefacet judge topics.tsv qrels.txt --view flat --against-index other-index
    """
    from ...indexer.relabel.labelled_writer import catch_up
    from ...indexer.semantic.index_encoder import stored_encoder
    from ...indexer.stores.factory import open_store
    from ...indexer.stores.protocol import Store
    from ...indexer.stores.shelved import query_analyzer
    from ...indexer.stores.stored_tuning import stored_tuning
    from ...indexer.text.decoding import read_text_file
    from .. import pipeline
    from ..admin import judging
    from ..admin.judgments import read_judgments

    graded = (read_text_file(qrels), str(qrels)) if qrels else ()
    judged = read_judgments(read_text_file(queries), str(queries), *graded)
    options = replace(options, filters=filters)
    other_options = judging.other_options(against or (), options)

    def verdicts(store: Store, options: SearchOptions) -> list[judging.Verdict]:
        catch_up(store)
        search = partial(
            pipeline.search, store, query_analyzer(store), encoder=stored_encoder(store)
        )
        tuned = options.under(stored_tuning(store.shelf))
        with progress("Searching") as shown:
            return judging.judge(search, judged.queries, tuned, depth, shown)

    with open_store(location) as store:
        others = None
        if against or against_index:
            with open_store(replace(location, index=against_index or location.index)) as other:
                others = verdicts(other, other_options)
        report = judging.report(store, judged, verdicts(store, options), others)
    if json:
        print_json(report)
    else:
        _print_report(report, " ".join([*filter(None, [against_index]), *(against or ())]), depth)
    if absent := report["not_indexed_pages"]:
        pages = counted(len(absent), "relevant page")
        tell(f"Warning: the index lacks {pages}, such as {absent[0]}. Check their URLs.")
    if left_out := judged.left_out:
        topics = counted(len(left_out), "topic")
        tell(f"Warning: left out {topics}, such as {left_out[0]}, that only one file has.")


def _print_report(report: dict[str, Any], other_name: str, depth: int) -> None:
    from rich.table import Column, Table

    count, against = report["queries"], report.get("against")
    columns = (Column(name, justify="right") for name in _MEASURES.values())
    table = Table(f"{count:,} {'query' if count == 1 else 'queries'}", *columns, box=None)
    table.pad_edge = False
    for name, means in (("as given", report), (printable(other_name), against)):
        if means:
            table.add_row(name, *(f"{means[measure]:.3f}" for measure in _MEASURES))
    console().print(table)
    if against:
        better, worse, chance = (against[key] for key in ("better", "worse", "p"))
        console().print(
            f"\nThe second is better on {better:,} and worse on {worse:,} "
            f"(sign test, p = {chance:.2g})."
        )
        rows = [row for row in report["by_query"] if row["ndcg"] != row["against"]["ndcg"]]
        rows.sort(key=lambda row: -abs(row["ndcg"] - row["against"]["ndcg"]))
    else:
        rows = sorted((r for r in report["by_query"] if r["rank"] != 1), key=lambda r: r["mrr"])
    if rows:
        where = "they differ" if against else "it is not first"
        console().print(f"\nThe rank of the first relevant page, where {where}:")
    for row in rows[:_SHOWN]:
        sides = (row, row["against"]) if against else (row,)
        ranks = " → ".join(f"{side['rank'] or f'>{depth}':>4}" for side in sides)
        console().print(printable(f"{ranks}  {row['query']}"), soft_wrap=True)
    if more := len(rows[_SHOWN:]):
        console().print(f"and {more:,} more, which --json lists")
