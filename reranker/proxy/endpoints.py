"""`_search` and `_msearch`: which to rerank, and what the caller gets when that fails."""

import asyncio
import zlib
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import msgspec

from ...indexer.core.errors import GenrefacetError, InputError
from ...indexer.core.limits import MAX_BODY_BYTES
from ...indexer.enrich import exact_json
from ...indexer.enrich.stamp import KEY
from ...indexer.text.analyzer import Analyzer
from ..options import SearchOptions
from ..reading import read_query
from .answering import reranked
from .connection import UpstreamError
from .engine import Ask
from .exchange import Exchange, RefusedError
from .filter_path import filtered
from .found import Members, encode
from .labelling import SpotLabeller
from .messages import Reply, Request, error_reply, header
from .parameters import Parameters, is_on, moved_into, read_parameters
from .settings import Settings
from .upstream import Upstream
from .wishes import CannotRerankError, Wish, read_wish, split_off

_MARK = KEY.encode()
_OTHER_FORMATS = (b"yaml", b"cbor", b"smile")
_SEARCHES_AT_ONCE = 4  # of one _msearch


class Endpoints:
    """Each gives None for a request that is to be relayed untouched."""

    def __init__(self, upstream: Upstream, settings: Settings) -> None:
        self._upstream, self._settings = upstream, settings
        self._analyzer = Analyzer()
        self._spot = SpotLabeller(settings.labeller)
        # The dictionary and the cues load now, and not while requests wait.
        for text in ("禽流感图片", "bird flu pictures"):
            read_query(text, self._analyzer, SearchOptions(cues=settings.defaults.cues))

    def close(self) -> None:
        self._spot.close()

    async def search(self, request: Request) -> Reply | None:
        if not (opened := self._open(request)) or (body := _object(opened[0] or b"{}")) is None:
            return None
        parameters = opened[1]
        body, given = split_off(body)
        moved, left = moved_into(body, parameters)
        exchange = Exchange(self._upstream, request, left)
        reason = None
        try:
            if wish := self._wish(moved, given, request, left):
                answer = await self._reranked(wish, exchange.search, request)
                return _reply(exchange, answer, parameters)
        except InputError as error:
            if given is not None:
                return await self._refusal(request, error)
            reason = str(error)
        except UpstreamError:
            raise
        except Exception as error:
            reason = _reason(error)
        if given is None and reason is None:
            return None
        return _warned(await exchange.as_given(exact_json.dumps(body), parameters), reason)

    async def msearch(self, request: Request) -> Reply | None:
        if not (opened := self._open(request)) or not (searches := _searches(opened[0])):
            return None
        parameters = opened[1]
        exchange = Exchange(self._upstream, request, parameters, several=True)
        reason = None
        try:
            wishes = [self._wish(body, given, request, parameters) for _, body, given in searches]
            if any(wishes):
                return await self._each(searches, wishes, exchange, request, parameters)
        except InputError as error:
            if any(given is not None for *_, given in searches):
                return await self._refusal(request, error)
            reason = str(error)
        except UpstreamError:
            raise
        except Exception as error:
            reason = _reason(error)
        if reason is None and all(given is None for *_, given in searches):
            return None
        lines = exchange.lines([(target, body) for target, body, _ in searches])
        return _warned(await exchange.as_given(lines, parameters), reason)

    async def _each(
        self,
        searches: Sequence[tuple[bytes, dict[str, Any], Any]],
        wishes: Sequence[Wish | None],
        exchange: Exchange,
        request: Request,
        parameters: Parameters,
    ) -> Reply:
        """Those that are not reranked, or that fail to be, go to the upstream together."""
        turns, reasons = asyncio.Semaphore(_SEARCHES_AT_ONCE), {}
        started = asyncio.get_running_loop().time()

        async def attempt(at: int, wish: Wish | None) -> Members | None:
            try:
                async with turns:
                    ask = partial(exchange.one_of_several, searches[at][0])
                    return wish and await self._reranked(wish, ask, request)
            except (InputError, UpstreamError):
                raise
            except Exception as error:
                reasons[at] = _reason(error)
                return None

        answers = await asyncio.gather(*(attempt(at, wish) for at, wish in enumerate(wishes)))
        if left := [at for at, answer in enumerate(answers) if answer is None]:
            plain = await exchange.several([searches[at][:2] for at in left])
            for at, answer in zip(left, plain, strict=True):
                answers[at] = answer
                if "error" in answer:
                    reasons.pop(at, None)
        took = round((asyncio.get_running_loop().time() - started) * 1000)
        reply = _reply(exchange, {"took": took, "responses": answers}, parameters)
        return _warned(reply, "; ".join(f"search {at + 1}: {why}" for at, why in reasons.items()))

    def _open(self, request: Request) -> tuple[bytes, Parameters] | None:
        """The body as text and the parameters, if the request can be one for us."""
        content = _inflated(request)
        if content is None:
            return None
        if not (self._settings.always or _MARK in content or _MARK in request.query):
            return None
        parameters = read_parameters(request.query)
        if not content and "json" in parameters.get("source_content_type", ""):
            del parameters["source_content_type"]
            return parameters.pop("source", "").encode(errors="surrogateescape"), parameters
        is_json = b"json" in header(request.headers, b"content-type").lower()
        return (content, parameters) if is_json or not (content or "source" in parameters) else None

    def _wish(
        self, body: Mapping[str, Any], given: Any, request: Request, parameters: Parameters
    ) -> Wish | None:
        scroll = "scroll" in parameters
        wish = read_wish(body, given, self._settings, self._analyzer, scroll=scroll)
        wanted = parameters.get("format", "").encode() or header(request.headers, b"accept")
        if wish and any(name in wanted for name in _OTHER_FORMATS):
            raise CannotRerankError("only JSON answers are reranked")
        return wish

    async def _reranked(self, wish: Wish, ask: Ask, request: Request) -> Members:
        label = partial(self._spot.label, headers=request.headers)
        return await reranked(wish, ask, label, self._settings)

    async def _refusal(self, request: Request, error: InputError) -> Reply:
        """A browser may read it if the upstream would let it read an answer of its own."""
        headers = []
        if origin := header(request.headers, b"origin"):
            probe = await self._upstream.ask(Request("HEAD", b"/", b"", [(b"origin", origin)]))
            headers = [pair for pair in probe.headers if pair[0].startswith(b"access-control-")]
        return error_reply(400, "illegal_argument_exception", str(error), headers)


