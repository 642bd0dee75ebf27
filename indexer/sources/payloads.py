"""Whether a payload is a page, judged by its bytes first and its declared type second."""

import re

from ..core.media_types import HTML
from ..text.binary import binary_kind, wide_encoding
from .assets import asset_kind
from .documents import Unread, document_type
from .file_names import ending
from .text_files import text_type

_HTML_TYPE = re.compile(r"text/x?html|application/(?:vnd\.wap\.)?xhtml|^html", re.IGNORECASE)
_VAGUE_TYPES = frozenset({
    "", "text/plain", "application/octet-stream", "binary/octet-stream", "text/xml",
    "application/xml", "no-type", "unk", "unknown", "application/unknown", "unknown/unknown", "*/*",
    "application/x-httpd-php", "application/http",
})  # fmt: skip
_DOCUMENT_TYPE = re.compile(
    r"pdf|word|excel|powerpoint|officedocument|markdown|download|octet|\bzip"
)
_DOCUMENT_START = re.compile(
    rb"(?:\xef\xbb\xbf|[\s\0]|<\?[^>]*+>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body)\b",
    re.IGNORECASE | re.DOTALL,
)
SNIFF_BYTES = 4096
CRAWLERS_OWN = "the crawler's own record, not a page"


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip(" \t\"'").lower()


def may_be_html(content_type: str) -> bool:
    """False for a type, such as an image's, whose payload is not worth unpacking."""
    kind = media_type(content_type)
    return (
        bool(_HTML_TYPE.search(kind) or _DOCUMENT_TYPE.search(kind))
        or kind in _VAGUE_TYPES
        or "/" not in kind
    )


def not_html(content_type: str) -> str:
    return f"not HTML ({media_type(content_type)[:80] or 'no content type'})"


def narrowed(head: bytes) -> bytes:
    """The start of a file with ASCII as single bytes, so that patterns see through UTF-16."""
    wide = wide_encoding(head)
    return head.decode(wide, "replace").encode() if wide else head


def payload_type(body: bytes, content_type: str, url: str = "") -> str | Unread:
    """The media type of a page or document, or why this is none."""
    head = body[:SNIFF_BYTES]
    if not body or body.isspace():
        return Unread("empty body")
    path = "/".join(url.partition("#")[0].split("/")[3:])
    if document := document_type(body, ending(path)):
        return document
    if other := binary_kind(head) or asset_kind(head):
        return Unread(f"not HTML ({other})")
    if _HTML_TYPE.search(content_type):
        return HTML
    narrow, declared = narrowed(head), media_type(content_type)
    untyped_markup = not content_type and re.match(rb"\s*<(?!\?xml|svg)[!a-zA-Z]", narrow)
    if starts_page(narrow) or untyped_markup:
        return HTML
    text = None if asset_kind(b"", ending(path)) else text_type(head, path, ending(path), declared)
    return text or Unread(not_html(content_type))


def why_not_a_page(body: bytes, content_type: str, url: str = "") -> str | None:
    kind = payload_type(body, content_type, url)
    return kind.reason if isinstance(kind, Unread) else None


def starts_page(head: bytes) -> bool:
    return bool(_DOCUMENT_START.match(head))


def ends_page(data: bytes) -> bool:
    """Whether a page is all there, though what should follow it is missing."""
    return data[-64:].rstrip().lower().endswith(b"</html>")
