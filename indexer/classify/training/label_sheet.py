"""A label file as training and evaluation see it: its columns, and one spelling for each label."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...core.errors import InputError, did_you_mean
from ...core.labels import Spelling, lineage
from ...core.schemes import storable_label
from ...sources.label_files import LabelRow, read_labels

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
        spellings = {facet: self._spellings(facet) for facet in facets}
        rows = []
        for row in self.rows:
            if usual := {f: spellings[f][row.labels[f]] for f in facets if f in row.labels}:
                rows.append(replace(row, labels={**row.labels, **usual}))
        return replace(self, rows=tuple(rows))

    def _spellings(self, facet: str) -> dict[str, str]:
        counts = self.counts(facet)
        tidy = {given: self._storable(facet, given) for given in counts}
        uses: Counter[str] = Counter()
        for given, rows in counts.items():
            uses.update(dict.fromkeys(lineage(tidy[given]), rows))
        usual = Spelling(label for label, _ in uses.most_common())
        return {given: usual.of(label) for given, label in tidy.items()}

    def _storable(self, facet: str, given: str) -> str:
        try:
            return storable_label(facet, given)
        except InputError as error:
            line = next(row.line for row in self.rows if row.labels.get(facet) == given)
            raise InputError(f"{self.path}, row {line}: {error}") from error
