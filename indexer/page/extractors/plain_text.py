"""Plain text, and pages that a crawler has already stripped."""

from ...core.records import RawPage
from ...text.decoding import decode_text
from ..regions.layout import lay_out_text
from .extraction import Extraction


def extract_text(raw: RawPage) -> Extraction:
    return Extraction(lay_out_text(storable(raw.text or body_text(raw))))


def body_text(raw: RawPage) -> str:
    return decode_text(raw.html) if isinstance(raw.html, bytes) else raw.html or ""


def storable(text: str) -> str:
    """Without NUL and lone surrogates, which JSON can carry and the stores cannot."""
    return text.encode(errors="replace").decode().replace("\0", "")
