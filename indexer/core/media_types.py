"""The media types that are read, and the short names by which people know them."""

from .errors import InputError, did_you_mean

HTML = "text/html"
MARKDOWN = "text/markdown"
TEXT = "text/plain"
PDF = "application/pdf"
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
PPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
XLS = "application/vnd.ms-excel"

SHORT_NAMES = {
    HTML: "html", PDF: "pdf", DOCX: "docx", PPTX: "pptx", XLSX: "xlsx", XLS: "xls",
    MARKDOWN: "md", TEXT: "txt",
}  # fmt: skip
_BY_NAME = {name: (kind,) for kind, short in SHORT_NAMES.items() for name in (kind, short)} | {
    "word": (DOCX,),
    "powerpoint": (PPTX,),
    "excel": (XLSX, XLS),
    "markdown": (MARKDOWN,),
    "text": (TEXT,),
}


def named_types(name: str) -> tuple[str, ...]:
    """The media types that a name such as `pdf`, `excel` or `text/html` stands for."""
    if types := _BY_NAME.get(name.lower().removeprefix(".")):
        return types
    raise InputError(
        f"Unknown media type '{name}'. {did_you_mean(name.lower(), _BY_NAME)}"
        f"Use any of: {', '.join(SHORT_NAMES.values())}."
    )


def badge(media_type: str) -> str:
    """What a hit shows, such as PDF. An ordinary page shows nothing."""
    return "" if media_type == HTML else SHORT_NAMES.get(media_type, "").upper()
