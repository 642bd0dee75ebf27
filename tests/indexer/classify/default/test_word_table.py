from dataclasses import replace

import numpy as np
import pytest

from genrefacet.indexer.classify.default.terms import find_keys, word_hashes
from genrefacet.indexer.classify.default.word_table import LATEST_TABLE, pack_vectors, word_table
from genrefacet.indexer.text.analyzer import Analyzer


def test_packed_vectors_keep_their_direction_and_length():
    vectors = np.random.default_rng(0).standard_normal((50, 192)) * np.arange(1, 51)[:, None]
    codes, lengths = pack_vectors(vectors)
    assert codes.shape == (50, 48)
    unpacked = (
        replace(word_table(LATEST_TABLE), codes=codes).vectors(np.arange(50)) * lengths[:, None]
    )
    errors = np.linalg.norm(unpacked - vectors, axis=1) / np.linalg.norm(vectors, axis=1)
    assert errors.max() < 0.42  # four levels leave a normal distribution 0.34 on average


@pytest.mark.parametrize(
    ("word", "topic"),
    [("goalkeeper", "sports"), ("Krankenhaus", "health"), ("股民", "finance")],
)
def test_a_word_votes_for_its_topic_in_any_language(word, topic):
    table = word_table(LATEST_TABLE)
    (row,), (known,) = find_keys(table.hashes, word_hashes(Analyzer().words(word)))
    assert known
    assert table.topic_names[table.votes[row].argmax()] == topic
