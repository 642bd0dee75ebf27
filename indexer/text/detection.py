"""The encoding of bytes that are not UTF-8, by chardet.

Decoding without an error proves little: Big5 is valid GB18030, and anything is valid Latin-1.
"""

import re
from collections.abc import Sequence

from .charsets import WESTERN, codec_for, decode_as

_CHINESE = ("gb18030", "cp950")
_MULTI_BYTE = (*_CHINESE, "cp932", "euc_jp", "cp949")
# Left to itself, the detector also offers the code pages of DOS and of mainframes.
_OFFERED = (*_MULTI_BYTE, *(f"cp125{n}" for n in range(9)), "iso8859-2", "koi8-r", "cp874")
_STRETCH = re.compile(rb'[\x80-\xff][^<>"\n]{0,1000}')
_LETTER = re.compile(rb"[\x80-\xff](?=[A-Za-z\x80-\xff])|(?<=[A-Za-z\x80-\xff])[\x80-\xff]")
_SAMPLE_BYTES = 1024
_SURE, _FAIRLY_SURE = 0.2, 0.05  # the detector gives a sentence about 0.5, and a word 0.05


def detect_encoding(body: bytes, declared: Sequence[str] = ()) -> str:
    """The first of the `declared` codecs that the detector does not clearly speak against."""
    sample = _sample(body)
    scores = _scores(sample)
    is_unsure = max(scores.values(), default=0) < _SURE
    for codec in _MULTI_BYTE:
        if codec not in scores and _deserves_second_look(sample, codec, declared, is_unsure):
            scores[codec] = _score_without_broken_bytes(sample, codec)
    best = max(scores, key=scores.__getitem__, default=WESTERN)
    # The detector takes a lone © for a Czech letter. Another alphabet shows more.
    if best not in _MULTI_BYTE and len(set(_LETTER.findall(sample))) < 2:
        best = WESTERN
    for codec in declared:
        if codec not in _OFFERED and best not in _MULTI_BYTE:
            return codec
        # Latin-1 is what servers say when nobody told them.
        enough = _FAIRLY_SURE if codec == WESTERN and best in _MULTI_BYTE else _SURE
        is_beaten = scores.get(best, 0) > max(enough, 1.5 * scores.get(codec, 0))
        if not is_beaten and (codec in scores or _broken_share(decode_as(sample, codec)) < 0.25):
            return codec
    return best


def _sample(body: bytes) -> bytes:
    """The stretches outside ASCII with a little context, however deep in the file they start."""
    sample, end = b"", 0
    for stretch in _STRETCH.finditer(body):
        before = body[max(end, stretch.start() - 24) : stretch.start()].rpartition(b">")[2]
        sample += b"\n" + before + stretch[0]
        end = stretch.end()
        if len(sample) > _SAMPLE_BYTES or len(stretch[0]) > 1000:  # it may end within a character
            break
    return sample


def _scores(sample: bytes) -> dict[str, float]:
    """A word or two may read well in several encodings, and most of our users' are Chinese."""
    import chardet  # takes a sixth of a second, and most input is UTF-8

    found = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=_OFFERED, compat_names=False
    )
    scores = {codec_for(one["encoding"] or ""): one["confidence"] for one in reversed(found)}
    return {codec: score * (1 + (codec in _CHINESE)) for codec, score in scores.items() if codec}


def _deserves_second_look(sample: bytes, codec: str, declared: Sequence[str], unsure: bool) -> bool:
    """The detector rules an encoding out for one bad byte, or one that only browsers know."""
    broken = _broken_share(sample.decode(codec, "replace").replace("€", "\ufffd"))
    if not broken or (unsure and broken < 0.125):
        return bool(broken)
    return (codec in declared or broken < 0.25) and "\ufffd" not in decode_as(sample, codec)[:-1]


def _score_without_broken_bytes(sample: bytes, codec: str) -> float:
    text = re.sub("[\ufffd€]", "", decode_as(sample, codec))
    return _scores(text.encode(codec, "ignore")).get(codec, 0)


def _broken_share(text: str) -> float:
    text = re.sub("[\0-\x7f]+", "", text)
    return text.count("\ufffd") / max(len(text), 1)
