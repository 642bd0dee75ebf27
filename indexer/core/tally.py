"""What became of every record of a run."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from .iterators import Item
from .records import Failed, Skipped

_DISTINCT_REASONS = 200  # a reason may quote its record, and memory must stay flat


def _ignore(_: Skipped | Failed) -> None:
    pass


def report_row(record: Skipped | Failed) -> dict[str, Any]:
    return {
        "outcome": "failed" if isinstance(record, Failed) else "skipped",
        "file": record.origin.file,
        "position": record.origin.offset,
        "url": record.url,
        "reason": record.reason.encode(errors="replace").decode(),
    }


@dataclass(slots=True)
class Tally:
    report: Callable[[Skipped | Failed], None] = _ignore
    indexed: int = 0
    unchanged: int = 0
    skipped: int = 0
    failed: int = 0
    gone: int = 0  # pages that stay in the index though the input has a 404 or 410 for them
    removed: int = 0  # pages, by a sync
    skip_reasons: Counter[str] = field(default_factory=Counter)

    @property
    def read(self) -> int:
        return self.indexed + self.unchanged + self.skipped + self.failed

    def leave_out(self, record: Skipped | Failed) -> None:
        if isinstance(record, Failed):
            self.failed += 1
        else:
            self.skipped += 1
            if record.reason in self.skip_reasons or len(self.skip_reasons) < _DISTINCT_REASONS:
                self.skip_reasons[record.reason] += 1
        self.report(record)

    def kept(self, outcomes: Iterable[Item | Skipped | Failed]) -> Iterator[Item]:
        """Count every outcome, and pass on those that are not left out."""
        for outcome in outcomes:
            if isinstance(outcome, Skipped | Failed):
                self.leave_out(outcome)
            else:
                self.indexed += 1
                yield outcome

    def to_json(self) -> dict[str, int]:
        names = ("read", "indexed", "unchanged", "skipped", "failed")
        return {name: getattr(self, name) for name in names}
