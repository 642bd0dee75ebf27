"""Plain text, and pages that a crawler has already stripped."""

from ...core.records import RawPage
from ...text.decoding import decode_text
from ..regions.layout import lay_out_text
from .extraction import Extraction


def extract_text(raw: RawPage) -> Extraction:
    body = raw.text or raw.html or ""
    return Extraction(lay_out_text(storable(body if isinstance(body, str) else decode_text(body))))


def storable(text: str) -> str:
    """Without NUL and lone surrogates, which JSON can carry and the stores cannot."""
    return text.encode(errors="replace").decode().replace("\0", "")
