"""HTTP messages as the proxy passes them on, and the answers that it gives itself."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import msgspec

Headers = Sequence[tuple[bytes, bytes]]  # names in lower case

_HOP_BY_HOP = frozenset(
    b"connection keep-alive proxy-authenticate proxy-authorization proxy-connection te trailer "
    b"transfer-encoding upgrade".split()
)
_UNFIT_FOR_A_WARNING = re.compile(r"[^ !#-\[\]-~]")
_LONGEST_WARNING = 400


@dataclass(frozen=True, slots=True)
class Request:
    method: str
    path: bytes  # as it came, with its escapes
    query: bytes
    headers: Headers
    body: bytes = b""

    def rewritten(self, query: bytes, body: bytes, content_type: bytes) -> "Request":
        """With the caller's credentials still, and asking for an answer that is not compressed."""
        stale = (b"content-length", b"content-encoding", b"content-type", b"accept-encoding")
        headers = [*without(self.headers, stale), (b"content-type", content_type)]
        return Request("POST", self.path, query, headers, body)


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    headers: Headers
    body: bytes

    def warning(self, reason: str) -> "Reply":
        text = _UNFIT_FOR_A_WARNING.sub("'", reason[:_LONGEST_WARNING])
        warning = (b"warning", f'299 genrefacet "Not reranked: {text}"'.encode())
        return replace(self, headers=[*self.headers, warning])


def header(headers: Headers, wanted: bytes) -> bytes:
    for name, value in headers:
        if name == wanted:
            return value
    return b""


def without(headers: Headers, names: Collection[bytes]) -> list[tuple[bytes, bytes]]:
    return [pair for pair in headers if pair[0] not in names]


def end_to_end(headers: Headers) -> list[tuple[bytes, bytes]]:
    """Without those that speak of one connection alone (RFC 9110, 7.6.1)."""
    named = {
        token.strip()
        for name, value in headers
        if name == b"connection"
        for token in value.lower().split(b",")
    }
    # A body that lost its length would be read as the next request on a shared connection.
    return without(headers, _HOP_BY_HOP | named - {b"content-length"})


def error_json(status: int, kind: str, reason: str) -> dict[str, Any]:
    """In the shape of Elasticsearch's own errors, which its clients know how to show."""
    cause = {"type": kind, "reason": f"genrefacet: {reason}".encode(errors="replace").decode()}
    return {"error": {"root_cause": [cause], **cause}, "status": status}


def error_reply(status: int, kind: str, reason: str, headers: Headers = ()) -> Reply:
    body = msgspec.json.encode(error_json(status, kind, reason))
    return Reply(status, [*headers, (b"content-type", b"application/json")], body)
