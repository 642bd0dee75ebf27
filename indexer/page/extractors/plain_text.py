"""Pages that a crawler has already stripped, and the text of any body."""

from ...core.records import RawPage
from ...text.decoding import decode_html, decode_text
from ..regions.layout import lay_out_text
from .extraction import Extraction


def extract_text(raw: RawPage) -> Extraction:
    return Extraction(lay_out_text(storable(raw.text or body_text(raw))))


def given_title(raw: RawPage) -> str:
    return " ".join(storable(raw.title).split())


def body_text(raw: RawPage) -> str:
    if not isinstance(raw.html, bytes):
        return raw.html or ""
    is_declared = "charset" in raw.content_type.lower()
    return decode_html(raw.html, raw.content_type) if is_declared else decode_text(raw.html)


def storable(text: str) -> str:
    """Without NUL and lone surrogates, which JSON can carry and the stores cannot."""
    return text.encode(errors="replace").decode().replace("\0", "")
