"""Sending our requests through a caller's own `Elasticsearch` client, as it is configured."""

from typing import Any

import orjson
from elastic_transport import TransportApiResponse
from elasticsearch import ApiError, Elasticsearch

from ..core.errors import InputError
from .address import ServerAddress, checked_name


class BorrowedClient:
    """It stands in for our transport. Its nodes, credentials, timeouts and retries apply."""

    def __init__(self, client: object, index: str) -> None:
        if not isinstance(client, Elasticsearch):
            raise InputError(
                f"client cannot be of type {type(client).__name__}. Give an "
                "elasticsearch.Elasticsearch, or give the index as a URL."
            )
        if "/" in index:
            raise InputError("With a client, give the index's name alone, such as pages.")
        nodes = tuple(node.base_url for node in client.transport.node_pool.all())
        self.address = ServerAddress(nodes, checked_name(index), None)
        self._client = client

    def perform_request(
        self, method: str, target: str, *, body: Any, headers: dict[str, str], request_timeout: Any
    ) -> TransportApiResponse:
        try:
            answer: Any = self._client.perform_request(method, target, headers=headers, body=body)
        except ApiError as error:
            answer = error
        parsed = answer.body if isinstance(answer.body, dict) else None
        return TransportApiResponse(answer.meta, orjson.dumps(parsed))

    def close(self) -> None:
        """The client stays open, since it is the caller's."""