def _inflated(request: Request) -> bytes | None:
    if header(request.headers, b"content-encoding").lower() in (b"", b"identity"):
        return request.body
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)  # gzip or deflate
    try:
        content = inflater.decompress(request.body, MAX_BODY_BYTES)
    except zlib.error:
        return None
    return content if inflater.eof and not inflater.unused_data else None


def _object(content: bytes) -> dict[str, Any] | None:
    """None for what the upstream will refuse in its own words, or can read though we cannot."""
    try:
        value = exact_json.loads(content)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _searches(content: bytes) -> list[tuple[bytes, dict[str, Any], Any]] | None:
    """Of an _msearch: each header line as it is, each body, and what stood under our key."""
    *lines, last = content.split(b"\n")
    if len(lines) % 2 and not lines[-1].strip():
        lines.pop()
    if last or len(lines) % 2:
        return None
    searches = []
    for target, line in zip(lines[::2], lines[1::2], strict=True):
        if (body := _object(line)) is None:
            return None
        searches.append((target, *split_off(body)))
    return searches


def _reply(exchange: Exchange, answer: Members, parameters: Parameters) -> Reply:
    body = encode(answer)
    if paths := parameters.get("filter_path"):
        body = exact_json.dumps(filtered(exact_json.loads(body), paths))
    if is_on(parameters, "pretty"):
        body = msgspec.json.format(body) + b"\n"
    return Reply(200, exchange.headers, body)


def _reason(error: Exception) -> str:
    if isinstance(error, CannotRerankError | RefusedError | GenrefacetError):
        return str(error)
    return f"{type(error).__name__}: {error}"


def _warned(reply: Reply, reason: str | None) -> Reply:
    """An error that the caller's own search gets is no failure of ours."""
    return reply.warning(reason) if reason and reply.status == 200 else reply
