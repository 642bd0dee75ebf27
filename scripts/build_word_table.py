"""Build the word table that the default method's models share.

    pip install torch transformers
    python -m scripts.build_word_table

It reads the texts of corpus/train (not their labels) and topics/, and the cue lists in
indexer/classify/data. The table is written beside the earlier ones, which users' models still read.
"""

import hashlib
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array

from genrefacet.indexer.classify.default.solvers import DesignMatrix, fit_svm
from genrefacet.indexer.classify.default.terms import word_hashes
from genrefacet.indexer.classify.default.word_table import VOTE_STEP, pack_vectors, table_path
from genrefacet.indexer.classify.methods import softmax
from genrefacet.indexer.classify.model_archive import pack
from genrefacet.indexer.text.folding import has_unspaced

from .table_encoders import ENGLISH, MULTILINGUAL, encode, english_vocabulary
from .table_words import Text, choose_words, corpus_texts, read_cues, topic_texts

DIMENSIONS = 192
CONTEXT_WEIGHT = 3  # of the documents that a word stands in, beside the encoders' view of it
ENGLISH_WEIGHT = 0.6  # of the English encoder, in an English word's vector
MARGIN_ODDS = 4  # the log-odds that an SVM's margin of 1 is taken for
FEWEST_TEXTS = 8  # of a language, for its own mean to be taken out


def main() -> None:
    texts = [*corpus_texts(), *topic_texts()]
    topic_cues, genre_cues = read_cues("topic"), read_cues("genre")
    cues = genre_cues | {f"{topic} topic": words for topic, words in topic_cues.items()}
    spellings = choose_words(texts, {word for words in cues.values() for word in words})
    words = list(spellings)
    counts = count_matrix(texts, words)
    languages = np.array([text.lang for text in texts])
    pages = np.bincount(counts.indices, minlength=len(words))
    idf = rarity(counts, languages)
    documents = unit_rows(counts @ diags_array(idf))

    encoded = encoded_words(list(spellings.values()), counts, languages, pages * idf + 1)
    alone = unit(principal(encoded, pages, 320, whitening=0.2))
    vectors = alone + CONTEXT_WEIGHT * contexts(alone, documents, languages)
    known = np.array([[text.topic == topic for topic in topic_cues] for text in texts])
    topics = topic_leanings(unit(vectors), members(words, topic_cues), documents, known)
    votes = topic_votes(vectors, documents, known)
    vectors = principal(vectors, pages, DIMENSIONS, whitening=0.3)

    # Turned at random, all axes have about one spread, and so four levels suit them all.
    rotation = np.linalg.qr(np.random.default_rng(0).standard_normal((DIMENSIONS, DIMENSIONS))).Q
    codes, lengths = pack_vectors(vectors @ rotation)
    hashes, order = np.unique(word_hashes(words), return_index=True)
    columns = {
        "idf": idf.astype(np.float16).astype(np.float32),
        "lengths": (lengths / lengths.mean()).astype(np.float16).astype(np.float32),
        "codes": codes,
        "topics": np.rint(topics * 15).astype(np.uint8) * 17,  # 16 levels compress well
        "votes": np.rint(votes / VOTE_STEP).clip(-127, 127).astype(np.int8),
        "cues": np.packbits(members(words, cues), axis=1),
    }
    arrays = {"hashes": hashes} | {name: column[order] for name, column in columns.items()}
    digest = hashlib.sha256(pack({}, arrays)).hexdigest()[:12]
    header = {"version": digest, "topics": list(topic_cues), "cues": list(cues)}
    size = table_path(digest).write_bytes(pack(header, arrays))
    print(f"{table_path(digest).name}: {len(hashes):,} words, {size / 1e6:.1f} MB")
    print(f"Now set LATEST_TABLE in word_table.py to '{digest}', and run `make models`.")


def count_matrix(texts: Sequence[Text], words: Sequence[str]) -> csr_array:
    column = {word: number for number, word in enumerate(words)}
    rows = [[word for word in text.words if word in column] for text in texts]
    counts = [text.words[word] for text, row in zip(texts, rows, strict=True) for word in row]
    columns = [column[word] for row in rows for word in row]
    starts = np.cumsum([0, *map(len, rows)])
    values = 1 + np.log(counts, dtype=np.float32)
    return csr_array((values, columns, starts), (len(texts), len(words)))


