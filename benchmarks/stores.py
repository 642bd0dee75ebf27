"""Speed of the stores, as ratios to a baseline in the same run.

- write: CPU time to put real pages into the embedded store, and to update their cards, against
  an lxml parse of each; and the index's size against the crawl's.
- search: a grouped search with exact counts, against the engine's own top 10 with a count.
  The documents are sentences of the shared topic sets, drawn at random, with random labels.
- suggest: suggestions for the start of each of those queries, against the same top 10.
"""

import argparse
import random
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median, quantiles

import lxml.html
import tantivy

from genrefacet.indexer.classify.labeller import Labeller
from genrefacet.indexer.core.document import Card, Document
from genrefacet.indexer.core.labels import Label
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.page import MAIN, TITLE, Page
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.core.selection import Filters, Selection
from genrefacet.indexer.core.urls import page_id
from genrefacet.indexer.runs.document_builder import DocumentBuilder
from genrefacet.indexer.sources.inputs import read_paths
from genrefacet.indexer.stores.embedded import tantivy_query
from genrefacet.indexer.stores.embedded.reader import open_index
from genrefacet.indexer.stores.embedded.schema import build_schema
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.stores.plan import plan
from genrefacet.indexer.stores.protocol import Store, page_count
from genrefacet.indexer.stores.server import query_dsl
from genrefacet.indexer.stores.server.store import ServerStore
from genrefacet.indexer.text.analyzer import Analyzer
from genrefacet.indexer.text.queries import parse_query
from genrefacet.reranker.pipeline import search
from genrefacet.reranker.query.suggestions import suggest

from .data import data_file, json_lines
from .timing import best_of

TEXTS = {"zh": "topics/zh-thucnews.jsonl.gz", "en": "topics/en-bbc.jsonl.gz"}
GENRES = ("news", "blog", "knowledge", "shop", "discussion", "official", "faq", "links", "images")
TOPICS = ("society", "business", "sports", "technology", "health", "education", "travel")
SITES = 20_000
QUERIES = (
    *("中国", "市场", "比赛", "学生", "手机", "北京 房价", "基金 投资", "电影", "游戏", "的"),
    *("people", "government", "year", "film", "market", "mobile phone", "election", "the"),
    *("world cup", "music"),
)


def measure_writing(pages: int) -> None:
    records = read_paths([str(data_file("corpus/dev.warc.zst"))])
    raws = list(islice((record for record in records if isinstance(record, RawPage)), pages))
    enriched = DocumentBuilder(Analyzer(), Labeller())(raws)
    documents = [each for each in enriched if isinstance(each, Document)]
    sizes, chance = [], random.Random(0)

    def put(folder: str) -> None:
        with open_store(Location(folder), create=True) as store, store.writer() as writer:
            writer.put(documents)
            writer.commit()

    def put_afresh() -> None:
        with tempfile.TemporaryDirectory() as folder:
            put(folder)
            sizes.append(sum(path.stat().st_size for path in Path(folder).rglob("*")))

    def update(folder: str) -> None:
        labels = {"genre": Label("blog", chance.random(), "rule")}
        with open_store(Location(folder)) as store, store.writer() as writer:
            writer.update(replace(each.card, labels=labels) for each in documents)
            writer.commit()

    def parse() -> None:
        for raw in raws:
            lxml.html.document_fromstring(raw.html or "<p>")

    with tempfile.TemporaryDirectory() as kept:
        put(kept)
        best = best_of({"parse": parse, "put": put_afresh, "update": partial(update, kept)})
    for name in ("put", "update"):
        print(f"{name}: {best[name] / best['parse']:.2f} x an lxml parse, {len(raws)} pages")
    print(f"index size: {sizes[0] / sum(len(raw.html or '') for raw in raws):.0%} of the HTML")


