"""Admin routes over all changes so far: listing them, undoing one, and learning from them."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field

from ...indexer.relabel.changes import Change
from ...indexer.relabel.history import history
from ...indexer.relabel.ledger import read_ledger
from ...indexer.relabel.proposals import undoing
from ...indexer.stores.protocol import Store
from .admin_changes import AdminChanges, ChangeRequest, Outcome, Preview

_WAIT_SECONDS = 3.0  # enough for another admin's change, but not for an index run


class UndoRequest(ChangeRequest):
    change: int = Field(ge=1, description="The number that the change was answered with.")


class ModelRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    who: str = Field("web", min_length=1, max_length=100, description="The name in the history.")
    dry_run: bool = Field(False, description="Only say what would come of it.")


def history_routes(store: Store, changes: AdminChanges) -> APIRouter:
    router = APIRouter()

    @router.get("/history")
    def list_changes(
        size: Annotated[int, Query(ge=1, le=10_000)] = 50,
        page: Annotated[str | None, Query(description="Only those that bear on this URL.")] = None,
    ) -> dict[str, Any]:
        """As `relabel history --json`."""
        return {
            "changes": [one.to_json() for one in history(store, read_ledger(store), size, page)]
        }

    @router.post("/undo")
    def undo(asked: UndoRequest) -> Preview | Outcome:
        """Take a change back. Undoing an undo makes the change again."""
        return changes.make(asked, lambda ledger: undoing(ledger, asked.change, asked.who))

    @router.post("/retrain")
    def retrain(asked: ModelRequest) -> dict[str, Any]:
        """As `relabel retrain --json`. It may take minutes."""
        from ...indexer.relabel.retraining import adopt, try_retraining  # slow to import

        results = try_retraining(store)
        if not asked.dry_run and any(result.adapted for result in results):
            adopt(store, results, asked.who, _WAIT_SECONDS)
        return {result.facet: result.to_json() for result in results}

    @router.post("/predict")
    def predict(asked: ModelRequest) -> dict[str, int]:
        """As `relabel predict --json`: label every page again with the current models."""
        from ...indexer.relabel.model_updates import foresee_predict
        from ...indexer.runs.predict import predict_and_revise

        if asked.dry_run:
            done = foresee_predict(store)
        else:
            change = Change("predict", asked.who, note="with the current models")
            done = predict_and_revise(store, change, wait=_WAIT_SECONDS)
        return {"changed": done.changed, "predicted": done.predicted}

    return router
