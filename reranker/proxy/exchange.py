"""The requests that one caller's search leads to. Each carries that caller's own headers."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...indexer.elastic import exact_json
from ...indexer.stores.foreign.enrichment import KEY
from ..retrieve.upstream.client_search import CannotRerankError
from ..retrieve.upstream.raw_hits import EMPTY, Members, decode, each_members, members
from .messages import Headers, Reply, Request, header
from .upstream import Upstream
from .url_parameters import Parameters, write_parameters

_APPLIED_BY_US = ("filter_path", "pretty")
# The caller's own search would lose such a shard too.
_FAILS_ANYWAY = ("query_shard_exception", "no_shard_available_action_exception")


class RefusedError(Exception):
    """The upstream refused a request as we made it. It may yet take the caller's own."""

    def __init__(self, answer: Members) -> None:
        error = decode(answer.get("error", EMPTY))
        if isinstance(error, dict):
            error = (error.get("root_cause") or [error])[0].get("reason")
        super().__init__(f"the upstream said: {error}")


class Exchange:
    def __init__(
        self, upstream: Upstream, request: Request, parameters: Parameters, *, several: bool = False
    ) -> None:
        self.headers: Headers = ()  # of the upstream's first answer
        self._upstream, self._request = upstream, request
        kept = {name: value for name, value in parameters.items() if name not in _APPLIED_BY_US}
        self._query = write_parameters(kept)
        self._type = _content_type(request.headers, several)

    async def as_given(self, body: bytes, parameters: Parameters) -> Reply:
        """The upstream's own answer to the caller's request, less our key."""
        query = write_parameters(parameters)
        return await self._upstream.ask(self._request.rewritten(query, body, self._type))

    async def search(self, body: Mapping[str, Any]) -> Members:
        return _sound(await self._ask(exact_json.dumps(body)))

    async def several(self, searches: Sequence[tuple[bytes, Mapping[str, Any]]]) -> list[Members]:
        return each_members((await self._ask(self.lines(searches)))["responses"])

    async def one_of_several(self, target: bytes, body: Mapping[str, Any]) -> Members:
        return _sound((await self.several([(target, body)]))[0])

    @staticmethod
    def lines(searches: Sequence[tuple[bytes, Mapping[str, Any]]]) -> bytes:
        return b"".join(
            b"%b\n%b\n" % (target or b"{}", exact_json.dumps(body)) for target, body in searches
        )

    async def _ask(self, body: bytes) -> Members:
        reply = await self._upstream.ask(self._request.rewritten(self._query, body, self._type))
        if reply.status != 200:
            raise RefusedError(members(reply.body) if reply.body.startswith(b"{") else {})
        self.headers = self.headers or reply.headers
        return members(reply.body)


def _sound(answer: Members) -> Members:
    """A shard that fails on our fields, or on a hit that only we fetch, takes its hits with it."""
    if "error" in answer:
        raise RefusedError(answer)
    for failure in decode(answer.get("_shards", EMPTY)).get("failures", ()):
        cause = failure.get("reason") or {}
        if cause.get("type") not in _FAILS_ANYWAY or f"{KEY}." in str(cause):
            raise CannotRerankError(f"a shard failed: {cause.get('reason')}")
    return answer


def _content_type(headers: Headers, several: bool) -> bytes:
    """The caller's, if it sent a body. A server wants a version in both headers or in neither."""
    if b"json" in (given := header(headers, b"content-type")).lower():
        return given
    if b"compatible-with" in (accepted := header(headers, b"accept")):
        return accepted
    return b"application/x-ndjson" if several else b"application/json"
