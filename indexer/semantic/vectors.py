"""Vectors as they are stored: a signed byte for each number. Only a vector's direction counts."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np


class Encoder(Protocol):
    def query(self, text: str) -> bytes: ...

    def passages(self, texts: Sequence[str], threads: int | None = None) -> list[bytes]: ...

    def knows(self, word: str) -> bool:
        """Whether the model's vocabulary suggests that this is a word of some language."""
        ...


def as_bytes(vector: np.ndarray) -> bytes:
    """A vector of zeros has no direction, and servers refuse it."""
    largest = np.abs(vector).max()
    scaled = vector * (127 / largest) if largest else np.ones_like(vector)
    return np.rint(scaled).astype(np.int8).tobytes()


def cosines(vector: bytes, rows: bytes) -> list[float]:
    """Between a vector and each of some others, which stand one after another."""
    return (_directions(rows, len(vector)) * _directions(vector, len(vector))).sum(axis=1).tolist()


def mean_direction(vectors: Sequence[bytes]) -> bytes:
    return as_bytes(_directions(b"".join(vectors), len(vectors[0])).mean(axis=0))


def turned_from(vector: bytes, direction: bytes) -> bytes:
    """The vector, less half of its part that lies in that direction."""
    one, other = _directions(vector + direction, len(vector))
    return as_bytes(one - (one * other).sum() / 2 * other)


def _directions(rows: bytes, dimensions: int) -> np.ndarray:
    numbers = np.frombuffer(rows, np.int8).reshape(-1, dimensions).astype(np.float32)
    return numbers / np.linalg.norm(numbers, axis=1, keepdims=True)