def rarity(counts: csr_array, languages: np.ndarray) -> np.ndarray:
    """IDF in the language where a word is commonest: `und` is rare among all texts, yet empty."""
    present = counts.sign()
    shares = (present.sum(axis=0) + 10) / len(languages)
    for language in set(languages):
        rows = np.flatnonzero(languages == language)
        # Less one, since a single page says nothing of a language's habits.
        shares = np.maximum(shares, (present[rows].sum(axis=0) - 1) / (len(rows) + 10))
    return np.log(0.5 / shares).clip(0.05).astype(np.float32)


def members(words: Sequence[str], lists: dict[str, set[str]]) -> np.ndarray:
    return np.array([[word in listed for listed in lists.values()] for word in words])


def encoded_words(
    spellings: Sequence[str], counts: csr_array, languages: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The multilingual encoder's vectors. The English one knows more, and is turned to fit them."""
    unspaced = np.array([has_unspaced(spelling) for spelling in spellings])
    vectors = centred(encode(MULTILINGUAL, spellings), unspaced, weights)
    vocabulary = english_vocabulary()
    # Latin words on Chinese pages are English too. Other languages have few texts, so count more.
    for_english = np.where(np.isin(languages, ["en", "zh"]), 1, -3)
    english = [
        row
        for row, (spelling, uses) in enumerate(zip(spellings, for_english @ counts, strict=True))
        if spelling.isascii() and (uses > 0 or spelling.lower() in vocabulary)
    ]
    ours, theirs = vectors[english], encode(ENGLISH, [spellings[row] for row in english])
    theirs -= np.average(theirs, axis=0, weights=weights[english])
    left, _, right = np.linalg.svd((theirs.T * np.sqrt(weights[english])) @ ours)  # Procrustes
    theirs = theirs @ (left @ right * np.linalg.norm(ours) / np.linalg.norm(theirs))
    vectors[english] = (1 - ENGLISH_WEIGHT) * ours + ENGLISH_WEIGHT * theirs
    return vectors


def centred(vectors: np.ndarray, groups: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each group about its own mean, so that a vector tells the subject and not the language."""
    vectors = vectors.copy()
    for group in set(groups):
        own = groups == group
        vectors[own] -= np.average(vectors[own], axis=0, weights=weights[own])
    return vectors


def principal(vectors: np.ndarray, pages: np.ndarray, size: int, whitening: float) -> np.ndarray:
    variances, axes = np.linalg.eigh((vectors * np.sqrt(pages + 1)[:, None]).T @ vectors)
    return vectors @ (axes[:, -size:] / variances[-size:] ** whitening).astype(np.float32)


def contexts(vectors: np.ndarray, documents: csr_array, languages: np.ndarray) -> np.ndarray:
    """The mean of the documents that hold each word. It places names that the encoders cannot."""
    _, groups, sizes = np.unique(languages, return_inverse=True, return_counts=True)
    groups[sizes[groups] < FEWEST_TEXTS] = -1
    means = centred(unit(documents @ vectors), groups, np.ones(len(groups)))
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


def topic_votes(vectors: np.ndarray, documents: csr_array, known: np.ndarray) -> np.ndarray:
    """An SVM on the topic-labelled texts' words and vectors, folded into log-odds for each word.

    Through the vectors, it reaches words and languages that those texts lack.
    """
    rows = np.flatnonzero(known.any(axis=1))
    terms, targets = documents[rows], known[rows].astype(np.float32)
    dense = np.hstack([terms @ vectors, np.ones((len(rows), 1))]).astype(np.float32)
    scale = np.repeat(np.float32([0.5, 0.3, 1]), [len(vectors), vectors.shape[1], 1])
    design = DesignMatrix(terms, dense, np.zeros(len(vectors), np.float32), scale)
    targets *= np.sqrt(targets.sum() / targets.shape[1] / (targets.sum(axis=0) + 1))
    weights = fit_svm(design, targets)
    for _ in range(3):  # one run stops short of the optimum on so many texts
        weights = fit_svm(design, targets, weights)
    votes = weights[: len(vectors)] + vectors @ weights[len(vectors) : -1]
    return MARGIN_ODDS * (votes - votes.mean(axis=1, keepdims=True))


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6)


def unit_rows(rows: csr_array) -> csr_array:
    return csr_array(diags_array(1 / np.sqrt((rows * rows).sum(axis=1) + 1e-9)) @ rows)


if __name__ == "__main__":
    main()
