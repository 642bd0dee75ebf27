"""A file of plain text, whose lines may have been wrapped."""

from ...core.records import RawPage
from .document_text import DocumentText, document_extraction
from .extraction import Extraction
from .plain_text import body_text
from .wrapped_lines import paragraphs


def extract_text_file(raw: RawPage) -> Extraction:
    lines = [line.strip() for line in body_text(raw).splitlines()]
    first = next(filter(None, lines), "")
    is_heading = not first.endswith((",", "，", "、")) and not _runs_on(lines, first)
    text = "\n".join(paragraphs(lines))
    document = DocumentText([text], raw.title, first.strip("#=* ") if is_heading else "")
    return document_extraction(document, raw)


def _runs_on(lines: list[str], first: str) -> bool:
    following = lines[lines.index(first) + 1 :][:1] if first else []
    return any(line[:1].islower() for line in following)
