"""`_search` and `_msearch`: which to rerank, and what the caller gets when that fails."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import msgspec

from ...indexer.core.errors import GenrefacetError, InputError
from ...indexer.elastic import exact_json
from ...indexer.semantic.loading import load_cross_encoder
from ...indexer.text.analyzer import Analyzer
from ..query.interpretation import read_query
from ..query.options import SearchOptions
from ..retrieve.upstream.client_search import CannotRerankError, ClientSearch
from ..retrieve.upstream.raw_hits import Members, encode
from ..retrieve.upstream.searcher import Ask
from .bodies import SearchBody, opened, read_search, read_searches
from .exchange import Exchange, RefusedError
from .filter_path import filtered
from .messages import Reply, Request, error_reply, header
from .proxy_settings import ProxySettings
from .reranked_answer import reranked
from .search_reader import read_client_search
from .spot_labeller import SpotLabeller
from .upstream import Upstream
from .upstream_connection import UpstreamError
from .url_parameters import Parameters, is_on, moved_into

_OTHER_FORMATS = (b"yaml", b"cbor", b"smile")
_SEARCHES_AT_ONCE = 4  # of one _msearch
_RANKINGS_AT_ONCE = 256  # a thread starts only when all others are waiting for the upstream


class Endpoints:
    """Each gives None for a request that is to be relayed untouched."""

    def __init__(self, upstream: Upstream, settings: ProxySettings) -> None:
        self._upstream, self._settings = upstream, settings
        self._analyzer = Analyzer()
        self._spot = SpotLabeller(settings.labeller)
        self._threads = ThreadPoolExecutor(_RANKINGS_AT_ONCE, "ranking")
        # The dictionary and the cues load now, and not while requests wait.
        for text in ("禽流感图片", "bird flu pictures"):
            read_query(text, self._analyzer, SearchOptions(cues=settings.defaults.cues))
        if settings.defaults.neural:
            load_cross_encoder(settings.defaults.cross_encoder)

    def close(self) -> None:
        self._spot.close()
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def search(self, request: Request) -> Reply | None:
        if not (parts := opened(request, always=self._settings.always)):
            return None
        content, parameters = parts
        if not (search := read_search(content or b"{}")):
            return None
        moved, left = moved_into(search.body, parameters)
        exchange = Exchange(self._upstream, request, left)

        async def rerank() -> Reply | None:
            if not (client_search := self._read(moved, search.given, request, left)):
                return None
            answer = await self._reranked(client_search, exchange.search, request)
            return _reply(exchange, answer, parameters)

        async def plain() -> Reply:
            return await exchange.as_given(exact_json.dumps(search.body), parameters)

        return await self._falling_back(request, [search], rerank, plain)

    async def msearch(self, request: Request) -> Reply | None:
        if not (parts := opened(request, always=self._settings.always)):
            return None
        content, parameters = parts
        if not (searches := read_searches(content)):
            return None
        exchange = Exchange(self._upstream, request, parameters, several=True)

        async def rerank() -> Reply | None:
            asked = [self._read(one.body, one.given, request, parameters) for one in searches]
            if not any(asked):
                return None
            return await self._each(searches, asked, exchange, request, parameters)

        async def plain() -> Reply:
            lines = exchange.lines([(one.target, one.body) for one in searches])
            return await exchange.as_given(lines, parameters)

        return await self._falling_back(request, searches, rerank, plain)

    async def _falling_back(
        self,
        request: Request,
        searches: Sequence[SearchBody],
        rerank: Callable[[], Awaitable[Reply | None]],
        plain: Callable[[], Awaitable[Reply]],
    ) -> Reply | None:
        """A bad option of the caller's is refused. Any other failure costs only the reranking."""
        has_our_key = any(one.given is not None for one in searches)
        try:
            if reply := await rerank():
                return reply
        except UpstreamError:
            raise
        except Exception as error:
            if has_our_key and isinstance(error, InputError):
                return await self._refusal(request, error)
            return _warned(await plain(), _reason(error))
        return await plain() if has_our_key else None  # the upstream would refuse that key

    async def _each(
        self,
        searches: Sequence[SearchBody],
        asked: Sequence[ClientSearch | None],
        exchange: Exchange,
        request: Request,
        parameters: Parameters,
    ) -> Reply:
        """Those that are not reranked, or that fail to be, go to the upstream together."""
        turns, reasons = asyncio.Semaphore(_SEARCHES_AT_ONCE), {}
        started = asyncio.get_running_loop().time()

        async def attempt(at: int, client_search: ClientSearch | None) -> Members | None:
            try:
                async with turns:
                    ask = partial(exchange.one_of_several, searches[at].target)
                    return client_search and await self._reranked(client_search, ask, request)
            except (InputError, UpstreamError):
                raise
            except Exception as error:
                reasons[at] = _reason(error)
                return None

        answers = await asyncio.gather(
            *(attempt(at, client_search) for at, client_search in enumerate(asked))
        )
        if left := [at for at, answer in enumerate(answers) if answer is None]:
            plain = await exchange.several(
                [(searches[at].target, searches[at].body) for at in left]
            )
            for at, answer in zip(left, plain, strict=True):
                answers[at] = answer
                if "error" in answer:
                    reasons.pop(at, None)
        took = round((asyncio.get_running_loop().time() - started) * 1000)
        reply = _reply(exchange, {"took": took, "responses": answers}, parameters)
        return _warned(reply, "; ".join(f"search {at + 1}: {why}" for at, why in reasons.items()))

    def _read(
        self, body: Mapping[str, Any], given: Any, request: Request, parameters: Parameters
    ) -> ClientSearch | None:
        scroll = "scroll" in parameters
        client_search = read_client_search(
            body, given, self._settings, self._analyzer, scroll=scroll
        )
        wanted = parameters.get("format", "").encode() or header(request.headers, b"accept")
        if client_search and any(name in wanted for name in _OTHER_FORMATS):
            raise CannotRerankError("only JSON answers are reranked")
        return client_search

    async def _reranked(self, client_search: ClientSearch, ask: Ask, request: Request) -> Members:
        label = partial(self._spot.label, headers=request.headers)
        return await reranked(client_search, ask, label, self._settings, self._threads)

    async def _refusal(self, request: Request, error: InputError) -> Reply:
        """A browser may read it if the upstream would let it read an answer of its own."""
        headers = []
        if origin := header(request.headers, b"origin"):
            probe = await self._upstream.ask(Request("HEAD", b"/", b"", [(b"origin", origin)]))
            headers = [pair for pair in probe.headers if pair[0].startswith(b"access-control-")]
        return error_reply(400, "illegal_argument_exception", str(error), headers)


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


def _warned(reply: Reply, reason: str) -> Reply:
    """An error that the caller's own search gets is no failure of ours."""
    return reply.warning(reason) if reason and reply.status == 200 else reply
