"""Charikar's SimHash, by which near-duplicate pages differ in few bits."""

import numpy as np
from xxhash import xxh64_intdigest

_SHORT = 200  # bytes; shorter texts are alike only if they are the same, title and all
_PARAGRAPH = 120
_BODY_SHARE = 0.75
_LONGEST = 100_000
_FOLD = bytes(range(256)).lower().replace(b"\n", b" ")
_SAMPLE = 255  # the most that a byte can count
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def signature(title: str, main_text: str, side_text: str) -> int:
    """64 bits; 0 for a page that has only a title.

    Copies of an article on other sites differ in their side text, so that counts only where it
    outweighs a short main text.
    """
    if len(main_text) < min(len(side_text), 500):
        main_text = f"{main_text}\n{side_text}"
    data = _body(main_text[:_LONGEST].encode()).translate(_FOLD)
    if len(data) >= _SHORT:
        return _simhash(b" " + data)
    return xxh64_intdigest(f"{title}\n{main_text}".encode()) if main_text else 0


def _body(text: bytes) -> bytes:
    """Without the headline, byline and credits, which every reprint writes anew."""
    lines = text.split(b"\n")
    long = [at for at, line in enumerate(lines) if len(line) >= _PARAGRAPH]
    body = b"\n".join(lines[long[0] : long[-1] + 1]) if long else b""
    return body if len(body) >= max(_SHORT, _BODY_SHARE * len(text)) else text


def _simhash(data: bytes) -> int:
    """A shingle is the 16 bytes from a word or Han character on, read as two integers."""
    octets = np.frombuffer(data, np.uint8)
    starts = ((octets == ord(" ")) | (octets >= 0xE0)).nonzero()[0]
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
