"""A workbook as one document: the rows of its visible sheets."""

import re

from ...sources.workbooks import read_workbook
from .document_text import DocumentText

_UNNAMED_SHEET = re.compile(r"(?:sheet|工作表|лист|tabelle|feuil|hoja) ?\d*", re.IGNORECASE)


def read_workbook_text(body: bytes) -> DocumentText:
    workbook = read_workbook(body)
    sheets = [sheet for sheet in workbook.sheets if sheet.rows]
    parts = [
        "\n".join(
            [
                *(" ".join(" ".join(cells).split()) for _, cells in sheet.rows),
                "" if _UNNAMED_SHEET.fullmatch(sheet.name) else sheet.name,
            ]
        )
        for sheet in sheets
    ]
    return DocumentText(parts, workbook.title, created=workbook.created)
