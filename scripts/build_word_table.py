"""Build the word table that the default method's models share.

    pip install torch transformers
    python -m scripts.build_word_table
    make models

It reads the texts of corpus/train (not their labels) and topics/, and the cue lists in
indexer/classify/data. The encoder's output is kept in .cache/, since it takes five minutes.
A new table makes every model that was trained with the old one unusable, users' own too.
"""

import gzip
import hashlib
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, diags_array

from benchmarks.data import data_file
from genrefacet.indexer.classify.archive import pack
from genrefacet.indexer.classify.examples import read_examples
from genrefacet.indexer.classify.logistic import softmax
from genrefacet.indexer.classify.terms import word_hashes
from genrefacet.indexer.classify.word_table import TABLE_PATH
from genrefacet.indexer.text.analyzer import Analyzer
from genrefacet.indexer.text.normalise import has_unspaced

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CACHE = Path(__file__).parents[1] / ".cache" / "encoded-words.npz"
CUES = TABLE_PATH.parents[1] / "data"
WORDS = 80_000
DIMENSIONS = 160
CONTEXT_WEIGHT = 3  # of the documents that a word stands in, beside the encoder's view of it

ANALYZER = Analyzer()
SPELLING = re.compile(r"[^\W\d_\u3000-\u9fff]{2,24}")


@dataclass(frozen=True, slots=True)
class Text:
    words: Counter[str]
    spellings: set[str]
    site: str = ""
    topic: str = ""


def main() -> None:
    texts = [*corpus_texts(), *topic_texts()]
    topic_cues, genre_cues = read_cues("topic"), read_cues("genre")
    cues = genre_cues | {f"{topic} topic": words for topic, words in topic_cues.items()}
    spellings = choose_words(texts, {word for words in cues.values() for word in words})
    words = list(spellings)
    counts = count_matrix(texts, words)
    pages = np.bincount(counts.indices, minlength=len(words))
    idf = np.log(len(texts) / 2 / (pages + 10)).clip(0.05).astype(np.float32)
    documents = unit_rows(counts @ diags_array(idf))
    unspaced = np.array([has_unspaced(word) for word in words])

    encoded = centred(encode(list(spellings.values())), unspaced, pages * idf + 1)
    alone = unit(principal(encoded, pages, 320, whitening=0.2))
    vectors = alone + CONTEXT_WEIGHT * contexts(alone, documents, unspaced)
    known = np.array([[text.topic == topic for topic in topic_cues] for text in texts])
    topics = topic_leanings(unit(vectors), members(words, topic_cues), documents, known)
    vectors = principal(vectors, pages, DIMENSIONS, whitening=0.15)

    lengths = np.abs(vectors).max(axis=1) / 127
    hashes, order = np.unique(word_hashes(words), return_index=True)
    columns = {
        "idf": idf,
        "lengths": (lengths / lengths.mean()).astype(np.float32),
        "vectors": np.rint(vectors / lengths[:, None]).astype(np.int8),
        "topics": np.rint(topics * 15).astype(np.uint8) * 17,  # 16 levels compress well
        "cues": np.packbits(members(words, cues), axis=1),
    }
    arrays = {"hashes": hashes} | {name: column[order] for name, column in columns.items()}
    version = hashlib.sha256(pack({}, arrays)).hexdigest()[:12]
    header = {"version": version, "topics": list(topic_cues), "cues": list(cues)}
    size = TABLE_PATH.write_bytes(pack(header, arrays))
    print(f"{TABLE_PATH.name}: {len(hashes):,} words, {size / 1e6:.1f} MB, version {version}")


def corpus_texts() -> Iterator[Text]:
    archives = sorted(map(str, data_file("corpus").glob("train-*.warc.zst")))
    for example in read_examples(data_file("corpus/train.tsv"), archives).items:
        page = example.page
        zones = (page.words[zone][:6000] for zone in ("title", "meta", "main", "side"))
        spellings = set(SPELLING.findall(page.text[:20_000]))
        yield Text(Counter(" ".join(zones).split()), spellings, site=example.site or page.url)


def topic_texts() -> Iterator[Text]:
    for path in sorted(data_file("topics").glob("*.jsonl.gz")):
        with gzip.open(path) as lines:
            for row in map(json.loads, lines):
                text = f"{row['title']} {row['text'][:2000]}"
                spellings = set(SPELLING.findall(text))
                yield Text(Counter(ANALYZER.words(text)), spellings, topic=row["topic"])


def read_cues(facet: str) -> dict[str, set[str]]:
    """Name to analysed words. An entry that the analysis splits could never match, and goes."""
    text = re.sub("#.*", "", (CUES / f"{facet}_cues.txt").read_text(encoding="utf-8"))
    parts = re.split(r"\[(\w+)\]", text)[1:]
    return {
        name: {word for word in map(ANALYZER.joined, entries.split()) if word and " " not in word}
        for name, entries in zip(parts[::2], parts[1::2], strict=True)
    }


