"""The JSON routes behind the review queue and the control on each hit.

The token comes in a header alone. There is no cookie for a browser to add by itself, and no form
can set a header, so another site cannot act for an admin.
"""

import hmac
from dataclasses import asdict, dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, ConfigDict, Field

from ...indexer.core.schemes import GENRE
from ...indexer.relabel import transactions
from ...indexer.relabel.known_labels import KnownLabels
from ...indexer.relabel.review import ReviewItem, review_queue
from ...indexer.stores.protocol import Store
from .links import link_to
from .server_settings import ServerSettings

_WHO = "web"
_WAIT_SECONDS = 0.5  # for the writer; an index run that holds it applies the change itself
_bearer = HTTPBearer(auto_error=False, description="The server's admin token.")

# With a constraint, pydantic also refuses a lone surrogate, which no store takes.
Text = Annotated[str, Field(min_length=1)]


class CorrectionRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    pages: list[Text] = Field(min_length=1, description="URLs or ids.")
    labels: dict[Text, Text] = Field(description='Facet to label, such as `{"genre": "news"}`.')


class UndoRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    change: int = Field(ge=1, description="The number that the correction was answered with.")


class Outcome(BaseModel):
    changed: int = Field(description="Pages whose labels changed.")
    change: int | None = Field(description="Its number in the history; null if it was already so.")
    applied: bool = Field(description="If not, a running index job applies it at its next commit.")


class Facets(BaseModel):
    facets: dict[str, list[str]] = Field(description="Facet to labels.")


@dataclass(frozen=True, slots=True)
class QueuedPage(ReviewItem):
    """As `relabel review --json` gives it, with the link at which it can be seen."""

    link: str | None


class Queue(BaseModel):
    pages: list[QueuedPage]


def admin_routes(store: Store, settings: ServerSettings) -> APIRouter:
    def require_token(
        sent: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
    ) -> None:
        token = settings.admin_token
        if not (token and sent and hmac.compare_digest(sent.credentials.encode(), token.encode())):
            raise HTTPException(
                401,
                "The admin token is missing or wrong. Send it as 'Authorization: Bearer TOKEN'.",
                {"WWW-Authenticate": "Bearer"},
            )

    router = APIRouter(prefix="/api/admin", tags=["admin"], dependencies=[Depends(require_token)])

    @router.get("/facets")
    def facets() -> Facets:
        """Each facet's labels."""
        vocabulary = KnownLabels(store)
        return Facets(facets={facet: vocabulary.labels(facet) for facet in vocabulary.facets})

    @router.get("/review")
    def review(
        facet: str = GENRE,
        size: Annotated[int, Query(ge=1, le=200)] = 20,
        skip: Annotated[list[str] | None, Query(description="Ids to leave out.")] = None,
    ) -> Queue:
        """The pages most worth a look."""
        pages = [
            QueuedPage(**asdict(item), link=link_to(item.url, settings.link_template))
            for item in review_queue(store, facet, size, skip=set(skip or ()))
        ]
        return Queue(pages=pages)

    @router.post("/labels")
    def correct(correction: CorrectionRequest) -> Outcome:
        """Correct pages' labels. Giving the label that a page has confirms it."""
        done = transactions.correct(
            store, correction.pages, correction.labels, who=_WHO, wait=_WAIT_SECONDS
        )
        return Outcome.model_validate(done.to_json())

    @router.post("/undo")
    def undo(undoing: UndoRequest) -> Outcome:
        """Take a change back."""
        done = transactions.undo(store, undoing.change, who=_WHO, wait=_WAIT_SECONDS)
        return Outcome.model_validate(done.to_json())

    return router
