"""What is known of 80,000 words before any page is labelled. scripts/build_word_table.py makes it.

Every model of the default method reads it, so a user's model knows that 招聘 is near "vacancy"
although its few training pages had only one of them.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from ..core.errors import InputError
from .archive import DamagedArchiveError, unpack

TABLE_PATH = Path(__file__).parent / "models" / "words.table"


@dataclass(frozen=True)
class WordTable:
    version: str  # a digest of the arrays: a model is of no use with another table
    topic_names: tuple[str, ...]
    cue_names: tuple[str, ...]
    hashes: np.ndarray  # sorted; the other arrays have a row for each
    idf: np.ndarray
    lengths: np.ndarray  # times `vectors`, the word's vector
    vectors: np.ndarray  # int8
    topics: np.ndarray  # uint8: how far the word leans to each topic, out of 255
    cues: np.ndarray  # bits, packed: the cue lists that hold the word

    @cached_property
    def is_cue(self) -> np.ndarray:
        return self.cues.max(axis=1) > 0

    def cue_lists(self, rows: np.ndarray) -> np.ndarray:
        """For each of these words, 1 in the column of each list that holds it."""
        bits = np.unpackbits(self.cues.take(rows, axis=0), axis=1, count=len(self.cue_names))
        return bits.astype(np.float32)


@cache
def word_table() -> WordTable:
    try:
        header, arrays = unpack(TABLE_PATH.read_bytes())
    except (OSError, DamagedArchiveError) as error:
        raise InputError(
            f"{TABLE_PATH} is missing or damaged. Install genrefacet again."
        ) from error
    return WordTable(header["version"], tuple(header["topics"]), tuple(header["cues"]), **arrays)
