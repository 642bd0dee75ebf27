"""Recognising Markdown and plain text that were written for readers."""

import re

from ..core.media_types import MARKDOWN, TEXT
from ..text.binary import binary_kind
from ..text.decoding import decode_text

_MARKDOWN_ENDINGS = ("md", "markdown", "mdown", "mkd", "mdx")
_TEXT_ENDINGS = ("txt", "text")
_NOT_FOR_READERS = re.compile(
    r"(?:^|/)(?:robots|humans|(?:app-)?ads|llms(?:-full)?|sitemap[\w-]*|seeds?|urls"
    r"|cookies|requirements(?:-dev|-test)?|cmakelists|std(?:out|err)"
    r"|(?:crawl|frontier-summary|hosts|mimetype|processors|responsecode|seeds|source|threads)-report"
    r"|(?:[^/]*[._-])?log(?:[._-]?\d[^/]*)?|[^/]*\.(?:js|css)\.license)\.txt$"
    r"|(?:^|/)(?:\.well-known|_sources|node_modules|logs)/",
    re.IGNORECASE,
)
_LOG_LINE = re.compile(
    r"""[\s\[("'-]*(?:\d{4}[-/]\d\d[-/]\d\d[ T_]+\d\d:|\d\d:\d\d:\d\d|\d{1,3}(?:\.\d{1,3}){3}\s"""
    r"|[A-Z][a-z]{2} +\d+ \d\d:\d\d:|(?:DEBUG|INFO|WARN(?:ING)?|ERROR)\b|[a-z]+://\S+(?:$|\t)"
    r"|[a-z]+://[^\s,;]+[,;]|[a-z]+://\S+ \S+$|[0-9a-f]{32,}\b|(?i:user-agent|disallow|allow):"
    r'|\{")'
)
_CODE_MARKS = re.compile(r"[{};=<>]")
_LEAST_WORDS = 4
_WORD = re.compile(r"[\u3040-\u9fff]{2}|[^\W\d_]{2,}")


def text_type(head: bytes, path: str, name_says: str, declared: str = "") -> str | None:
    """Markdown or plain text that was written to be read, which a log or a list of URLs is not.

    Neither has a signature, so the name or the server must say so, and the content must agree.
    """
    is_markdown = name_says in _MARKDOWN_ENDINGS or declared.endswith("markdown")
    is_named_text = name_says in _TEXT_ENDINGS
    if not (is_markdown or is_named_text or declared == TEXT):
        return None
    if _NOT_FOR_READERS.search(path.partition("?")[0]) or binary_kind(head):
        return None
    text = decode_text(head).strip()
    if is_markdown:
        return MARKDOWN if text else None
    lines = [line for line in text.splitlines() if line.strip()]
    if 2 * sum(bool(_LOG_LINE.match(line)) for line in lines) >= len(lines):
        return None
    words = len(_WORD.findall(text))
    if is_named_text:
        return TEXT if words else None
    # Servers give this type to scripts, data and a tracker's "ok" too.
    is_code = text.startswith(("{", "[", "<")) or 4 * len(_CODE_MARKS.findall(text)) > words
    return TEXT if words >= _LEAST_WORDS and not is_code else None
