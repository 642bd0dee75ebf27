"""Reading a search's body. None stands for one that the upstream must read or refuse itself."""

import zlib
from dataclasses import dataclass
from typing import Any

from ...indexer.core.limits import MAX_BODY_BYTES
from ...indexer.elastic import exact_json
from ...indexer.stores.foreign.enrichment import KEY
from .messages import Request, header
from .url_parameters import Parameters, read_parameters

_MARK = KEY.encode()


@dataclass(frozen=True, slots=True)
class SearchBody:
    body: dict[str, Any]  # without our key
    given: Any  # what stood under our key; None if there was no such key
    target: bytes = b""  # in an _msearch, its header line


def opened(request: Request, *, always: bool) -> tuple[bytes, Parameters] | None:
    """The body as text and the parameters, if the request can be one for us."""
    content = _inflated(request)
    if content is None or not (always or _MARK in content or _MARK in request.query):
        return None
    parameters = read_parameters(request.query)
    if not content and "json" in parameters.get("source_content_type", ""):
        del parameters["source_content_type"]
        return parameters.pop("source", "").encode(errors="surrogateescape"), parameters
    is_json = b"json" in header(request.headers, b"content-type").lower()
    return (content, parameters) if is_json or not (content or "source" in parameters) else None


def read_search(content: bytes, target: bytes = b"") -> SearchBody | None:
    try:
        body = exact_json.loads(content)
    except (ValueError, RecursionError):
        return None
    if not isinstance(body, dict):
        return None
    ext = body.get("ext")
    if not isinstance(ext, dict) or KEY not in ext:
        return SearchBody(body, None, target)
    given = ext.pop(KEY)
    if not ext:
        del body["ext"]
    return SearchBody(body, False if given is None else given, target)


def read_searches(content: bytes) -> list[SearchBody] | None:
    """Those of an _msearch."""
    *lines, last = content.split(b"\n")
    if len(lines) % 2 and not lines[-1].strip():
        lines.pop()
    if last or len(lines) % 2:
        return None
    searches = []
    for target, line in zip(lines[::2], lines[1::2], strict=True):
        if (search := read_search(line, target)) is None:
            return None
        searches.append(search)
    return searches


def _inflated(request: Request) -> bytes | None:
    if header(request.headers, b"content-encoding").lower() in (b"", b"identity"):
        return request.body
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)  # gzip or deflate
    try:
        content = inflater.decompress(request.body, MAX_BODY_BYTES)
    except zlib.error:
        return None
    return content if inflater.eof and not inflater.unused_data else None
