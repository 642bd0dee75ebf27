"""Whether a payload is a page, judged by its bytes first and its declared type second."""

import re

from ..text.binary import binary_kind, wide_encoding

_HTML_TYPE = re.compile(r"text/x?html|application/(?:vnd\.wap\.)?xhtml|^html", re.IGNORECASE)
_VAGUE_TYPES = frozenset({
    "", "text/plain", "application/octet-stream", "binary/octet-stream", "text/xml",
    "application/xml", "no-type", "unk", "unknown", "application/unknown", "unknown/unknown", "*/*",
    "application/x-httpd-php", "application/http",
})  # fmt: skip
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
    return bool(_HTML_TYPE.search(kind)) or kind in _VAGUE_TYPES or "/" not in kind


def not_html(content_type: str) -> str:
    return f"not HTML ({media_type(content_type)[:80] or 'no content type'})"


def narrowed(head: bytes) -> bytes:
    """The start of a file with ASCII as single bytes, so that patterns see through UTF-16."""
    wide = wide_encoding(head)
    return head.decode(wide, "replace").encode() if wide else head


def why_not_a_page(body: bytes, content_type: str) -> str | None:
    head = body[:SNIFF_BYTES]
    if not body or body.isspace():
        return "empty body"
    if binary := binary_kind(head):
        return f"not HTML ({binary})"
    if _HTML_TYPE.search(content_type):
        return None
    head = narrowed(head)
    untyped_markup = not content_type and re.match(rb"\s*<(?!\?xml|svg)[!a-zA-Z]", head)
    return None if untyped_markup or _DOCUMENT_START.match(head) else not_html(content_type)


def ends_page(data: bytes) -> bool:
    """Whether a page is all there, though what should follow it is missing."""
    return data[-64:].rstrip().lower().endswith(b"</html>")
