"""An encoder that needs no extra: the mean of a text's words in the shipped word table."""

from collections.abc import Sequence

import numpy as np

from ..classify.default.terms import word_hashes
from ..classify.default.word_table import word_table
from ..text.analyzer import Analyzer
from ..text.folding import has_han
from .vectors import as_bytes

_TABLE = "144217aa41d7"  # indexes hold its vectors, so it stays when a later table comes
_LONGEST_WORD = 40
_MEANS_SHARE = 0.25  # of a nearness; the rest compares word with word
_SAME_WORD = 0.99  # a cosine
_HELD_BY_ALL = 0.5  # what a word counts for if every text has it


class TableEncoder:
    def __init__(self) -> None:
        self._table, self._analyzer = word_table(_TABLE), Analyzer()

    def query(self, text: str) -> bytes:
        return as_bytes(self._mean(self._rows(text)))

    def passages(self, texts: Sequence[str], threads: int | None = None) -> list[bytes]:
        return list(map(self.query, texts))

    def knows(self, word: str) -> bool:
        words = [word] if has_han(word) else self._analyzer.words(word[:_LONGEST_WORD])
        return len(self._table.words.find(word_hashes(words))[1]) == len(words) > 0

    def has_a_word_of(self, text: str) -> bool:
        return len(self._rows(text)) > 0

    def nearness(self, query: str, texts: Sequence[str]) -> list[float]:
        """Up to 1 for each text. Each word of the query is paired with the text's nearest."""
        table, asked, each = self._table, self._rows(query), list(map(self._rows, texts))
        if not (len(asked) and each):
            return [0.0] * len(texts)
        words = np.unique(asked)
        sought = _unit(table.vectors(words))
        pairs = np.array(
            [(sought @ _unit(table.vectors(rows)).T).max(axis=1, initial=0) for rows in each]
        )
        held = (pairs > _SAME_WORD).mean(axis=0)
        weights = np.sqrt(table.idf.take(words), dtype=np.float32) * (1 - _HELD_BY_ALL * held)
        by_words = pairs @ weights / (weights.sum() or 1)
        by_means = _unit(np.array(list(map(self._mean, each)))) @ _unit(self._mean(asked))
        return (_MEANS_SHARE * by_means + (1 - _MEANS_SHARE) * by_words).tolist()

    def _mean(self, rows: np.ndarray) -> np.ndarray:
        table = self._table
        weights = table.idf.take(rows).astype(np.float32) * table.lengths.take(rows)
        return weights @ table.vectors(rows)

    def _rows(self, text: str) -> np.ndarray:
        words = [word for word in self._analyzer.words(text) if len(word) <= _LONGEST_WORD]
        return self._table.words.find(word_hashes(words))[1]


def _unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths, lengths, 1)
