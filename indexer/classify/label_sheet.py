"""A label file as training and evaluation see it: its columns, and one spelling for each label."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..core.errors import InputError, did_you_mean
from ..sources.label_files import LabelRow, read_labels

SITE_COLUMN = "site"


@dataclass(frozen=True, slots=True)
class LabelSheet:
    """A label file, which can be checked before any page is read."""

    path: Path
    columns: tuple[str, ...]
    rows: tuple[LabelRow, ...]

    @classmethod
    def read(cls, path: str | Path) -> "LabelSheet":
        labels = read_labels(path)
        return cls(Path(path), labels.facets, labels.rows)

    def has_labels(self, facet: str) -> bool:
        return any(facet in row.labels for row in self.rows)

    def counts(self, facet: str) -> Counter[str]:
        """Rows for each label of a column, which must exist and hold some."""
        if facet not in self.columns:
            raise InputError(
                f"{self.path} has no column '{facet}'. {did_you_mean(facet, self.columns)}"
                f"Its label columns are: {', '.join(self.columns) or 'none'}."
            )
        counts = Counter(row.labels[facet] for row in self.rows if facet in row.labels)
        if not counts:
            raise InputError(f"The column '{facet}' of {self.path} is empty. Fill in its labels.")
        return counts

    def only(self, facets: Sequence[str]) -> "LabelSheet":
        """The rows that label these facets, with one spelling for each label."""
        spellings = {facet: _usual_spellings(self.counts(facet)) for facet in facets}
        rows = []
        for row in self.rows:
            if usual := {f: spellings[f][row.labels[f]] for f in facets if f in row.labels}:
                rows.append(replace(row, labels={**row.labels, **usual}))
        return replace(self, rows=tuple(rows))


def _usual_spellings(counts: Counter[str]) -> dict[str, str]:
    """`Event` and `event` are one label, as they are to `relabel`. The commoner stands for both."""
    usual: dict[str, str] = {}
    return {label: usual.setdefault(label.casefold(), label) for label, _ in counts.most_common()}
