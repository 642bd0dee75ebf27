"""Plain JSON over HTTP, which Elasticsearch of any version and OpenSearch all speak."""

import random
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

import orjson
import urllib3
from elastic_transport import TransportError

from ..core.deadline import seconds_left
from ..core.location import Location
from .address import parse_address
from .refusals import ServerError, error_type, not_a_server, refusal, unreachable
from .transport import open_transport

T = TypeVar("T")

PATIENCE = 90.0  # seconds of retrying, enough for a server to restart
SHORT_PATIENCE = 6.0  # at first contact, and where someone waits for a search
_FIRST_PAUSE = 0.05
_LONGEST_PAUSE = 5.0
_FIRST_TIMEOUT = urllib3.Timeout(connect=10, read=30)
_TIMEOUT = urllib3.Timeout(connect=10, read=180)


@dataclass(frozen=True)
class Answer:
    status: int
    content: bytes

    @cached_property
    def json(self) -> dict[str, Any]:
        """Empty if the answer is no JSON object, as from a gateway."""
        try:
            parsed = orjson.loads(self.content)
        except orjson.JSONDecodeError:
            return {}
        return parsed if isinstance(parsed, dict) else {}


class Connection:
    """To the server that a location names. Any thread may use it."""

    def __init__(self, location: Location) -> None:
        if location.client is None:
            address = parse_address(location)
            self._transport = open_transport(address, location.ca_cert)
        else:
            from .borrowed_client import BorrowedClient

            self._transport = BorrowedClient(location.client, location.index)
            address = self._transport.address
        self.index = address.index
        self.name = address.name
        self._reached = False

    def request(
        self,
        method: str,
        path: Sequence[str],
        body: Mapping[str, Any] | bytes | None = None,
        *,
        params: Mapping[str, object] | None = None,
        accept: Collection[int] = (),
        patience: float | None = None,
    ) -> Answer:
        """Send a request until it is answered, so it must be safe to repeat.

        `path` holds the unescaped segments. A status that is neither a success nor in `accept`
        raises a ServerError.
        """
        return self.retry(
            lambda: self.request_once(method, path, body, params=params, accept=accept), patience
        )

    def request_once(
        self,
        method: str,
        path: Sequence[str],
        body: Mapping[str, Any] | bytes | None = None,
        *,
        params: Mapping[str, object] | None = None,
        accept: Collection[int] = (),
    ) -> Answer:
        target = "".join(f"/{quote(segment, safe='')}" for segment in path)
        kind = "x-ndjson" if path[-1] in ("_bulk", "_msearch") else "json"
        # Typed as a number, but handed on to urllib3, which can give up sooner on connecting.
        timeout: Any = _TIMEOUT if self._reached else _FIRST_TIMEOUT
        try:
            response = self._transport.perform_request(
                method,
                f"{target}?{urlencode(params)}" if params else target,
                body=body if body is None or isinstance(body, bytes) else orjson.dumps(body),
                headers={"Accept": "application/json", "Content-Type": f"application/{kind}"},
                request_timeout=timeout,
            )
        except TransportError as error:
            raise unreachable(self.name, error.__cause__, reached=self._reached) from None
        answer = Answer(response.meta.status, response.body)
        if answer.status >= 300 and answer.status not in accept:
            raise refusal(self.name, answer.status, answer.json.get("error"))
        if answer.status != 413 and not answer.content.lstrip().startswith(b"{"):
            raise not_a_server(self.name, answer.status)
        self._reached = True
        return answer

    def retry(self, attempt: Callable[[], T], patience: float | None = None) -> T:
        """Call `attempt`, with growing pauses, for as long as it raises a passing ServerError."""
        if patience is None:
            patience = PATIENCE if self._reached else SHORT_PATIENCE
        deadline, pause = time.monotonic() + patience, _FIRST_PAUSE
        while True:
            try:
                return attempt()
            except ServerError as error:
                if not error.passing or time.monotonic() >= deadline or seconds_left() < pause:
                    raise
            time.sleep(pause * random.uniform(0.5, 1))
            pause = min(pause * 2, _LONGEST_PAUSE)

    def fetch(self, index: str, ids: Sequence[str], **params: str) -> dict[str, dict[str, Any]]:
        """Those of the documents that exist, as they are now, whether refreshed or not."""

        def attempt() -> dict[str, dict[str, Any]]:
            answer = self.request_once("POST", [index, "_mget"], {"ids": list(ids)}, params=params)
            for document in answer.json["docs"]:
                self.check_fetched(document)
            return {each["_id"]: each for each in answer.json["docs"] if each["found"]}

        return self.retry(attempt) if ids else {}

    def search(
        self, bodies: Sequence[Mapping[str, Any]], patience: float | None = None
    ) -> list[dict[str, Any]]:
        """The index's answers to several searches, each from all of its shards."""
        lines = b"".join(b"{}\n%b\n" % orjson.dumps(body) for body in bodies)

        def attempt() -> list[dict[str, Any]]:
            responses = self.request_once("POST", [self.index, "_msearch"], lines).json["responses"]
            for response in responses:
                if "error" in response:
                    raise refusal(self.name, response.get("status", 500), response["error"])
                self.check_shards(response)
            return responses

        return self.retry(attempt, patience) if bodies else []

    def refresh(self) -> None:
        """Let searches see all that was written to the index."""
        # Its total counts replicas too, which need not all be there.
        self.retry(
            lambda: self._check_none_failed(
                self.request_once("POST", [self.index, "_refresh"]).json
            )
        )

    def check_shards(self, response: Mapping[str, Any]) -> None:
        """An answer from some of the shards would give wrong counts in silence."""
        self._check_none_failed(response)
        shards = response.get("_shards", {})
        # OpenSearch leaves out a shard that is down without calling it failed.
        if down := shards.get("total", 0) - shards.get("successful", 0):
            raise refusal(self.name, 503, f"{down} of its {shards['total']} shards did not answer")

    def _check_none_failed(self, response: Mapping[str, Any]) -> None:
        shards = response.get("_shards", {})
        if shards.get("failed") or response.get("timed_out"):
            failure = (shards.get("failures") or [{}])[0]
            reason = failure.get("reason", "a shard did not answer")
            status = 400 if error_type(reason) == "illegal_argument_exception" else 503
            raise refusal(self.name, status, reason)

    def check_fetched(self, document: Mapping[str, Any]) -> None:
        """A document that could not be read must not pass for one that does not exist."""
        if error := document.get("error"):
            status = 403 if error_type(error) == "security_exception" else 503
            raise refusal(self.name, status, error)

    def close(self) -> None:
        self._transport.close()
