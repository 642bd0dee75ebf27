"""The encoding of bytes that are not UTF-8, from the bytes and from what was declared.

Decoding without an error proves little: Big5 is valid GB18030, and anything is valid Latin-1.
So a declaration is weighed against a detector, and wins only where the text is too short to tell.
"""

import re
from collections.abc import Sequence
from functools import cache

from .charsets import WESTERN, codec_for

_SAMPLE_BYTES = 1024
_ENOUGH_BYTES = 48  # of those outside ASCII: from here on the detector is all but always right
_STRETCH = re.compile(
    rb'[\x80-\xff](?:[^<>"\n\x80-\xff]{0,16}[\x80-\xff]){0,1000}+[^<>"\n\x80-\xff]{0,8}'
)
_WORD_BEFORE = re.compile(rb"[A-Za-z ]*\Z")
_HIGH_BYTES = bytes(range(128, 256))
_SPACE_BETWEEN = re.compile(rb"[\x80-\xff] [\x80-\xff]")
_HIGH_RUN = re.compile(rb"[\x80-\xff]{3}|(?:[\x81-\xfe][@-~\x80-\xfe]){2}")
# The lead bytes of punctuation, kana and the everyday characters, which each standard sets apart.
_EVERYDAY_LEADS = {
    "gb18030": ("gb2312", (*range(0xA1, 0xA4), *range(0xB0, 0xD8))),
    "cp950": ("big5", (0xA1, 0xA2, *range(0xA4, 0xC7))),
    "cp932": ("shift_jis", (*range(0x81, 0x84), *range(0x88, 0x99))),
    "euc_jp": ("euc_jp", (0xA1, *range(0xA3, 0xA6), *range(0xB0, 0xD0))),
    "cp949": ("euc_kr", (0xA1, 0xA3, *range(0xB0, 0xC9))),
}
_LATIN = re.compile(r"cp125[02478]|iso8859-(?:[1-49]|1[03-6])|cp437|cp85\d|mac-(?:roman|latin2)")


def guess_encoding(body: bytes, declared: Sequence[str] = ()) -> str:
    """`declared` holds codecs, the most trusted first."""
    sample = _sample(body)
    evidence = len(sample) - len(sample.translate(None, _HIGH_BYTES))
    guess = _detect(sample)
    if _everyday_share(sample, guess) < 0.6 or "\ufffd" in _read(sample, guess)[:-2]:
        guess = _despite_broken_bytes(sample) or guess
    if guess in declared:
        return guess
    if _LATIN.fullmatch(guess) and not _differs_from_western(sample, guess):
        guess = WESTERN
    for codec in declared:
        if _stands(codec, guess, sample, evidence):
            return codec
    if evidence < _ENOUGH_BYTES / 2:
        return _for_a_few_characters(sample, guess)
    return guess


def reads_as_chinese(body: bytes) -> bool:
    """Whether all that is not ASCII is, taken as GBK, words of everyday characters."""
    sample = _sample(body)
    has_word = re.search(rb"[\x80-\xff]{4}", sample)
    return bool(has_word) and _everyday_share(sample, "gb18030") == 1


def _differs_from_western(sample: bytes, codec: str) -> bool:
    """The detector takes a lone £ or © for a Polish letter. Another alphabet shows more."""
    in_words = set(re.findall(rb"(?<=[A-Za-z])[\x80-\xff]|[\x80-\xff](?=[a-z])", sample))
    readings = {
        (byte.decode(WESTERN, "replace"), byte.decode(codec, "replace")) for byte in in_words
    }
    return sum(1 if western.isalpha() else 2 for western, own in readings if western != own) >= 2


def _stands(declared: str, guess: str, sample: bytes, evidence: int) -> bool:
    """Whether a declaration holds though the detector says otherwise."""
    if declared in _EVERYDAY_LEADS:
        share = _everyday_share(sample, declared)
        if guess in _EVERYDAY_LEADS:
            rival = _everyday_share(sample, guess)
            return share > rival - 0.25 if evidence < _ENOUGH_BYTES else share > rival + 0.1
        broken = _read(sample, declared)[:-1].count("\ufffd")
        if share >= 0.6:
            return broken <= 2 + evidence / 50 and (
                declared == "cp949" or not _has_spaced_words(sample)
            )
        return not broken and evidence < _ENOUGH_BYTES and share > 0
    if re.search("[\x80-\x9f\ufffd]", sample.decode(declared, "replace")) and evidence > 2:
        return False
    if not _LATIN.fullmatch(declared):
        return evidence < _ENOUGH_BYTES / 2 and _everyday_share(sample, guess) < 1
    if _LATIN.fullmatch(guess):  # Latin-1 is what servers say when nobody told them
        return declared != WESTERN or guess == WESTERN or evidence < _ENOUGH_BYTES / 2
    # Accented letters stand alone, where other scripts come in runs.
    return not _HIGH_RUN.search(sample)


