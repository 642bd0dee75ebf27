"""Charikar's SimHash, by which near-duplicate pages differ in few bits."""

import numpy as np

_FEWEST_SHINGLES = 12
_LONGEST = 400_000
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9)


def simhash(words: str) -> int:
    """64 bits for analysed words joined by spaces, or 0 if they are too few to compare.

    A shingle is the 16 bytes from the start of a word, about three words, which NumPy reads as
    two integers without a loop over the words.
    """
    data = f" {words[:_LONGEST]}".encode() + bytes(16)
    starts = (np.frombuffer(data, np.uint8) == ord(" ")).nonzero()[0] + 1
    windows = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    hashes = _mix(_mix(windows[starts]) + windows[starts + 8])
    hashes.sort()
    hashes = hashes[np.concatenate(([True], hashes[1:] != hashes[:-1]))]
    if len(hashes) < _FEWEST_SHINGLES:
        return 0
    bits = np.unpackbits(hashes.astype("<u8", copy=False).view(np.uint8)).reshape(-1, 64)
    majority = bits.sum(axis=0, dtype=np.uint32) > len(hashes) / 2
    return int.from_bytes(np.packbits(majority).tobytes(), "big")


def _mix(values: np.ndarray) -> np.ndarray:
    for mixer in _MIXERS:
        values = values * mixer
        values ^= values >> np.uint64(32)
    return values
