"""Making changes: seeing what one would do, logging it, and bringing it into force."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..core.errors import InputError
from ..core.iterators import Counted, Progress
from ..core.labels import Label
from ..core.schemes import canonical_facet, canonical_label
from ..stores.labelled_index import LabelledIndex
from .affected_pages import cards_touched
from .changes import Change, login_name
from .known_labels import KnownLabels
from .labelled_writer import apply_through
from .ledger import Ledger, read_ledger
from .page_choice import named_pages
from .proposals import WantedLabels, page_edits

# Enough for another admin's change to end. An index run holds on for longer, and applies ours.
WAIT_SECONDS = 3.0
_SAMPLE_SIZE = 8


@dataclass(frozen=True, slots=True)
class LabelDifference:
    """One page's labels before and after a change, for the facets in which they differ."""

    url: str
    before: Mapping[str, Label]
    after: Mapping[str, Label]


@dataclass(frozen=True, slots=True)
class ChangeOutcome:
    changed: int = 0  # indexed pages with another label, or the same one from another source
    matched: int = 0  # indexed pages that the change names or has a rule for
    waiting: int = 0  # pages that it names and that are not indexed
    sample: tuple[LabelDifference, ...] = ()
    number: int | None = None  # in the history; None until it is logged
    applied: bool = False  # if not, the process that holds the writer does so at its next commit

    def to_json(self) -> dict[str, Any]:
        return {
            "changed": self.changed,
            "waiting": self.waiting,
            "change": self.number,
            "applied": self.applied,
        }


def foresee(
    index: LabelledIndex, ledger: Ledger, change: Change, progress: Progress | None = None
) -> ChangeOutcome:
    """What a change would do, were it the next."""
    then = ledger.followed_by(change)
    touching = then.touching(ledger.last)
    absent = {page for touched in touching for page in touched.pages}
    cards = Counted(cards_touched(index, touching), progress)
    changed: set[str] = set()  # in an enriched index, several documents may be one page
    sample: list[LabelDifference] = []
    for card in cards:
        absent.discard(card.id)
        before, after = ledger.overrides.apply(card).labels, then.overrides.apply(card).labels
        if before != after and card.id not in changed:
            changed.add(card.id)
            if len(sample) < _SAMPLE_SIZE:
                sample.append(
                    LabelDifference(card.url, _unlike(before, after), _unlike(after, before))
                )
    return ChangeOutcome(len(changed), cards.count, len(absent), tuple(sample))


def _unlike(labels: Mapping[str, Label], others: Mapping[str, Label]) -> dict[str, Label]:
    return {facet: label for facet, label in labels.items() if others.get(facet) != label}


def carry_out(
    index: LabelledIndex,
    change: Change,
    foreseen: ChangeOutcome,
    *,
    wait: float = WAIT_SECONDS,
    progress: Progress | None = None,
) -> ChangeOutcome:
    """Log a change and apply it. One that holds nothing is not logged."""
    if change.is_empty:
        return replace(foreseen, applied=True)
    number = index.log.append(change.to_entry())
    applied = apply_through(index, number, wait=wait, progress=progress)
    return replace(foreseen, number=number, applied=applied)


def correct(
    index: LabelledIndex,
    pages: Sequence[str],
    labels: Mapping[str, str],
    *,
    new: bool = False,
    who: str | None = None,
    wait: float = WAIT_SECONDS,
) -> ChangeOutcome:
    """Give indexed pages, named by URL or id, a label for each of some facets."""
    if not labels:
        raise InputError("No label was given. Give a genre, a topic or another facet's label.")
    ledger = read_ledger(index)
    checked = KnownLabels(index, ledger).checked(labels, new=new)
    wanted = [WantedLabels(page, url, checked) for page, url in named_pages(index, pages).items()]
    change = Change("set", who or login_name(), pages=page_edits(index, ledger.overrides, wanted))
    return carry_out(index, change, foresee(index, ledger, change), wait=wait)


def assign_facet(
    index: LabelledIndex, facet: str, values: Mapping[str, str], *, note: str = ""
) -> ChangeOutcome:
    """Label pages, by id, as a model would: under rules and corrections, but for good."""
    facet = canonical_facet(facet)
    ledger = read_ledger(index)
    earlier = ledger.overrides.assigned.get(facet, {})
    wanted = {page: canonical_label(facet, value) for page, value in values.items()}
    news = {page: value for page, value in wanted.items() if earlier.get(page) != value}
    change = Change("assign", note=note, assigned={facet: news} if news else {})
    return carry_out(index, change, foresee(index, ledger, change))
