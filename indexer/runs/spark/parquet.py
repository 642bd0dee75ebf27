"""Classifying on Spark, into Parquet files."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson

from ...core.document import Document
from ...core.errors import GenrefacetError, InputError
from ...core.iterators import Progress
from ...core.records import Record
from ...core.tally import Tally
from ..document_builder import DocumentBuilder, classify_records
from .crawl import Crawl
from .tasks import Account, PartTally, watched, workers_for_attempt

if TYPE_CHECKING:
    from pyspark import SparkContext


def columns(facets: Sequence[str]) -> dict[str, str]:
    """Document.to_json's fields and their types. A record's own fields are one JSON text."""
    labels = {
        facet + suffix: kind
        for facet in facets
        for suffix, kind in (("", "string"), ("_confidence", "double"), ("_source", "string"))
    }
    return {
        **dict.fromkeys(("id", "url", "host", "site", "title"), "string"),
        **labels,
        **dict.fromkeys(("lang", "published", "captured", "last_seen", "file"), "string"),
        "media_type": "string",
        "noindex": "boolean",
        "offset": "bigint",
        "keywords": "array<string>",
        "features": "map<string,double>",
        **dict.fromkeys(("main_text", "text", "extra"), "string"),
    }


def check_folder(out: str) -> None:
    """Refuse a folder that holds anything or cannot be written. Spark checks a URL itself."""
    if "://" in out:
        return
    folder = Path(out).absolute()
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{out} exists and is not an empty folder. Give --out a new name.")
        nearest = next(path for path in (folder, *folder.parents) if path.exists())
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}. Give another --out.") from error


def classify_to_parquet(
    context: "SparkContext",
    crawl: Crawl,
    builder: DocumentBuilder,
    out: str,
    tally: Tally,
    progress: Progress = lambda _: None,
) -> None:
    """Write a row for each page, and account for every record in the tally."""
    from pyspark.accumulators import AddingAccumulatorParam
    from pyspark.sql import SparkSession

    schema = columns(builder.labeller.facets)
    shared = context.broadcast(builder)
    # A write returns nothing, so accounts come back beside it, and each part's is taken once.
    accounts = context.accumulator([], AddingAccumulatorParam([]))  # pyright: ignore
    with watched(context, progress) as done:

        def rows(part: int, records: Iterable[Record]) -> Iterator[tuple[Any, ...]]:
            own = PartTally()
            outcomes = classify_records(records, shared.value, workers=workers_for_attempt())
            yield from (_row(document, schema) for document in own.tally.kept(outcomes))
            accounts.add([(part, own.account())])
            done.add(own.tally.read)

        labelled = crawl.spread(context).mapPartitionsWithIndex(rows)
        declared = ", ".join(f"`{name}` {kind}" for name, kind in schema.items())
        table = SparkSession(context).createDataFrame(labelled, declared, verifySchema=False)
        _write(table, out)
    by_part: dict[int, Account] = dict(accounts.value)
    if len(by_part) != labelled.getNumPartitions():
        raise GenrefacetError(f"{out} is written, but Spark lost the counts of some of its parts.")
    for part in sorted(by_part):
        by_part[part].add_to(tally)


def _write(table: Any, out: str) -> None:
    if "://" in out:
        table.write.parquet(out, mode="errorifexists")
    else:
        check_folder(out)  # again, since Spark took a while to start; it may exist, if empty
        table.write.parquet(f"file://{Path(out).absolute()}", mode="append")


def _row(document: Document, names: Iterable[str]) -> tuple[Any, ...]:
    fields = replace(document, extra={}).to_json()
    fields["features"] = {name: float(value) for name, value in fields["features"].items()}
    fields["extra"] = orjson.dumps(dict(document.extra)).decode() if document.extra else None
    return tuple(fields[name] for name in names)
