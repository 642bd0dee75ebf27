"""Admin routes that tune searches, and try them out."""

from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import Field

from ...indexer.relabel.changes import Change
from ...indexer.relabel.ledger import Ledger, read_ledger
from ...indexer.stores.protocol import Store
from ..admin.tuning_drafts import TuningDrafts, unmatched_boost
from . import schemas
from .admin_changes import AdminChanges, ChangeRequest, Outcome, Preview
from .json_messages import asked_in, json_response
from .served_index import ServedIndex


class TuningRequest(ChangeRequest):
    settings: list[dict[str, Any]] = Field(min_length=1, description="As `tune export` has them.")
    new: bool = Field(False, description="Accept pages and labels that the index does not have.")


class TuningRemoval(ChangeRequest):
    ids: list[int] = Field(min_length=1)


class TuningOutcome(Outcome):
    warning: str = Field(description="Set if a boost's pattern matches no indexed page.")


def tuning_routes(store: Store, index: ServedIndex, changes: AdminChanges) -> APIRouter:
    router = APIRouter()

    @router.get("/tuning")
    def tuning() -> dict[str, Any]:
        """As `tune list --json`."""
        return {"settings": list(read_ledger(store).tuning.rows())}

    @router.post("/tuning")
    def tune(asked: TuningRequest) -> TuningOutcome:
        """Add settings, as one change. `changed` counts those that are new."""
        news = []

        def draft(ledger: Ledger) -> Change:
            drafts = TuningDrafts(store, ledger, new=asked.new)
            change = drafts.change(map(drafts.from_json, asked.settings), asked.who)
            news.extend(change.tuning)
            return change

        made = changes.make(asked, draft)
        warnings = (unmatched_boost(store, one) for one in news if one.kind == "boost")
        warning = next(filter(None, warnings), "")
        return TuningOutcome(
            changed=len(news), change=made.change, applied=made.applied, warning=warning
        )

    @router.delete("/tuning")
    def remove_settings(asked: TuningRemoval) -> Preview | Outcome:
        """Remove settings."""

        def draft(ledger: Ledger) -> Change:
            drafts = TuningDrafts(store, ledger)
            return drafts.change(drafts.removals(asked.ids), asked.who)

        return changes.make(asked, draft)

    @router.get(
        "/search",
        response_model=schemas.SearchAnswer,
        openapi_extra=schemas.query_parameters(schemas.SearchParameters),
    )
    def trial_search(request: Request) -> Response:
        """As `/api/search`, but it is not logged among the visitors' searches."""
        query, given = asked_in(request, "q=WORDS")
        return json_response(index.search(query, index.options(given)).to_json())

    return router
