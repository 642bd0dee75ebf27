"""What is known of 190,000 words before any page is labelled. scripts/build_word_table.py makes it.

Every model of the default method reads one, so a user's model knows that 招聘 is near "vacancy"
although its few training pages had only one of them. A model is of no use with another table than
its own, so it names that by digest, and the tables of earlier releases stay beside the latest.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from ...core.errors import FormatVersionError, InputError
from ..model_archive import DamagedArchiveError, unpack
from .terms import KeyTable

TABLES = Path(__file__).parents[1] / "models"
LATEST_TABLE = "144217aa41d7"  # the digest of the one that new models are trained with
VOTE_STEP = 0.1  # log-odds

# Two bits a number, at Lloyd and Max's levels for a normal distribution. Many words with coarse
# vectors do better than few with fine ones, because a page's mean evens the errors out.
_LEVELS = np.array([-1.51, -0.453, 0.453, 1.51], np.float32)
_SHIFTS = np.arange(0, 8, 2, dtype=np.uint8)
_NUMBERS_OF_A_BYTE = _LEVELS[np.arange(256)[:, None] >> _SHIFTS & 3]


@dataclass(frozen=True)
class WordTable:
    digest: str  # of the arrays
    topic_names: tuple[str, ...]
    cue_names: tuple[str, ...]
    hashes: np.ndarray  # sorted; the other arrays have a row for each
    idf: np.ndarray
    lengths: np.ndarray  # times `vectors`, the word's vector
    codes: np.ndarray  # as `pack_vectors` gives them
    topics: np.ndarray  # uint8: how far the word leans to each topic, out of 255
    votes: np.ndarray  # int8: what the word adds to each topic's log-odds, in VOTE_STEPs
    cues: np.ndarray  # bits, packed: the cue lists that hold the word

    @cached_property
    def words(self) -> KeyTable:
        return KeyTable(self.hashes)

    @cached_property
    def is_cue(self) -> np.ndarray:
        return self.cues.max(axis=1) > 0

    @property
    def dimensions(self) -> int:
        return self.codes.shape[1] * len(_SHIFTS)

    def vectors(self, rows: np.ndarray) -> np.ndarray:
        numbers = _NUMBERS_OF_A_BYTE.take(self.codes.take(rows, axis=0), axis=0)
        return numbers.reshape(len(rows), self.dimensions)

    def cue_lists(self, rows: np.ndarray) -> np.ndarray:
        """For each of these words, 1 in the column of each list that holds it."""
        bits = np.unpackbits(self.cues.take(rows, axis=0), axis=1, count=len(self.cue_names))
        return bits.astype(np.float32)


def pack_vectors(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The codes, four numbers a byte, and the lengths."""
    lengths = np.sqrt(np.mean(vectors * vectors, axis=1))
    levels = np.digitize(vectors / lengths[:, None], (_LEVELS[1:] + _LEVELS[:-1]) / 2)
    codes = (levels.reshape(len(vectors), -1, len(_SHIFTS)) << _SHIFTS).sum(axis=2)
    return codes.astype(np.uint8), lengths


def table_path(digest: str) -> Path:
    return TABLES / f"words-{digest}.table"


@cache
def word_table(digest: str) -> WordTable:
    path = table_path(digest)
    if digest != LATEST_TABLE and path not in TABLES.iterdir():
        raise FormatVersionError(
            f"it was trained with the word table {digest!r}, which this release lacks. "
            "Upgrade genrefacet, or train the model again."
        )
    try:
        header, arrays = unpack(path.read_bytes())
        if header["version"] != digest:
            raise DamagedArchiveError
    except (OSError, DamagedArchiveError) as error:
        raise InputError(f"{path} is missing or damaged. Install genrefacet again.") from error
    return WordTable(digest, tuple(header["topics"]), tuple(header["cues"]), **arrays)
