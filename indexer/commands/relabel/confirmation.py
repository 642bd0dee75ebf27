"""How every relabel command opens the index, and shows, confirms and makes a change."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ...core.labels import Label
from ...core.location import Location
from ...relabel.changes import Change
from ...relabel.ledger import Ledger, read_ledger
from ...stores.labelled_index import LabelledIndex
from ..output import confirm, counted, print_json, progress, tell
from .change_options import ChangeOptions

if TYPE_CHECKING:
    from ...relabel.transactions import ChangeOutcome, LabelDifference


@contextmanager
def opened(location: Location, *, finish: bool = True) -> Iterator[tuple[LabelledIndex, Ledger]]:
    """An index of ours or an enriched one, with any change that was cut short finished."""
    from ...relabel.labelled_writer import catch_up
    from ...stores.factory import open_labelled

    with open_labelled(location) as index:
        if finish:
            with progress("Finishing an earlier change") as shown:
                catch_up(index, shown)
        yield index, read_ledger(index)


def make_change(
    index: LabelledIndex,
    ledger: Ledger,
    change: Change,
    options: ChangeOptions,
    *,
    ask: bool = False,
) -> "ChangeOutcome":
    from ...relabel.transactions import carry_out, foresee

    with progress("Finding the pages") as shown:
        outcome = foresee(index, ledger, change, shown)
    if options.dry_run or (ask and not change.is_empty):
        _show_plan(outcome)
    if options.dry_run:
        tell("Nothing was changed: this was a dry run.")
    else:
        if ask and not change.is_empty:
            confirm("Go ahead?", yes=options.yes)
        if change.rules:
            from ...site.kept_groups import keep_named_groups

            keep_named_groups(index, change)
        with progress("Relabelling") as shown:
            outcome = carry_out(
                index, change, outcome, progress=lambda done: shown(done, outcome.changed)
            )
        _show_result(outcome, with_sample=not ask)
    if options.json:
        print_json(outcome.to_json())
    return outcome


def pattern_hint(pattern: str) -> str:
    """For a pattern that may cover less than was meant."""
    pattern = pattern.strip()
    if pattern.startswith("/"):
        anywhere = f"*{pattern.rstrip('*')}*"
        return f"A pattern covers the whole URL. For this path on any site, use '{anywhere}'."
    if "*" not in pattern:
        return f"This pattern is one URL. For all that start with it, use '{pattern}*'."
    return "A pattern covers the whole URL, and only * is special."


def _show_plan(outcome: "ChangeOutcome") -> None:
    waiting = f", and {outcome.waiting:,} not indexed" if outcome.waiting else ""
    tell(
        f"{counted(outcome.changed, 'page')} would change{waiting}{':' if outcome.sample else '.'}"
    )
    _show_sample(outcome)


def _show_result(outcome: "ChangeOutcome", *, with_sample: bool) -> None:
    if outcome.number is None:
        tell("Nothing to change.")
        return
    if with_sample:
        _show_sample(outcome)
    pages = counted(outcome.changed, "page")
    if outcome.applied:
        done = f"Changed {pages}" if outcome.changed else "Saved, though no page changes now"
        tell(f"{done}. 'genrefacet relabel undo {outcome.number}' takes this back.")
    else:
        tell(
            f"Saved as change {outcome.number}. Another command is writing to the index, and "
            f"will change {pages} at its next commit."
        )
    if outcome.waiting:
        tell(f"Not indexed, so the change waits for them: {counted(outcome.waiting, 'page')}.")


def _show_sample(outcome: "ChangeOutcome") -> None:
    for page in outcome.sample:
        tell(f"  {page.url}  {_moves(page)}")
    if more := outcome.changed - len(outcome.sample):
        tell(f"  and {more:,} more")


def _moves(page: "LabelDifference") -> str:
    return ", ".join(
        f"{facet}: {_label(page.before, facet)} → {_label(page.after, facet)}"
        for facet in {**page.before, **page.after}
    )


def _label(labels: Mapping[str, Label], facet: str) -> str:
    label = labels.get(facet)
    return f"{label.value} ({label.source})" if label else "none"
