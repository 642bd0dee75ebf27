"""The one place where bytes of a media type become lines of text and metadata.

`extract` picks the extractor. A new format is a module with a function from a `RawPage` to an
`Extraction`, and a row in `EXTRACTORS`.
"""

from collections.abc import Callable

from ...core.errors import UnusablePageError
from ...core.records import RawPage
from .extraction import Extraction
from .html import extract_html
from .markdown import extract_markdown
from .plain_text import extract_text, storable

EXTRACTORS: dict[str, Callable[[RawPage], Extraction]] = {
    "text/html": extract_html,
    "text/markdown": extract_markdown,
    "text/plain": extract_text,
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
    found.metadata.title = found.metadata.title or " ".join(storable(raw.title).split())
    if not found.layout.lines and not found.metadata.title:
        is_empty = not (found.html or "").strip()
        raise UnusablePageError("the page is empty" if is_empty else "no visible text and no title")
    return found
