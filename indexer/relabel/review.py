"""The review queue: the pages whose label is likeliest to be wrong, and unlike each other."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass
from heapq import nsmallest
from typing import Any

from ..core.document import Card, Document
from ..core.iterators import Counted, Progress, batches
from ..core.page import MAIN, TITLE, Page
from ..core.schemes import GENRE
from ..core.urls import host_of
from ..stores.labelled_index import LabelledIndex
from .known_labels import KnownLabels
from .ledger import read_ledger
from .page_choice import Choice, chosen_cards

_EXCERPT_CHARACTERS = 240
_WORDS_COMPARED = 200
# The queue is picked from this many times as many doubtful pages, a few of each URL shape.
_POOL_FACTOR = 4
_LEAST_POOL = 60
_NUMBERS = re.compile(r"\d+")
# What a page loses of its doubt for being just like one above it in the queue.
_LIKENESS_PENALTY = 0.5


@dataclass(frozen=True, slots=True)
class ReviewItem:
    id: str
    url: str
    title: str
    excerpt: str
    facet: str
    label: str
    confidence: float
    runner_up: str
    runner_up_confidence: float

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, slots=True)
class _Candidate:
    item: ReviewItem
    host: str
    shape: str
    words: frozenset[str]


def review_queue(
    index: LabelledIndex,
    facet: str = GENRE,
    size: int = 20,
    *,
    choice: Choice | None = None,
    skip: Collection[str] = (),
    progress: Progress | None = None,
) -> list[ReviewItem]:
    """Pages that only the model has labelled, best first. `skip` holds ids to leave out."""
    ledger = read_ledger(index)
    facet = KnownLabels(index, ledger).known_facet(facet)
    chosen = Counted(chosen_cards(index, choice or Choice()), progress)
    cards = (
        card
        for card in map(ledger.overrides.apply, chosen)
        if facet in card.predictions and card.labels[facet].source == "model"
        if card.id not in skip
    )
    pool = _doubtful(cards, facet, max(size * _POOL_FACTOR, _LEAST_POOL))
    candidates = [
        _candidate(document, facet)
        for ids in batches(pool, 100)
        for document in index.documents(ids).values()
        if facet in document.card.predictions
    ]
    return _varied(sorted(candidates, key=lambda candidate: candidate.item.id), size)


def _doubtful(cards: Iterable[Card], facet: str, size: int) -> list[str]:
    """The ids of the least sure pages. One template of a million pages must not fill the pool."""
    kept: list[tuple[float, str, str]] = []
    for batch in batches(cards, 20 * size):
        kept += [(card.predictions[facet].confidence, card.id, _shape(card.url)) for card in batch]
        kept = nsmallest(size, kept, key=_crowded(kept).__getitem__)
    return list(dict.fromkeys(page for _, page, _ in kept))


def _crowded(pages: Sequence[tuple[float, str, str]]) -> dict[tuple[float, str, str], float]:
    """Each page's confidence, raised for each less sure page of the same shape."""
    seen: dict[str, int] = {}
    ranks = {}
    for page in sorted(pages):
        confidence, _, shape = page
        ahead = seen[shape] = seen.get(shape, -1) + 1
        ranks[page] = confidence + _LIKENESS_PENALTY * ahead / (ahead + 3)
    return ranks


def _shape(url: str) -> str:
    """What the URLs of one template share: all but the numbers and the last part."""
    return _NUMBERS.sub("0", url.partition("?")[0].rstrip("/").rpartition("/")[0]) + host_of(url)


def excerpt_of(page: Page) -> str:
    text = " ".join((page.main_text or page.text)[: _EXCERPT_CHARACTERS * 4].split())
    return text if len(text) <= _EXCERPT_CHARACTERS else f"{text[: _EXCERPT_CHARACTERS - 1]}…"


def _candidate(document: Document, facet: str) -> _Candidate:
    card, page = document.card, document.page
    said = card.predictions[facet]
    item = ReviewItem(
        card.id, card.url, page.title, excerpt_of(document.own_page), facet,
        said.value, said.confidence, said.runner_up, said.runner_up_confidence,
    )  # fmt: skip
    words = f"{page.words.get(TITLE, '')} {page.words.get(MAIN, '')}".split(None, _WORDS_COMPARED)
    host = host_of(card.url)
    return _Candidate(item, host, _shape(card.url), frozenset(words[:_WORDS_COMPARED]))


def _varied(candidates: Sequence[_Candidate], size: int) -> list[ReviewItem]:
    """Maximal marginal relevance (Carbonell and Goldstein), with doubt for relevance."""
    likeness = dict.fromkeys(range(len(candidates)), 0.0)  # to the nearest page in the queue

    def priority(position: int) -> float:
        return 1 - candidates[position].item.confidence - _LIKENESS_PENALTY * likeness[position]

    queue: list[ReviewItem] = []
    while likeness and len(queue) < size:
        best = max(likeness, key=priority)
        del likeness[best]
        queue.append(candidates[best].item)
        for position, nearest in likeness.items():
            likeness[position] = max(nearest, _likeness(candidates[best], candidates[position]))
    return queue


def _likeness(one: _Candidate, other: _Candidate) -> float:
    """From 0 to 1: how well an answer for one page would serve for the other."""
    shared = len(one.words & other.words)
    wording = shared / (len(one.words) + len(other.words) - shared) if shared else 0.0
    if not one.host or one.host != other.host:
        return wording**2
    place = 0.4 if one.shape == other.shape else 0.1
    return max(wording, place * (2 if one.item.label == other.item.label else 1))
