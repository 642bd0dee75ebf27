"""Label files: a URL and its labels on each row, as a spreadsheet or a script saved them."""

import csv
import io
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ..core.errors import InputError
from ..core.schemes import canonical_label
from ..text.decoding import read_text_file


@dataclass(frozen=True, slots=True)
class LabelRow:
    line: int
    url: str
    labels: Mapping[str, str]  # a blank cell has no entry


@dataclass(frozen=True, slots=True)
class LabelFile:
    facets: tuple[str, ...]  # every column but the URL's; callers choose among them
    rows: tuple[LabelRow, ...]


def read_labels(path: str | Path) -> LabelFile:
    text = read_text_file(path)
    delimiter = "\t" if "\t" in text.partition("\n")[0] else ","
    table = csv.reader(io.StringIO(text), delimiter=delimiter)
    header = [name.strip().lower() for name in next(table, [])]
    if "url" not in header:
        raise InputError(f"{path} has no 'url' column. Name the columns in its first row.")
    rows = []
    for cells in filter(any, table):
        named = {name: cell for name, cell in zip(header, cells, strict=False) if cell.strip()}
        url = named.pop("url", "")
        labels = {facet: canonical_label(facet, cell) for facet, cell in named.items()}
        rows.append(LabelRow(table.line_num, url, labels))
    return LabelFile(tuple(name for name in header if name != "url"), tuple(rows))
