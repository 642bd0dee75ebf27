"""The JSON routes behind the console, the review queue and the control on each hit.

The token comes in a header alone. There is no cookie for a browser to add by itself, and no form
can set a header, so another site cannot act for an admin.
"""

import hmac
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from ...indexer.stores.protocol import Store
from .admin_changes import AdminChanges
from .history_routes import history_routes
from .insight_routes import insight_routes
from .label_routes import label_routes, rule_routes
from .review_routes import review_routes
from .served_index import ServedIndex
from .server_settings import ServerSettings
from .tuning_routes import tuning_routes

_bearer = HTTPBearer(auto_error=False, description="The server's admin token.")


def admin_routes(store: Store, index: ServedIndex, settings: ServerSettings) -> APIRouter:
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
    changes = AdminChanges(store, index.tuning.reload)
    router.include_router(review_routes(store, index, settings.link_template))
    router.include_router(label_routes(store, index, changes))
    router.include_router(rule_routes(store, index, changes))
    router.include_router(history_routes(store, changes))
    router.include_router(tuning_routes(store, index, changes))
    router.include_router(insight_routes(store, index))
    return router
