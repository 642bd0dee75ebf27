"""Bytes to text: by a byte order mark, then as UTF-8, then by declarations and a detector."""

import codecs
import re
from pathlib import Path

from ..core.errors import InputError
from .binary import binary_kind, wide_encoding
from .charsets import codec_for, decode_as
from .detection import detect_encoding

_HEADER_CHARSET = re.compile(r"charset\s*=\s*[\"']?\s*([\w.:-]{1,40})", re.IGNORECASE)
_PAGE_CHARSET = re.compile(
    rb"<(?:meta\s[^<>]{0,200}?charset|\?xml\s[^<>]{0,80}?encoding)\s*=\s*[\"']?\s*([\w.:-]{1,40})",
    re.IGNORECASE,
)
_DECLARATION_BYTES = 64 * 1024
_JAPANESE_ESCAPE = re.compile(rb"\x1b\$[B@][!-~]{2}")
_SEVEN_BIT = ("iso2022_jp_ext", "iso2022_kr", "hz")
_FEW_CHARACTERS = 16
_ASCII = bytes(range(128))
_CHANCE_LETTER = re.compile("[\u0250-\u07ff]")  # what a character of GBK may be, read as UTF-8


def decode_html(body: bytes, content_type: str = "") -> str:
    """The page's true text, whatever its `Content-Type` and its own markup declare."""
    if wide := wide_encoding(body):
        return _without_marks(body.decode(wide, "replace"))
    return _without_marks(_decode_narrow(body.replace(b"\0", b""), content_type))


def decode_text(body: bytes) -> str:
    """Text that declares no encoding, such as CSV and JSON."""
    return _without_marks(decode_as(body, text_encoding(body)))


def text_encoding(sample: bytes) -> str:
    """The codec for a file of plain text, from a part that may end within a character."""
    if wide := wide_encoding(sample):
        return wide
    return "utf-8" if _is_mostly_utf8(sample) else detect_encoding(sample)


def read_text_file(path: str | Path) -> str:
    """A small file as an editor or spreadsheet saved it, with every line end as a line feed."""
    try:
        body = Path(path).read_bytes()
    except FileNotFoundError as error:
        raise InputError(f"{path} does not exist. Check the path.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if kind := binary_kind(body):
        raise InputError(f"{path} is {kind}, not text. Save it as plain text.")
    return re.sub("\r\r?\n|\r", "\n", decode_text(body))


def _without_marks(text: str) -> str:
    return text.replace("\0", "").lstrip("\ufeff")


def _decode_narrow(body: bytes, content_type: str) -> str:
    has_mark = body.startswith(codecs.BOM_UTF8)
    try:
        text = body.decode()
    except UnicodeDecodeError:
        # A template may put its mark before text in another encoding.
        unmarked = body.removeprefix(codecs.BOM_UTF8)
        if _is_mostly_utf8(unmarked, benefit=3 if has_mark else 0):
            return unmarked.decode(errors="replace")
        declared = _declared(unmarked, content_type)
        legacy = [codec for codec in declared if codec not in ("utf-8", *_SEVEN_BIT)]
        return decode_as(unmarked, detect_encoding(unmarked, legacy))
    if has_mark or len(body) - len(text) > _FEW_CHARACTERS:
        return text
    codec = _valid_by_chance(body, text, content_type)
    return decode_as(body, codec) if codec else text


def _valid_by_chance(body: bytes, text: str, content_type: str) -> str | None:
    """The true codec of seven-bit encodings, and of a word or two of GBK such as 学习."""
    if text.isascii():
        if "\x1b" not in text and "~{" not in text:
            return None
        if _JAPANESE_ESCAPE.search(body):
            return _SEVEN_BIT[0]
        return next((c for c in _declared(body, content_type) if c in _SEVEN_BIT), None)
    letters = body.translate(None, _ASCII).decode()
    may_be_gbk = _CHANCE_LETTER.search(letters) and max(letters) < "\u0800"
    return "gb18030" if may_be_gbk and "gb18030" in _declared(body, content_type) else None


def _is_mostly_utf8(body: bytes, benefit: int = 0) -> bool:
    """Other encodings make valid sequences by chance, but fewer than they make invalid ones."""
    valid, whole = codecs.utf_8_decode(body, "ignore", False)  # a cut last character is left
    valid_bytes = len(valid.encode())
    broken_bytes = whole - valid_bytes
    continuation_bytes = valid_bytes - len(valid)
    if not broken_bytes:
        return continuation_bytes + benefit > 0 or len(body) - whole != 1
    if continuation_bytes < _FEW_CHARACTERS and not benefit and _CHANCE_LETTER.search(valid):
        return False
    return continuation_bytes + benefit > broken_bytes


def _declared(body: bytes, content_type: str) -> list[str]:
    names = _HEADER_CHARSET.findall(content_type)
    names += [name.decode() for name in _PAGE_CHARSET.findall(body, 0, _DECLARATION_BYTES)]
    return [codec for name in names[:4] if (codec := codec_for(name))]
