"""The one place where bytes of a media type become lines of text and metadata.

`extract` picks the extractor. A new format is a module with a function from a `RawPage` to an
`Extraction`, and a row in `EXTRACTORS`.
"""

from collections.abc import Callable, Mapping
from typing import Any

from ...core import media_types
from ...core.errors import UnusablePageError
from ...core.fields import as_text, values_by_role
from ...core.records import RawPage
from ...core.sandbox import contained
from .document_text import DocumentText, document_extraction
from .extraction import Extraction, Metadata
from .html import extract_html
from .markdown import extract_markdown
from .office import read_docx, read_pptx
from .pdf import read_pdf
from .plain_text import extract_text, given_title, storable
from .text_file import extract_text_file
from .workbook import read_workbook_text


def _in_sandbox(read: Callable[[bytes], DocumentText]) -> Callable[[RawPage], Extraction]:
    def extractor(raw: RawPage) -> Extraction:
        assert isinstance(raw.html, bytes)
        return document_extraction(contained(read, raw.html), raw)

    return extractor


EXTRACTORS: dict[str, Callable[[RawPage], Extraction]] = {
    media_types.HTML: extract_html,
    media_types.MARKDOWN: extract_markdown,
    media_types.TEXT: extract_text_file,
    media_types.PDF: _in_sandbox(read_pdf),
    media_types.DOCX: _in_sandbox(read_docx),
    media_types.PPTX: _in_sandbox(read_pptx),
    media_types.XLSX: _in_sandbox(read_workbook_text),
    media_types.XLS: _in_sandbox(read_workbook_text),
}


def extract(raw: RawPage) -> Extraction:
    """The record's own title and text stand in for those that its body lacks.

    Raises UnusablePageError, with the reason, if there is neither.
    """
    if raw.media_type not in EXTRACTORS:
        raise UnusablePageError(f"{raw.media_type} is not a format that is read")
    found = EXTRACTORS[raw.media_type](raw) if raw.html else None
    if found is None or (raw.text and not found.layout.lines):
        found = extract_text(raw)
    found.metadata.title = found.metadata.title or given_title(raw)
    if raw.extra:
        _add_exported(found.metadata, raw.extra)
    if not found.layout.lines and not found.metadata.title:
        is_empty = not (found.html or "").strip()
        raise UnusablePageError("the page is empty" if is_empty else "no visible text and no title")
    return found


def _add_exported(metadata: Metadata, fields: Mapping[str, Any]) -> None:
    """What a crawler took from the head or the headers of a page that it has stripped."""
    _, values, _ = values_by_role(fields)
    metadata.lang = metadata.lang or as_text(values.get("lang"))
    metadata.canonical = metadata.canonical or storable(as_text(values.get("canonical"), " "))
    metadata.robots += f"{as_text(values.get('robots'))}\n"
    for name in ("description", "keywords"):
        if (declared := as_text(values.get(name), ", ")) and not metadata.meta.get(name):
            metadata.meta[name] = storable(declared)