def choose_words(texts: Sequence[Text], cues: set[str]) -> dict[str, str]:
    """The most useful analysed words, each with its commonest spelling: the encoder needs that."""
    by_site: defaultdict[str, set[str]] = defaultdict(set)
    usefulness: defaultdict[str, float] = defaultdict(float)
    spelt: Counter[str] = Counter()
    for text in texts:
        spelt.update(text.spellings)
        for word in text.words.keys() - by_site[text.site]:
            usefulness[word] += 1 if text.site else 0.4
        if text.site:
            by_site[text.site].update(text.words)
    for spelling, weight in common_words():
        if len(words := ANALYZER.words(spelling)) == 1:
            usefulness[words[0]] += weight
            spelt[spelling] += 1
    commonest: dict[str, str] = {}
    for spelling in sorted(spelt, key=lambda spelling: (-spelt[spelling], spelling)):
        if not has_unspaced(spelling):
            commonest.setdefault(ANALYZER.joined(spelling), spelling)
    ranked = sorted(
        cues | {word for word in usefulness if not word.isdigit()},
        key=lambda word: (word not in cues, -usefulness[word], word),
    )
    return {word: commonest.get(word, word) for word in ranked[:WORDS]}


def common_words() -> Iterator[tuple[str, float]]:
    """Words that our texts may lack, from jieba's dictionary and the encoder's own vocabulary."""
    from huggingface_hub import hf_hub_download

    for line in (files("jieba") / "dict.txt").read_text(encoding="utf-8").splitlines():
        word, count, _ = line.split()
        if int(count) >= 20:
            yield word, int(count) / 100
    tokenizer = json.loads(Path(hf_hub_download(ENCODER, "tokenizer.json")).read_bytes())
    for piece, log_probability in tokenizer["model"]["vocab"]:
        if re.fullmatch("▁[A-Za-zÀ-ÿА-яё]{4,}", piece):
            yield piece[1:], math.exp(log_probability + 13)


def encode(spellings: Sequence[str]) -> np.ndarray:
    import torch
    from transformers import AutoModel, AutoTokenizer

    known: dict[str, np.ndarray] = {}
    if CACHE.exists():
        with np.load(CACHE) as cached:
            known = dict(zip(cached["spellings"].tolist(), cached["vectors"], strict=True))
    tokenizer, encoder = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
    by_length = defaultdict(list)  # so that no batch needs padding
    for spelling in sorted(set(spellings) - known.keys()):
        by_length[len(tokenizer.tokenize(spelling))].append(spelling)
    with torch.inference_mode():
        for alike in by_length.values():
            for batch in (alike[start : start + 128] for start in range(0, len(alike), 128)):
                states = encoder(**tokenizer(batch, return_tensors="pt")).last_hidden_state
                known.update(zip(batch, states.mean(dim=1).numpy(), strict=True))
    CACHE.parent.mkdir(exist_ok=True)
    np.savez(CACHE, spellings=list(known), vectors=np.array(list(known.values())))
    return np.array([known[spelling] for spelling in spellings])


def count_matrix(texts: Sequence[Text], words: Sequence[str]) -> csr_array:
    column = {word: number for number, word in enumerate(words)}
    rows = [[word for word in text.words if word in column] for text in texts]
    counts = [text.words[word] for text, row in zip(texts, rows, strict=True) for word in row]
    columns = [column[word] for row in rows for word in row]
    starts = np.cumsum([0, *map(len, rows)])
    values = 1 + np.log(counts, dtype=np.float32)
    return csr_array((values, columns, starts), (len(texts), len(words)))


def members(words: Sequence[str], lists: dict[str, set[str]]) -> np.ndarray:
    return np.array([[word in listed for listed in lists.values()] for word in words])


def centred(vectors: np.ndarray, unspaced: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """Each script about its own mean, so that a vector tells the subject and not the language."""
    vectors = vectors.copy()
    for script in (unspaced, ~unspaced):
        own_weights = None if weights is None else weights[script]
        vectors[script] -= np.average(vectors[script], axis=0, weights=own_weights)
    return vectors


def principal(vectors: np.ndarray, pages: np.ndarray, size: int, whitening: float) -> np.ndarray:
    variances, axes = np.linalg.eigh((vectors * np.sqrt(pages + 1)[:, None]).T @ vectors)
    return vectors @ (axes[:, -size:] / variances[-size:] ** whitening).astype(np.float32)


def contexts(vectors: np.ndarray, documents: csr_array, unspaced: np.ndarray) -> np.ndarray:
    """The mean of the documents that hold each word. It places names that the encoder cannot."""
    mostly_unspaced = documents @ np.where(unspaced, 1, -1) > 0
    means = centred(unit(documents @ vectors), mostly_unspaced, None)
    return documents.T @ means / (documents.sum(axis=0)[:, None] + 0.1)


def topic_leanings(
    vectors: np.ndarray, cues: np.ndarray, documents: csr_array, known: np.ndarray
) -> np.ndarray:
    """From 0 to 1: a word is near a topic's cues, or stands in documents on that topic."""
    nearest = [np.sort(vectors @ vectors[listed].T)[:, -3:].mean(axis=1) for listed in cues.T]
    by_meaning = np.maximum(cues, (np.transpose(nearest) - 0.45) / 0.55)
    topics = softmax(8 * np.sqrt(documents @ by_meaning))
    topics = np.where(known.any(axis=1, keepdims=True), (topics + known) / 2, topics)
    shares = documents.T @ topics / (documents.sum(axis=0)[:, None] + 0.2)
    return np.maximum(by_meaning, (shares - 0.25) / 0.75).clip(0, 1)


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6)


def unit_rows(rows: csr_array) -> csr_array:
    return csr_array(diags_array(1 / np.sqrt((rows * rows).sum(axis=1) + 1e-9)) @ rows)


if __name__ == "__main__":
    main()
