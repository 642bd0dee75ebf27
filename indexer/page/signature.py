"""Charikar's SimHash, by which near-duplicate pages differ in few bits."""

import numpy as np
from xxhash import xxh64_intdigest

_SHORT = 200  # bytes; shorter texts are alike only if they are the same, title and all
_LONGEST = 100_000
_SAMPLE = 255  # the most that a byte can count
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def signature(title: str, main: str, side: str) -> int:
    """64 bits from the analysed words of three zones; 0 for a page that has only a title.

    Copies of an article on other sites differ in their side text, so that counts only where it
    outweighs a short main text.
    """
    words = f"{main} {side}" if len(main) < min(len(side), 1000) else main
    data = f" {words[:_LONGEST]}".encode()
    if len(data) >= _SHORT:
        return _simhash(data)
    return xxh64_intdigest(f"{title}\n{words}".encode()) if words else 0


def _simhash(data: bytes) -> int:
    """A shingle is the 16 bytes from a word's start, which NumPy reads as two integers."""
    starts = (np.frombuffer(data, np.uint8) == ord(" ")).nonzero()[0]
    windows = np.ndarray(len(data) + 8, "<u8", data + bytes(16), offset=1, strides=(1,))
    hashes = _mix(_mix(windows[starts]) + windows[starts + 8])
    hashes.sort()
    distinct = np.ones(len(hashes), bool)
    distinct[1:] = hashes[1:] != hashes[:-1]
    # The lowest hashes are a sample that two copies of a text agree on.
    sample = _mix(hashes[distinct][:_SAMPLE]).astype("<u8", copy=False)
    bits = np.unpackbits(sample.view(np.uint8))
    ones = bits.view(np.uint64).reshape(-1, 8).sum(axis=0).view(np.uint8)  # eight counts a sum
    return int.from_bytes(np.packbits(ones > len(sample) // 2).tobytes(), "big")


def _mix(values: np.ndarray) -> np.ndarray:
    values = (values ^ values >> _HALF) * _MIXER
    return values ^ values >> _HALF
