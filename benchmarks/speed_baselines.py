"""What genrefacet's speed is compared with."""

import logging
from functools import cache
from pathlib import Path

import jieba
import lxml.html
import orjson
import trafilatura
from lxml.etree import ParserError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC
from warcio.archiveiterator import ArchiveIterator

from genrefacet.indexer.core.document import Document
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.elastic.connection import Connection
from genrefacet.indexer.runs.document_builder import DocumentBuilder, in_batches
from genrefacet.indexer.sources.label_files import read_labels
from genrefacet.indexer.stores.server.mapping import build_source

from .data import data_file

_BULK_BYTES = 4_000_000

jieba.setLogLevel(logging.ERROR)
logging.getLogger("trafilatura").setLevel(logging.CRITICAL)


def parse_with_lxml(raws: list[RawPage]) -> None:
    """The floor: the bytes are in memory, and nothing is done with the trees."""
    for raw in raws:
        try:
            lxml.html.document_fromstring(raw.html)
        except ParserError:
            continue


def label_with_usual_tools(crawl: Path, pipelines: list[Pipeline]) -> None:
    """What a user would write: genre and topic for each page, though no index."""
    texts = list(_segmented_texts(crawl).values())
    for pipeline in pipelines:
        pipeline.predict(texts)


@cache
def usual_pipelines(crawl: Path) -> list[Pipeline]:
    """Fitted on the pages that are timed, which makes no difference to their speed."""
    texts = _segmented_texts(crawl)
    files = [read_labels(data_file(f"corpus/{split}.tsv")) for split in ("train", "dev")]
    rows = [row for file in files for row in file.rows if row.url in texts]
    return [
        make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC()).fit(
            [texts[row.url] for row in rows], [row.labels[facet] for row in rows]
        )
        for facet in ("genre", "topic")
    ]


def _segmented_texts(crawl: Path) -> dict[str, str]:
    texts = {}
    with crawl.open("rb") as file:
        for record in ArchiveIterator(file):
            text = trafilatura.extract(record.content_stream().read()) or ""
            texts[record.rec_headers["WARC-Target-URI"]] = " ".join(jieba.cut(text))
    return texts


def bulk_bodies(raws: list[RawPage]) -> list[bytes]:
    """The finished documents, ready to send."""
    bodies, enrich = [b""], DocumentBuilder()
    for batch in in_batches(raws):
        for document in enrich([raw for raw in batch if isinstance(raw, RawPage)]):
            if isinstance(document, Document):
                if len(bodies[-1]) > _BULK_BYTES:
                    bodies.append(b"")
                for line in ({"index": {"_id": document.card.id}}, build_source(document)):
                    bodies[-1] += orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE)
    return bodies


def load_in_bulk(connection: Connection, bodies: list[bytes]) -> None:
    for body in bodies:
        if connection.request("POST", [connection.index, "_bulk"], body).json["errors"]:
            raise RuntimeError("the server refused documents of the plain load")
    connection.refresh()