def _for_a_few_characters(sample: bytes, guess: str) -> str:
    """A name or a title may read well in several encodings. Most of our users' are Chinese."""
    if guess in _EVERYDAY_LEADS and guess != "cp949" and _everyday_share(sample, guess) == 1:
        return guess
    if _SPACE_BETWEEN.search(sample) or not _HIGH_RUN.search(sample):
        return guess
    if reads_as_chinese(sample):
        return "gb18030"
    if guess in _EVERYDAY_LEADS or not re.search(rb"[\x80-\xff]{3}", sample):
        return guess
    if _everyday_share(sample, "cp950") == 1:
        return "cp950"
    is_gbk = _everyday_share(sample, "gb18030") >= 0.5 and "\ufffd" not in _read(sample, "gb18030")
    return "gb18030" if is_gbk and _LATIN.fullmatch(guess) else guess


def _sample(body: bytes) -> bytes:
    """The stretches outside ASCII with a little context, however deep in the page they start."""
    pieces = []
    size = 0
    for stretch in _STRETCH.finditer(body):
        before = _WORD_BEFORE.search(body[max(stretch.start() - 8, 0) : stretch.start()])
        pieces.append((before[0] if before else b"") + stretch[0])
        size += len(pieces[-1])
        if len(stretch[0]) > 1000 or stretch.end() == len(body):
            return b"\n".join(pieces)  # with no line feed after what may be half a character
        if size > _SAMPLE_BYTES and (size > 4 * _SAMPLE_BYTES or _HIGH_RUN.match(stretch[0])):
            break
    return b"\n".join([*pieces, b""])


def _detect(sample: bytes) -> str:
    try:
        from chardetng_py import EncodingDetector
    except ImportError:  # it has no wheels for the newest Pythons
        return _detect_without_chardetng(sample)
    detector = EncodingDetector()
    detector.feed(sample, last=sample.endswith(b"\n"))
    return codec_for(detector.guess(tld=None, allow_utf8=False)) or WESTERN


def _detect_without_chardetng(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    usual = [WESTERN, *_EVERYDAY_LEADS, "koi8_r", *(f"cp125{n}" for n in (0, 1, 3, 4, 5, 6))]
    best = from_bytes(sample, cp_isolation=usual, preemptive_behaviour=False).best()
    return (codec_for(best.encoding) if best else None) or WESTERN


def _despite_broken_bytes(sample: bytes) -> str | None:
    """The detector rules an encoding out for one bad byte, so ask again without those."""
    candidates = ["cp949"] if _has_spaced_words(sample) else _EVERYDAY_LEADS
    for codec in sorted(candidates, key=lambda codec: -_everyday_share(sample, codec)):
        text = _read(sample, codec)
        broken = text.count("\ufffd")
        characters = len(text) - len(text.encode("ascii", "ignore"))
        if not broken or broken * (4 if broken <= 2 else 8) > characters:
            continue
        # After a lost byte, the rest of that stretch is read out of step.
        sound = "\n".join(line for line in text.split("\n") if "\ufffd" not in line)
        for kept in (sound, text.partition("\ufffd")[0], text.replace("\ufffd", "")):
            mended = kept.encode(codec, "ignore")
            is_telling = len(mended) - len(kept) >= 4 and _everyday_share(mended, codec) >= 0.8
            if is_telling and _detect(mended) == codec:
                return codec
    return None


def _has_spaced_words(sample: bytes) -> bool:
    """As Russian and Korean have, and Chinese and Japanese have not."""
    return len(_SPACE_BETWEEN.findall(sample)) > max(len(sample) / 24, 1)


def _read(sample: bytes, codec: str) -> str:
    # cp932 turns the bytes that Shift_JIS lacks into private characters, with no error.
    return re.sub("[\x80\uf8f0-\uf8f3]", "\ufffd", sample.decode(codec, "replace"))


def _everyday_share(sample: bytes, codec: str) -> float:
    """Of the characters outside ASCII, those in common use. Zero for a single-byte codec."""
    if codec not in _EVERYDAY_LEADS:
        return 0.0
    text = re.sub("[\0-\x7f]+", "", sample[:1024].decode(codec, "replace").removesuffix("\ufffd"))
    return sum(map(_everyday(codec).__contains__, text)) / max(len(text), 1)


@cache
def _everyday(codec: str) -> frozenset[str]:
    standard, leads = _EVERYDAY_LEADS[codec]
    pairs = (bytes((lead, trail)) for lead in leads for trail in range(0x40, 0xFF))
    return frozenset(
        pair.decode(codec, "replace") for pair in pairs if pair.decode(standard, "ignore") > "\x7f"
    )
