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
# The same characters with additions, tried when the usual codec meets bytes that it lacks.
_EXTENDED = {"cp950": "big5hkscs", "euc_jp": "euc_jis_2004"}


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
    """Bytes that the codec lacks become U+FFFD, and the rest is kept."""
    text = body.decode(codec, "replace")
    if codec in _EXTENDED and "\ufffd" in text:
        extended = body.decode(_EXTENDED[codec], "replace")
        return min(text, extended, key=lambda decoded: decoded.count("\ufffd"))
    return text
