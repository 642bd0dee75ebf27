"""Corrections, rules and the review queue as label files that a spreadsheet opens rightly."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from ..core.schemes import schemes
from .overrides import Overrides
from .review import ReviewItem

RULE_PREFIX = "rule:"  # in the url column, before a pattern
_FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")


def override_rows(overrides: Overrides, *, rules: bool) -> list[tuple[str, Mapping[str, str]]]:
    """Rules weakest first, so that they rank alike where they are imported; then pages by URL."""
    rows = [(RULE_PREFIX + rule.pattern.text, rule.labels) for rule in overrides.rules if rules]
    corrections = sorted(overrides.corrections.values(), key=lambda correction: correction.url)
    return rows + [(correction.url, correction.labels) for correction in corrections]


def labels_file(rows: Sequence[tuple[str, Mapping[str, str]]], delimiter: str = ",") -> bytes:
    used = {facet for _, labels in rows for facet in labels}
    facets = [*schemes(), *sorted(used.difference(schemes()))]
    cells = ([url, *(labels.get(facet, "") for facet in facets)] for url, labels in rows)
    return _spreadsheet(["url", *facets], cells, delimiter)


def review_file(items: Sequence[ReviewItem], facet: str, delimiter: str = ",") -> bytes:
    """The facet's column is blank, so that a row nobody looked at does not become a correction.

    No other column's name can name a facet, so `relabel import` passes over them.
    """
    header = ["url", facet, "model says", "how sure", "second choice", "title", "snippet"]
    cells = (
        [i.url, "", i.label, f"{i.confidence:.0%}", i.runner_up, i.title, i.excerpt] for i in items
    )
    return _spreadsheet(header, cells, delimiter)


def _spreadsheet(header: list[str], rows: Iterable[list[str]], delimiter: str) -> bytes:
    text = io.StringIO()
    table = csv.writer(text, delimiter=delimiter)
    table.writerow(header)
    table.writerows(map(_as_text, cells) for cells in rows)
    # Without the byte order mark, Excel reads Chinese in the system's legacy encoding.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _as_text(cell: str) -> str:
    return f"'{cell}" if cell.lstrip("' ").startswith(_FORMULA_STARTS) else cell
