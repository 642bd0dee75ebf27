"""Label files for a spreadsheet: importing one as a single change, and writing them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..core.errors import InputError, did_you_mean
from ..core.schemes import canonical_facet, schemes
from ..core.urls import id_for
from ..sources.label_files import LabelRow, read_labels
from ..stores.labelled_index import LabelledIndex
from .affected_pages import cards_of
from .changes import Change
from .known_labels import KnownLabels
from .ledger import Ledger
from .overrides import Overrides
from .page_choice import named_pages
from .patterns import parse_scope
from .proposals import WantedLabels, page_edits, rule_edits
from .review import ReviewItem

RULE_PREFIX = "rule:"  # in the url column, before a pattern
_FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")
_COULD_BE_INDEXED = re.compile(r"(?:https?|ftp|file)://\S.*|urn:\S+|[0-9a-f]{32}", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class ImportDraft:
    change: Change
    left_out: tuple[str, ...]  # columns that are no facet of the index


def draft_import(
    index: LabelledIndex, ledger: Ledger, path: str | Path, who: str, *, new: bool = False
) -> ImportDraft:
    """All rows, or none. `new` accepts facets, labels and pages that the index has never seen."""
    file = read_labels(path)
    known_labels = KnownLabels(index, ledger)
    possible = [column for column in file.facets if _can_name_a_facet(column)]
    columns = [c for c in possible if new or canonical_facet(c) in known_labels.facets]
    _check_columns(path, possible, columns, known_labels.facets)
    pages, rules = _Rows(path), _Rows(path)
    for row in file.rows:
        with _naming_row(path, row.line):
            given = {column: row.labels[column] for column in columns if column in row.labels}
            _sort_row(row, known_labels.checked(given, new=new), pages, rules)
    if not new:
        _check_names(index, ledger, pages)
    wanted = [
        WantedLabels(key, pages.first[key].url.strip(), own) for key, own in pages.labels.items()
    ]
    change = Change(
        "import",
        who,
        note=Path(path).name,
        pages=page_edits(index, ledger.overrides, wanted),
        rules=rule_edits(ledger.overrides, rules.labels),
    )
    return ImportDraft(change, tuple(column for column in possible if column not in columns))


class _Rows:
    """The labels of each page or pattern, which may be spread over rows that agree."""

    def __init__(self, path: str | Path) -> None:
        self.path = path
        self.labels: dict[str, dict[str, str]] = {}
        self.first: dict[str, LabelRow] = {}

    def add(self, key: str, row: LabelRow, labels: Mapping[str, str]) -> None:
        first = self.first.setdefault(key, row)
        known = self.labels.setdefault(key, {})
        for facet, value in labels.items():
            if known.setdefault(facet, value) != value:
                raise InputError(
                    f"Its {facet} is '{value}', but row {first.line} or a later one gives the same "
                    f"URL '{known[facet]}'. Keep one of them."
                )


def _sort_row(row: LabelRow, labels: Mapping[str, str], pages: _Rows, rules: _Rows) -> None:
    if not labels:
        return
    if row.url.lower().startswith(RULE_PREFIX):
        rules.add(parse_scope(row.url[len(RULE_PREFIX) :]).text, row, labels)
    else:
        pages.add(id_for(row.url), row, labels)


def _check_columns(
    path: str | Path, possible: Sequence[str], taken: Sequence[str], facets: Sequence[str]
) -> None:
    for column in possible:
        if column not in taken and (slip := did_you_mean(column, set(facets) - set(taken))):
            raise InputError(f"{path} has an unknown column '{column}'. {slip}If not, add --new.")
    if not taken:
        raise InputError(
            f"{path} has no column for any facet of the index ({', '.join(facets)}). "
            "Rename its columns, or add --new to make facets of them."
        )


def _check_names(index: LabelledIndex, ledger: Ledger, pages: _Rows) -> None:
    """A URL may wait for its page, but other text in that column would wait for ever."""
    doubtful = {
        key: row
        for key, row in pages.first.items()
        if not _COULD_BE_INDEXED.fullmatch(row.url.strip())
        if key not in ledger.overrides.corrections
    }
    indexed = {card.id for card in cards_of(index, doubtful)}
    for key, row in doubtful.items():
        if key not in indexed:
            with _naming_row(pages.path, row.line):
                named_pages(index, [row.url])


def _can_name_a_facet(column: str) -> bool:
    try:
        canonical_facet(column)
    except InputError:
        return False
    return True


@contextmanager
def _naming_row(path: str | Path, line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}, row {line}: {error} Nothing was imported.") from error


def override_rows(overrides: Overrides, *, rules: bool) -> list[tuple[str, Mapping[str, str]]]:
    """Rules oldest first, so that they rank alike where they are imported; then pages by URL."""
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
