"""From the charset names that pages and servers give to codecs, widened as browsers widen them."""

import codecs
import re
from functools import lru_cache

WESTERN = "cp1252"

# Patterns over a name without its punctuation, loose enough for Big5_Solaris and iso-8559-1.
_FAMILIES = (
    (r"utf8", "utf-8"),
    (r"2022jp", "iso2022_jp_ext"),
    (r"2022kr", "iso2022_kr"),
    (r"^hz", "hz"),
    (r"big5|(?:cp|ms|windows)950", "cp950"),
    (r"^(?:x|cs)?gb|euccn|(?:cp|ms|windows)936|^chinese$", "gb18030"),
    (r"s(?:hift)?jis|mskanji|windows31j|(?:cp|ms|windows)932", "cp932"),
    (r"eucjp|eucjis|ujis", "euc_jp"),
    (r"euckr|ksc5601|uhc|(?:cp|ms|windows)949", "cp949"),
    (r"8\d591$|latin1$|ascii|^ansi", WESTERN),
    (r"88599$|latin5$", "cp1254"),
    (r"885911$|tis620|874$", "cp874"),
    (r"88598i?$", "cp1255"),
    (r"maccyrillic", "mac-cyrillic"),
)
_SINGLE_BYTE = re.compile(r"iso8859-\d+|cp125\d|cp8[56]\d|cp437|koi8-[ru]|mac-\w+")
_JAPANESE = ("euc_jp", "iso2022_jp_ext")
_WIDENED = ("gb18030", "cp950", *_JAPANESE)
# What Python's codec gives, and what browsers give for the same bytes.
_DIFFERENCES = {
    **dict.fromkeys(_JAPANESE, tuple(zip("〜‖−¢£¬", "～∥－￠￡￢", strict=True))),
    "gb18030": (("\ue5e5", "\u3000"), ("\ue7c7", "ḿ")),
}
_MOST_MENDED = 200_000  # each costs a call, and so many are noise and not rare characters


@lru_cache(maxsize=256)
def codec_for(charset: str) -> str | None:
    """None for an unknown name, and for UTF-16, which is told by its bytes or not at all."""
    name = re.sub(r"[^a-z0-9]", "", charset.lower())
    for pattern, codec in _FAMILIES:
        if re.search(pattern, name):
            return codec
    if windows := re.search(r"125[0-8]$", name):
        return f"cp{windows[0]}"
    if iso := re.search(r"8859(\d\d?)$", name):
        charset = f"iso8859-{iso[1]}"
    try:
        codec = codecs.lookup(charset).name
    except (LookupError, ValueError):
        return None
    return codec if _SINGLE_BYTE.fullmatch(codec) else None


def decode_as(body: bytes, codec: str) -> str:
    """By the WHATWG's tables. Bytes that they lack become U+FFFD, and the rest is kept."""
    text = body.decode(codec, "replace")
    if codec not in _WIDENED:
        return text
    if 0 < text.count("\ufffd") < _MOST_MENDED:
        text = body.decode(codec, "genrefacet.whatwg")
    for given, standard in _DIFFERENCES.get(codec, ()):
        text = text.replace(given, standard)
    return text


def _lacking_character(error: UnicodeError) -> tuple[str, int]:
    """What browsers have and Python's codec lacks, from the codec that has it."""
    assert isinstance(error, UnicodeDecodeError)
    pair = error.object[error.start : error.start + 2]
    if error.encoding == "gb18030":
        return ("€", error.start + 1) if pair[0] == 0x80 else ("\ufffd", error.end)
    if error.encoding == "cp950":
        found = _whole(pair, "big5hkscs")
    else:
        found = _windows_japanese(pair, 0xA1 if error.encoding == "euc_jp" else 0x21)
    return (found, error.start + 2) if found else ("\ufffd", error.end)


def _windows_japanese(pair: bytes, lowest: int) -> str:
    """NEC's and IBM's rows, such as ① and 髙, which Python knows only in Shift_JIS."""
    if len(pair) < 2 or not all(lowest <= byte < lowest + 94 for byte in pair):
        return ""
    lead, trail = divmod((pair[0] - lowest) * 94 + pair[1] - lowest, 188)
    shifted = (lead + (0x81 if lead < 0x1F else 0xC1), trail + (0x40 if trail < 0x3F else 0x41))
    return _whole(bytes(shifted), "cp932")


def _whole(sequence: bytes, codec: str) -> str:
    try:
        return sequence.decode(codec)
    except UnicodeDecodeError:
        return ""


codecs.register_error("genrefacet.whatwg", _lacking_character)
