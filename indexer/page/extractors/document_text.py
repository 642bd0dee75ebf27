"""What the readers of PDF, Office and text files give, and the title and lines made of it."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from urllib.parse import unquote

from ...core.errors import UnusablePageError
from ...core.records import RawPage
from ..regions.layout import lay_out_text
from .extraction import Extraction, Metadata
from .plain_text import storable

_LONGEST_TITLE = 200
_OPENING_LINES = 10
_FIRST_YEAR = 1981  # clocks that were never set say 1601, 1970 or 1980
# What programs write when the author gave no title.
_NO_TITLE = re.compile(
    r"microsoft (?:office )?(?:word|powerpoint|excel)(?: - .*)?|[a-z]:\\.*|/\S*|\(.*\)|.?|[\W\d_]+"
    r"|.*\.(?:docx?|pptx?|xlsx?|pdf|rtf|txt|dvi|tex|indd|qx[dp]|wps|odt|cdr|ai|psd|e?ps|html?|tmp)"
    r"|(?:untitled|unknown|unspecified|(?:no |slide )?title|none|(?:new |word )?document"
    r"|doc|slide|book|workbook|sheet|layout|print|(?:powerpoint )?presentation|normal|template"
    r"|about:blank|(?:powerpoint |wps )?演示文稿"
    r"|幻灯片|投影片|无标题|未命名|标题|文档|工作簿|презентация powerpoint"
    r"|слайд|document sans titre|unbenannt)(?: document)?[ _-]?\d*",
    re.IGNORECASE,
)
_RUNNING_HEAD = re.compile(
    r"(?:page|chapter|附件|附录|第)? ?[\W\d_]*(?:页|of \d+)?|\w+://\S+", re.I
)


@dataclass(frozen=True, slots=True)
class DocumentText:
    parts: Sequence[str]  # pages, slides or sheets, with a paragraph or a table's row on each line
    stated_title: str = ""  # among the file's properties
    headline: str = ""  # what its layout shows to be the title
    created: str = ""  # as the file writes it
    is_paged: bool = False  # a link can open it at one of its parts


def document_extraction(document: DocumentText, raw: RawPage) -> Extraction:
    parts = ["\n".join(lay_out_text(storable(part)).lines) for part in document.parts]
    layout = lay_out_text("\n".join(parts))
    if not layout.lines:
        raise UnusablePageError("the document has no text")
    starts = accumulate((len(part) + bool(part) for part in parts[:-1]), initial=0)
    metadata = Metadata(
        title=_title(document, layout.lines[:_OPENING_LINES]) or file_title(raw.url),
        created=_day(document.created),
        page_starts=tuple(starts) if document.is_paged else (),
    )
    return Extraction(layout, metadata)


def file_title(url: str) -> str:
    name = unquote(re.split("[?#]", url)[0].rstrip("/").rpartition("/")[2])
    return storable(" ".join(re.sub(r"\.\w{2,8}$|_", " ", name).split()))


def _day(written: str) -> str | None:
    """PDF writes D:20240501083000, and Office 2024-05-01T08:30:00Z."""
    try:
        day = datetime.date.fromisoformat(written.strip().removeprefix("D:").replace("-", "")[:8])
    except ValueError:
        return None
    return day.isoformat() if _FIRST_YEAR <= day.year <= datetime.date.today().year + 1 else None


def _title(document: DocumentText, opening: list[str]) -> str:
    stated = " ".join(storable(document.stated_title).split())[:_LONGEST_TITLE]
    if not _NO_TITLE.fullmatch(stated) and "\ufffd" not in stated:
        return stated
    headline = " ".join(storable(document.headline).split())
    shown = [headline, *opening] if len(headline) <= _LONGEST_TITLE else opening
    title = next(filter(_may_be_title, shown), "")
    return title if len(title) <= _LONGEST_TITLE else ""


def _may_be_title(line: str) -> bool:
    return len(line) > 1 and not _RUNNING_HEAD.fullmatch(line[:_LONGEST_TITLE])
