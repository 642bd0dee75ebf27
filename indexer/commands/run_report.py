"""The report of a run's skipped and failed records, and the summary that points to it."""

import tempfile
from contextlib import closing
from pathlib import Path
from typing import IO, Annotated

import orjson
import typer

from ..core.errors import InputError
from ..core.records import Failed, Skipped
from ..core.tally import Tally, report_row
from .output import counted, tell

SOME_INPUT_FAILED = 1
_SHOWN = 3
_MOST_EXAMPLES = 30
_FIRST_BYTES = b'{"outcome":'

ReportFile = Annotated[
    Path | None,
    typer.Option(
        "--report",
        metavar="FILE",
        help="Where to list skipped and failed records, as JSON Lines.",
        show_default="a new temporary file",
    ),
]


class RunReport:
    def __init__(self, file: IO[bytes] | None) -> None:
        self.tally = Tally(self._write)
        self._file = file
        self._failures: list[Skipped | Failed] = []
        self._skips: list[Skipped | Failed] = []

    @property
    def examples(self) -> list[Skipped | Failed]:
        """The first few records that were left out for each reason, failures before the rest."""
        return self._failures + self._skips

    def finish(self, headline: str) -> None:
        """Print the summary, and exit with status 1 if any record failed."""
        tally = self.tally
        tell(headline)
        for reason, times in tally.skip_reasons.most_common(_SHOWN):
            tell(f"  skipped {times:,}: {reason}")
        for failure in self._failures[:_SHOWN]:
            place = f"{failure.origin.file} at {failure.origin.offset} {failure.url}".strip()
            tell(f"  failed: {place[:300]}: {failure.reason}")
        if self._file and (left_out := tally.skipped + tally.failed):
            tell(f"Report of the {counted(left_out, 'record')} left out: {self._file.name}")
        if tally.failed:
            raise typer.Exit(SOME_INPUT_FAILED)

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _write(self, record: Skipped | Failed) -> None:
        alike = (self._skips, self._failures)[isinstance(record, Failed)]
        if len(alike) < _MOST_EXAMPLES and sum(r.reason == record.reason for r in alike) < _SHOWN:
            alike.append(record)
        if self._file is None:
            self._file = tempfile.NamedTemporaryFile(  # noqa: SIM115 - closed by close()
                prefix="genrefacet-report-", suffix=".jsonl", delete=False
            )
        self._file.write(orjson.dumps(report_row(record), option=orjson.OPT_APPEND_NEWLINE))


def run_report(path: Path | None) -> closing[RunReport]:
    """A named file is opened at once, so that a wrong name is found before the work."""
    if path and path.is_file():
        with path.open("rb") as earlier:
            if earlier.read(len(_FIRST_BYTES)) not in (b"", _FIRST_BYTES):
                raise InputError(f"{path} exists and is not a report. Give --report another name.")
    return closing(RunReport(path.open("wb") if path else None))
