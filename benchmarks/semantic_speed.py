"""What meaning costs. Exits 1 if a ratio is on the wrong side of its limit.

models   our encoder and cross-encoder beside the same models in sentence-transformers, on one
         thread. It needs `pip install sentence-transformers`.
search   a search with vectors beside one without, at 100,000 pages. To embed so many would take
         hours, so each page gets noisy copies of the vectors of real passages.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from statistics import median

import numpy as np

from genrefacet.indexer.core.document import Document, Vectors
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.semantic import DEFAULT_CROSS_ENCODER, DEFAULT_ENCODER
from genrefacet.indexer.semantic.index_encoder import VectorOptions, record_encoder, stored_encoder
from genrefacet.indexer.semantic.loading import load_cross_encoder, load_encoder
from genrefacet.indexer.semantic.passages import passages
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.stores.vector_texts import vectors_key
from genrefacet.indexer.text.analyzer import Analyzer
from genrefacet.reranker.pipeline import search
from genrefacet.reranker.query.options import SearchOptions

from .data import data_file, json_lines
from .stores import QUERIES, TEXTS, made_documents
from .timing import best_of

LEAST_SPEED_UP = 2.0
MOST_SEARCH_COST = 3.0
VECTORS_A_PAGE = 4
QUESTION = "what did the government say about the economy?"


def real_passages(count: int) -> list[str]:
    """Half in Chinese and half in English, each from a text of its own."""
    records = (json_lines(data_file(name)) for name in TEXTS.values())
    chosen = (one for each in records for one in each[:: len(each) // (count // 2)][: count // 2])
    return [next(passages(record["text"])) for record in chosen]


def measure_models() -> bool:
    import sentence_transformers
    import torch

    torch.set_num_threads(1)
    texts = real_passages(64)
    encoder, judge = load_encoder(DEFAULT_ENCODER), load_cross_encoder(DEFAULT_CROSS_ENCODER)
    plain_encoder = sentence_transformers.SentenceTransformer(DEFAULT_ENCODER, device="cpu")
    plain_judge = sentence_transformers.CrossEncoder(DEFAULT_CROSS_ENCODER, device="cpu")
    pairs = [(QUESTION, text) for text in texts]
    rivals = {
        "encoder": (partial(encoder.passages, texts, 1), partial(plain_encoder.encode, texts)),
        "cross-encoder": (
            partial(judge.scores, QUESTION, texts, 600, 1),
            partial(plain_judge.predict, pairs),
        ),
    }
    met = True
    for name, (ours, plain) in rivals.items():
        best, own = best_of({"ours": ours, "plain": plain}), ours()
        numbers = np.frombuffer(b"".join(own), np.int8) if name == "encoder" else own
        theirs = plain()
        theirs = theirs / np.abs(theirs).max(axis=1, keepdims=True) if theirs.ndim > 1 else theirs
        print(
            f"{name}: {1000 * best['ours'] / len(texts):.1f} ms a passage, "
            f"{best['plain'] / best['ours']:.2f} x as fast; "
            f"the results correlate by {np.corrcoef(numbers, theirs.ravel())[0, 1]:.3f}"
        )
        met &= best["plain"] / best["ours"] >= LEAST_SPEED_UP
    return met


def encoded_documents(count: int) -> Iterator[Document]:
    real = load_encoder(DEFAULT_ENCODER).passages(real_passages(400))
    rows = np.frombuffer(b"".join(real), np.int8).reshape(len(real), -1)
    chance = np.random.default_rng(0)
    for document in made_documents(count, Analyzer()):
        own = rows[chance.integers(len(rows), size=VECTORS_A_PAGE)]
        noisy = (own + chance.normal(0, 20, own.shape)).clip(-127, 127).astype(np.int8)
        vectors = Vectors(vectors_key(document), rows.shape[1], noisy.tobytes())
        yield replace(document, vectors=vectors)


def measure_search(index: str, count: int) -> bool:
    analyzer, location = Analyzer(), Location(index)
    with open_store(location, create=True) as store:
        if not stored_encoder(store):
            with store.writer() as writer:
                writer.put(encoded_documents(count))
                writer.commit()
                record_encoder(store, VectorOptions())
        clock = time.perf_counter if location.is_server else time.process_time
        timings = []
        for query in QUERIES:
            asked = partial(search, store, analyzer, query, SearchOptions())
            rivals = {"words": asked, "vectors": partial(asked, stored_encoder(store))}
            timings.append(best_of(rivals, rounds=5, clock=clock))
    words, vectors = (median(each[way] for each in timings) for way in ("words", "vectors"))
    print(
        f"median: {1000 * vectors:.1f} ms, {vectors / words:.2f} x {1000 * words:.1f} ms by words"
    )
    return vectors / words <= MOST_SEARCH_COST


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("subject", choices=["models", "search"])
    parser.add_argument("--pages", type=int, default=100_000)
    parser.add_argument("--index", help="to search: a folder or URL, filled if new, and kept")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.subject == "models":
            met = measure_models()
        else:
            met = measure_search(arguments.index or folder, arguments.pages)
    sys.exit(0 if met else "A ratio is on the wrong side of its limit.")


if __name__ == "__main__":
    main()
