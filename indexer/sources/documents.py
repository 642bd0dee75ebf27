"""Recognising PDF and Office files by their content."""

import io
import re
import zipfile
from dataclasses import dataclass

from ..core.media_types import DOCX, PDF, PPTX, XLS, XLSX

LOCKED = "locked with a password; save a copy without one"
UNPACKED_LIMITS = 8  # the XML of an Office file may be this many times the limit of a page

_PDF_START = re.compile(rb"(?:\xef\xbb\xbf|[\s\0]){0,1024}%PDF-")
_OFFICE_ZIP = re.compile(
    rb"(?s)PK\x03\x04.{26}(?:\[Content_Types\]|\[trash\]|_rels/|docProps/|customXml/|word/|ppt/|xl/"
    rb"|mimetypeapplication/)"
)
_MAIN_PARTS = re.compile(rb"(word/document|ppt/presentation|xl/workbook)\d?\.(?:xml|bin)")
_OLE_START = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_OLE_ENTRY_BYTES = 128


@dataclass(frozen=True, slots=True)
class Unread:
    """A document that is not read, and why."""

    reason: str


def _other_format(name: str, remedy: str) -> Unread:
    return Unread(f"{name}, a format that is not read; save it as {remedy}")


_BY_FOLDER = {b"word": DOCX, b"ppt": PPTX, b"xl": XLSX}
_BY_OLE_STREAM = {
    "WordDocument": _other_format("a legacy Word file (.doc)", "DOCX or PDF"),
    "PowerPoint Document": _other_format("a legacy PowerPoint file (.ppt)", "PPTX or PDF"),
    "EncryptedPackage": Unread(LOCKED),
    "Workbook": XLS,
    "Book": XLS,
}
_BY_ENDING = {"pdf": PDF, "docx": DOCX, "pptx": PPTX, "xlsx": XLSX, "xls": XLS}


def may_be_document(head: bytes, name_says: str = "") -> bool:
    """Whether the whole file is worth giving to `document_type`. `name_says` is its ending."""
    is_named_so = name_says in _BY_ENDING and head.startswith(b"PK")
    starts_so = head.startswith((_OLE_START[:4], b"{\\rtf")) or _OFFICE_ZIP.match(head)
    return bool(is_named_so or starts_so or _is_pdf(head, name_says))


def document_type(body: bytes, name_says: str = "") -> str | Unread | None:
    """The media type by content. Only where damage has left no sign does the name decide."""
    if body.startswith(b"PK"):
        return _zipped_type(body, name_says)
    if body.startswith(_OLE_START[:4]):
        return _ole_type(body, name_says)
    if body.startswith(b"{\\rtf"):
        return _other_format("an RTF file", "DOCX or PDF")
    return PDF if _is_pdf(body, name_says) else None


def _is_pdf(head: bytes, name_says: str) -> bool:
    """Viewers allow a kilobyte in front, where a server's script may have printed a warning."""
    return bool(_PDF_START.match(head)) or (name_says == "pdf" and b"%PDF-" in head[:1024])


def damaged_type(name_says: str) -> str | None:
    """For bytes that are nothing known, the document that the name says they were."""
    return _BY_ENDING.get(name_says)


def unpacks_past(body: bytes, limit: int) -> bool:
    """Whether an Office file is a zip bomb. Its pictures are never unpacked, and do not count."""
    parts = (part for part in _parts(body) or () if "/media/" not in part.filename)
    return sum(part.file_size for part in parts) > UNPACKED_LIMITS * limit


def _parts(body: bytes) -> list[zipfile.ZipInfo] | None:
    try:
        return zipfile.ZipFile(io.BytesIO(body)).infolist() if body.startswith(b"PK") else None
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return None


def _zipped_type(body: bytes, name_says: str) -> str | Unread | None:
    if body[30:50] == b"mimetypeapplication/":
        return _other_format("an OpenDocument or EPUB file", "DOCX, XLSX or PDF")
    if (parts := _parts(body)) is None:
        main = _MAIN_PARTS.search(body) if _OFFICE_ZIP.match(body) else None
    else:
        names = (part.filename.replace("\\", "/").encode(errors="replace") for part in parts)
        main = next(filter(None, map(_MAIN_PARTS.fullmatch, names)), None)
    if main:
        return _BY_FOLDER[main[1].partition(b"/")[0]]
    is_office = body[30:45] == b"[Content_Types]"
    if name_says in _BY_ENDING and (is_office or parts is None):
        return _BY_ENDING[name_says]
    return _other_format("an Office file", "PDF") if is_office else None


def _ole_type(body: bytes, name_says: str) -> str | Unread:
    """By the first of its streams that is known. Those of embedded files are listed later."""
    places = {
        found.start(): kind
        for name, kind in _BY_OLE_STREAM.items()
        for found in re.finditer(f"{name}\0".encode("utf-16-le"), body)
        if found.start() % _OLE_ENTRY_BYTES == 0
    }
    if places:
        return places[min(places)]
    return XLS if name_says == "xls" else _other_format("an Office file", "DOCX, XLSX or PDF")
