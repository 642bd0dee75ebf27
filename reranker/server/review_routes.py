"""Admin routes that show the labels: in sum, by group, and page by page."""

import threading
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel, Field

from ...indexer.core.labels import Label
from ...indexer.core.schemes import GENRE
from ...indexer.relabel.known_labels import KnownLabels
from ...indexer.relabel.ledger import read_ledger
from ...indexer.relabel.page_choice import Choice, check_choice, named_pages
from ...indexer.relabel.review import ReviewItem, review_queue
from ...indexer.runs.last_run import last_run
from ...indexer.site.group_review import SAMPLES, review_groups
from ...indexer.stores.protocol import Store
from ...indexer.text.filters import build_filters
from .links import link_to
from .served_index import ServedIndex

_HELD_SECONDS = 600
_MOST_HELD = 1000

Seen = Annotated[int, Field(description="The last change in the history, to send with a decision.")]


class Facets(BaseModel):
    facets: dict[str, list[str]] = Field(description="Facet to labels.")


@dataclass(frozen=True, slots=True)
class QueuedPage(ReviewItem):
    """As `relabel review --json` gives it, with the link at which it can be seen."""

    link: str | None


class Queue(BaseModel):
    pages: list[QueuedPage]
    seen: Seen


class PageLabels(BaseModel):
    labels: dict[str, Label] = Field(description="With every logged change, applied or not.")
    seen: Seen


class Handouts:
    """Which reviewer was last given each page, so that two do not work through one queue."""

    def __init__(self) -> None:
        self._holders: dict[tuple[str, str], tuple[str, float]] = {}
        self.lock = threading.Lock()

    def held_by_others(self, reviewer: str, facet: str) -> set[str]:
        now = time.monotonic()
        latest = list(self._holders.items())[-_MOST_HELD:]
        self._holders = {key: held for key, held in latest if held[1] > now}
        return {id for (f, id), (who, _) in self._holders.items() if f == facet and who != reviewer}

    def note(self, reviewer: str, facet: str, items: Sequence[ReviewItem]) -> None:
        until = time.monotonic() + _HELD_SECONDS
        self._holders.update(((facet, item.id), (reviewer, until)) for item in items)


def _choice(
    q: Annotated[str, Query(description="Only pages that match this query.")] = "",
    pattern: Annotated[str, Query(description="Only URLs like this; * is any text.")] = "",
    site: Annotated[list[str] | None, Query(description="Hosts, or their ends.")] = None,
    lang: Annotated[list[str] | None, Query(description="Such as `zh`.")] = None,
    filter: Annotated[list[str] | None, Query(description="Such as `genre=blog`.")] = None,
) -> Choice:
    filters = build_filters(site=site, lang=lang, filter=filter)
    return Choice(q.strip() or None, filters, pattern.strip() or None)


def review_routes(store: Store, index: ServedIndex, link_template: str | None) -> APIRouter:
    router, handouts = APIRouter(), Handouts()

    def seen_now(choice: Choice) -> int:
        ledger = read_ledger(store)
        check_choice(store, ledger, choice)
        return ledger.last

    @router.get("/overview")
    def overview() -> dict[str, Any]:
        """As `stats --json`, and how many corrections, rules and settings are in force."""
        census, ledger = index.census(by_facet=True), read_ledger(store)
        return {
            "total": census.total,
            "facets": census.facets,
            "last_run": last_run(store.shelf),
            "corrections": len(ledger.overrides.corrections),
            "rules": len(ledger.overrides.rules),
            "settings": len(ledger.tuning.settings),
        }

    @router.get("/facets")
    def facets() -> Facets:
        """Each facet's labels."""
        vocabulary = KnownLabels(store)
        return Facets(facets={facet: vocabulary.labels(facet) for facet in vocabulary.facets})

    @router.get("/labels")
    def labels(page: Annotated[str, Query(description="A URL or id.")]) -> PageLabels:
        """A page's labels, and where each comes from."""
        ledger, cards = read_ledger(store), store.cards(list(named_pages(store, [page])))
        own = (ledger.overrides.apply(card).labels for card in cards.values())
        return PageLabels(labels=dict(next(own, {})), seen=ledger.last)

    @router.get("/groups")
    def groups(
        choice: Annotated[Choice, Depends(_choice)],
        facet: str = GENRE,
        size: Annotated[int, Query(ge=1, le=200)] = 10,
        samples: Annotated[int, Query(ge=1, le=50)] = SAMPLES,
    ) -> dict[str, Any]:
        """As `relabel groups --json`, with `seen`, and a `link` on each sample."""
        seen = seen_now(choice)
        found = [
            g.to_json() for g in review_groups(store, facet, size, choice=choice, samples=samples)
        ]
        for page in (page for group in found for page in group["samples"]):
            page["link"] = link_to(page["url"], link_template)
        return {"groups": found, "seen": seen}

    @router.get("/review")
    def review(
        choice: Annotated[Choice, Depends(_choice)],
        facet: str = GENRE,
        size: Annotated[int, Query(ge=1, le=200)] = 20,
        skip: Annotated[list[str] | None, Query(description="Ids to leave out.")] = None,
        reviewer: Annotated[
            str, Query(max_length=64, description="Any id. Other reviewers get other pages.")
        ] = "",
    ) -> Queue:
        """The pages most worth a look."""
        seen, skipped = seen_now(choice), set(skip or ())
        with handouts.lock:
            held = handouts.held_by_others(reviewer, facet) if reviewer else set()
            items = review_queue(store, facet, size, choice=choice, skip=skipped | held)
            if reviewer:
                handouts.note(reviewer, facet, items)
        if held and not items:  # their holder may have left, or else reaches these last
            items = review_queue(store, facet, size, choice=choice, skip=skipped)[::-1]
        pages = [QueuedPage(**asdict(one), link=link_to(one.url, link_template)) for one in items]
        return Queue(pages=pages, seen=seen)

    return router
