"""The cells of an XLSX or XLS file as text, read by calamine. Call it through `contained`."""

import datetime
import io
from dataclasses import dataclass

from ..core.errors import UnusablePageError
from .documents import LOCKED


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    rows: list[tuple[int, list[str]]]  # those that are not empty, with their numbers from 1


@dataclass(frozen=True, slots=True)
class Workbook:
    sheets: list[Sheet]  # the visible ones
    title: str
    created: str


def read_workbook(body: bytes) -> Workbook:
    import python_calamine as calamine

    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(body))
    except calamine.PasswordError:
        raise UnusablePageError(LOCKED) from None
    sheets = []
    for about in book.sheets_metadata:
        is_shown = about.visible == calamine.SheetVisibleEnum.Visible
        if is_shown and about.typ == calamine.SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name)
            numbered = enumerate(sheet.to_python(), 1 + (sheet.start or (0, 0))[0])
            rows = [(n, list(map(_text, row))) for n, row in numbered if row.count("") < len(row)]
            sheets.append(Sheet(about.name, rows))
    properties = book.workbook_properties
    created = properties.created or properties.modified
    return Workbook(sheets, properties.title or "", created.isoformat() if created else "")


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # a spreadsheet's own precision, so 3 is not 3.0
    return cell.isoformat() if isinstance(cell, datetime.date) else str(cell)
