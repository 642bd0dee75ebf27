"""The groups of pages built alike as an admin reviews them, those with most errors first."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from heapq import nsmallest
from typing import Any
from urllib.parse import unquote, urlsplit

from ..core.document import Card, Document
from ..core.iterators import Counted, Progress
from ..core.schemes import GENRE
from ..relabel.known_labels import KnownLabels
from ..relabel.ledger import read_ledger
from ..relabel.page_choice import Choice, chosen_cards
from ..relabel.review import excerpt_of
from ..stores.labelled_index import LabelledIndex

SAMPLES = 3
_FEWEST_PAGES = 2  # a page alone belongs in the review queue


@dataclass(frozen=True, slots=True)
class SamplePage:
    id: str
    url: str
    title: str
    excerpt: str
    label: str


@dataclass(frozen=True, slots=True)
class GroupSummary:
    key: str
    site: str
    path: str  # the folders that all its addresses start with
    facet: str
    pages: int
    labels: dict[str, int]  # those in force, commonest first
    likely: list[str]  # the labels that the model finds likeliest for the group as a whole
    expected_errors: float
    decided: str | None  # the label that an admin gave the group
    samples: list[SamplePage]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(slots=True)
class _Tally:
    path: list[str]
    labels: Counter[str] = field(default_factory=Counter)
    chances: Counter[str] = field(default_factory=Counter)
    expected_errors: float = 0.0
    # The first few of each label. Scans go by id, which is a hash, so they are a fair sample.
    examples: dict[str, list[str]] = field(default_factory=dict)

    def add(self, card: Card, facet: str, samples: int) -> None:
        label = card.labels.get(facet)
        value = label.value if label else ""
        self.labels[value] += 1
        self.expected_errors += 1 - (label.confidence if label else 0)
        if said := card.predictions.get(facet):
            self.chances[said.value] += said.confidence  # pyright: ignore[reportArgumentType]
            self.chances[said.runner_up] += said.runner_up_confidence  # pyright: ignore[reportArgumentType]
        if len(examples := self.examples.setdefault(value, [])) < samples:
            examples.append(card.id)
        shared = zip(self.path, _folders(card.url), strict=False)
        parting = next((at for at, (one, other) in enumerate(shared) if one != other), None)
        self.path = self.path[: len(_folders(card.url)) if parting is None else parting]

    def sample(self, size: int) -> list[str]:
        """Each label has a share like its share of the pages, by Sainte-Laguë's method."""
        claims = (
            (-self.labels[label] / (2 * place + 1), page)
            for label, pages in self.examples.items()
            for place, page in enumerate(pages)
        )
        return [page for _, page in nsmallest(size, claims)]


def review_groups(
    store: LabelledIndex,
    facet: str = GENRE,
    size: int = 10,
    *,
    choice: Choice | None = None,
    samples: int = SAMPLES,
    progress: Progress | None = None,
) -> list[GroupSummary]:
    """A label is wrong as often as the model is unsure of it, and never if an admin gave it."""
    ledger = read_ledger(store)
    facet = KnownLabels(store, ledger).known_facet(facet)
    cards = Counted(chosen_cards(store, choice or Choice()), progress)
    tallies = _tallies(map(ledger.overrides.apply, cards), facet, samples)
    keys = nsmallest(
        size,
        (key for key, tally in tallies.items() if tally.labels.total() >= _FEWEST_PAGES),
        key=lambda key: (-tallies[key].expected_errors, -tallies[key].labels.total(), key),
    )
    summaries = []
    for key in keys:
        tally = tallies[key]
        found = store.documents(sampled := tally.sample(samples))
        shown = {page: label for label, pages in tally.examples.items() for page in pages}
        summaries.append(
            GroupSummary(
                key=key,
                site=key.rpartition("#")[0],
                path="".join(f"{folder}/" for folder in tally.path),
                facet=facet,
                pages=tally.labels.total(),
                labels=dict(tally.labels.most_common()),
                likely=[label for label, _ in tally.chances.most_common(4) if label],
                expected_errors=round(tally.expected_errors, 1),
                decided=ledger.overrides.group_labels(key).get(facet),
                samples=[_sample(found[id], shown[id]) for id in sampled if id in found],
            )
        )
    return summaries


def _tallies(cards: Iterable[Card], facet: str, samples: int) -> dict[str, _Tally]:
    tallies: dict[str, _Tally] = {}
    for card in cards:
        if card.group:
            if card.group not in tallies:
                tallies[card.group] = _Tally(_folders(card.url))
            tallies[card.group].add(card, facet, samples)
    return tallies


def _folders(url: str) -> list[str]:
    try:
        return unquote(urlsplit(url).path).split("/")[:-1]
    except ValueError:
        return []


def _sample(document: Document, label: str) -> SamplePage:
    card, page = document.card, document.own_page
    return SamplePage(card.id, card.url, page.title, excerpt_of(page), label)