def made_documents(count: int, analyzer: Analyzer) -> Iterator[Document]:
    chance, sentences = random.Random(0), {}
    for lang, name in TEXTS.items():
        texts = " ".join(record["text"] for record in json_lines(data_file(name)))
        pieces = [piece for piece in re.split(r"[。！？\n]|\. ", texts) if 10 < len(piece) < 200]
        sentences[lang] = [(piece, analyzer.joined(piece)) for piece in pieces]
    for number in range(count):
        lang = chance.choice(list(TEXTS))
        (title, title_words), *body = chance.choices(sentences[lang], k=chance.randint(2, 5))
        text, words = (" ".join(part) for part in zip(*body, strict=True))
        url = f"http://www.site{int(SITES ** chance.random())}.example/{number}"
        genre = GENRES[int(len(GENRES) * chance.random() ** 2)]
        labels = {"genre": Label(genre, 0.9), "topic": Label(chance.choice(TOPICS), 0.9)}
        page = Page(url, title, text, text, lang=lang, words={TITLE: title_words, MAIN: words})
        yield Document(
            Card(page_id(url), url, {}, labels), replace(page, signature=chance.getrandbits(64))
        )


def plain_search(store: Store, selection: Selection) -> Callable[[], object]:
    """The engine's own top 10 and count for the same query, with the ten documents fetched."""
    if isinstance(store, ServerStore):
        query = query_dsl.translate(plan(selection))
        body = {"query": query, "track_total_hits": True, "_source": ["url", "title"]}
        return partial(store.connection.request, "POST", [store.connection.index, "_search"], body)
    searcher = open_index(Path(store.name, "pages")).searcher()
    parsed: tantivy.Query = tantivy_query.translate(plan(selection), build_schema())
    return lambda: [searcher.doc(address) for _, address in searcher.search(parsed, 10).hits]


def suggest_for_start(store: Store, analyzer: Analyzer, query: str) -> object:
    return suggest(store, analyzer, query[: max(len(query) * 2 // 3, 1)], Filters())


SUBJECTS: dict[str, Callable[[Store, Analyzer, str], object]] = {
    "search": search,
    "suggest": suggest_for_start,
}


def measure_searching(subject: str, index: str, count: int) -> None:
    analyzer, location = Analyzer(), Location(index)
    clocks = {"elapsed": time.perf_counter}
    if not location.is_server:
        clocks["CPU"] = time.process_time  # more than the elapsed time, as the counts have a thread
    with open_store(location, create=True) as store:
        if not page_count(store):
            with store.writer() as writer:
                writer.put(made_documents(count, analyzer))
                writer.commit()
        print(f"{page_count(store):,} documents")
        for kind, clock in clocks.items():
            timings = [_time_query(subject, store, analyzer, query, clock) for query in QUERIES]
            for label, summary in (("median", median), ("95th percentile", _high)):
                plain, whole = (summary(list(each)) for each in zip(*timings, strict=True))
                print(
                    f"{kind} time, {label}: {subject} {whole * 1000:.1f} ms, "
                    f"{whole / plain:.2f} x a plain top 10 ({plain * 1000:.1f} ms)"
                )


def _time_query(
    subject: str, store: Store, analyzer: Analyzer, query: str, clock: Callable[[], float]
) -> tuple[float, float]:
    rivals = {
        "plain": plain_search(store, parse_query(query, analyzer)),
        "whole": partial(SUBJECTS[subject], store, analyzer, query),
        "between rounds": partial(_forget, store),
    }
    _forget(store)
    best = best_of(rivals, rounds=7, clock=clock)
    return best["plain"], best["whole"]


def _forget(store: Store) -> None:
    """A server would answer a repeated count from its caches."""
    if isinstance(store, ServerStore):
        caches = {"request": "true", "query": "true"}
        store.connection.request("POST", [store.connection.index, "_cache", "clear"], params=caches)


def _high(values: list[float]) -> float:
    return quantiles(values, n=20, method="inclusive")[-1]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("subject", choices=["write", *SUBJECTS])
    parser.add_argument("--pages", type=int, default=1000, help="for write")
    parser.add_argument("--documents", type=int, default=1_000_000, help="to search")
    parser.add_argument("--index", help="to search: a folder or URL, filled if empty, and kept")
    arguments = parser.parse_args()
    if arguments.subject == "write":
        measure_writing(arguments.pages)
    else:
        with tempfile.TemporaryDirectory() as folder:
            measure_searching(arguments.subject, arguments.index or folder, arguments.documents)


if __name__ == "__main__":
    main()
