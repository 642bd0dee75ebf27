"""Warnings about files of records that are read without a failure, but probably not as meant."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...core.fields import as_text, names_by_role, nested_fields
from ...core.records import RawPage, Record

MOST_WARNINGS = 5  # a folder may hold a file for each record
_MOST_NAMES = 100
_SHORTEST_TEXT = 20

_log = logging.getLogger(__name__)


def log_warning(warning: str) -> None:
    # The names come from the file, and must not drive the terminal.
    _log.warning("%s", "".join(one if one.isprintable() else " " for one in warning))


def with_warnings(
    records: Iterable[Record], warn: Callable[[str], None] = log_warning
) -> Iterator[Record]:
    """The same records. Each file's warnings are given as it ends."""
    seen, left = _FileFields(""), MOST_WARNINGS
    for record in records:
        if isinstance(record, RawPage):
            if record.origin.file != seen.file:
                left -= seen.tell(warn, left)
                seen = _FileFields(record.origin.file)
            seen.note(record)
        yield record
    seen.tell(warn, left)


@dataclass(slots=True)
class _FileFields:
    file: str
    pages: int = 0
    textless: int = 0
    lengths: Counter[str] = field(default_factory=Counter)  # of textless records' other fields
    undated: int = 0
    undated_example: str = ""

    def note(self, page: RawPage) -> None:
        self.pages += 1
        if not (page.html or page.text):
            self.textless += 1
            for path, text in _texts(page.extra):
                if path in self.lengths or len(self.lengths) < _MOST_NAMES:
                    self.lengths[path] += len(text)
        if page.extra and not page.captured:
            fields = {**page.extra, **nested_fields(page.extra)}
            for name in names_by_role(fields, {}).get("captured", ()):
                if given := as_text(fields[name]).strip():
                    self.undated += 1
                    self.undated_example = self.undated_example or f"{name} {given[:40]!r}"
                    break

    def tell(self, warn: Callable[[str], None], most: int) -> int:
        warnings = list(self._warnings())[:most]
        for warning in warnings:
            warn(warning)
        return len(warnings)

    def _warnings(self) -> Iterator[str]:
        if 2 * self.textless > self.pages:
            remedy = "If a field holds the text, name it with --fields text=NAME."
            for name, _ in self.lengths.most_common(1):
                remedy = f"If the text is in '{name}', add --fields text={name}."
            yield (
                f"{self.file}: {self.textless:,} of {self.pages:,} records have a title and no "
                f"text. {remedy}"
            )
        if self.undated:
            yield (
                f"{self.file}: the capture time of {self.undated:,} of {self.pages:,} records is "
                f"ambiguous or no possible date, such as {self.undated_example}, so an older copy "
                "of a page may win. Write it as 2025-03-14T08:30:00Z."
            )


def _texts(fields: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """The fields, at any depth, that are long enough for a text and are no address."""
    for name, value in fields.items():
        if isinstance(value, dict):
            yield from _texts(value, f"{prefix}{name}.")
        elif len(text := as_text(value)) >= _SHORTEST_TEXT and not text.startswith("http"):
            yield f"{prefix}{name}"[:100], text
