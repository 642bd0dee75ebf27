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


class TableEncoder:
    def __init__(self) -> None:
        self._table, self._analyzer = word_table(_TABLE), Analyzer()

    def query(self, text: str) -> bytes:
        table, rows = self._table, self._rows(text)
        weights = table.idf.take(rows).astype(np.float32) * table.lengths.take(rows)
        return as_bytes(weights @ table.vectors(rows))

    def passages(self, texts: Sequence[str], threads: int | None = None) -> list[bytes]:
        return list(map(self.query, texts))

    def knows(self, word: str) -> bool:
        words = [word] if has_han(word) else self._analyzer.words(word[:_LONGEST_WORD])
        return len(self._table.words.find(word_hashes(words))[1]) == len(words) > 0

    def _rows(self, text: str) -> np.ndarray:
        words = [word for word in self._analyzer.words(text) if len(word) <= _LONGEST_WORD]
        return self._table.words.find(word_hashes(words))[1]
