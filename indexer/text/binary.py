"""Telling text from other bytes."""

import codecs
import re

_SIGNATURES = re.compile(
    rb"(?P<a_PNG_image>\x89PNG)|(?P<a_JPEG_image>\xff\xd8\xff)|(?P<a_GIF_image>GIF8[79]a)"
    rb"|(?P<a_WebP_image>RIFF....WEBP)|(?P<a_PDF_file>%PDF-)|(?P<a_zip_archive>PK\x03\x04)"
    rb"|(?P<gzip_data>\x1f\x8b\x08)|(?P<an_Office_file>\xd0\xcf\x11\xe0)|(?P<a_font>wOF[F2]\0)"
    rb"|(?P<a_video>\0...ftyp)|(?P<a_Parquet_file>PAR1\x15)",
    re.DOTALL,
)
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Runs of ASCII as wide characters. Even a Chinese page or table has tags or a URL.
_WIDE_ASCII = re.compile(rb"(?:[\t-~]\0){4,}")
_WIDER_ASCII = re.compile(rb"(?:[\t-~]\0\0\0){4}")
_CONTROLS = bytes({*range(1, 32)} - {*b"\t\n\v\f\r\x1b"})
_MARKUP = re.compile(rb"<(?:!doctype|html|head|body|title|meta|div|p>)", re.IGNORECASE)
_SAMPLE_BYTES = 4096


def wide_encoding(body: bytes) -> str | None:
    """UTF-16 or UTF-32, from a byte order mark or from where the zero bytes stand."""
    head = body[:_SAMPLE_BYTES]
    for mark, encoding in _BOMS:
        if head.startswith(mark):
            return encoding
    if b"\0" not in head:
        return None
    if found := _WIDER_ASCII.search(head, 0, 64):
        return "utf-32-be" if found.start() % 4 else "utf-32-le"
    runs = list(_WIDE_ASCII.finditer(head))
    wide_bytes = sum(len(run[0]) for run in runs)
    if not runs or wide_bytes < min(len(head) / 20, 100) or wide_bytes < head.count(0):
        return None
    return "utf-16-be" if runs[0].start() % 2 else "utf-16-le"


def binary_kind(body: bytes) -> str | None:
    """What the bytes are if they are not text, such as 'a PNG image'."""
    head = body[:_SAMPLE_BYTES]
    if known := _SIGNATURES.match(head):
        return str(known.lastgroup).replace("_", " ")
    controls = len(head) - len(head.translate(None, _CONTROLS))
    if controls * 25 <= len(head) and head.count(0) * 4 <= len(head):
        return None
    return None if wide_encoding(head) or _MARKUP.search(head) else "binary data"
