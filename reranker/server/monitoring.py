"""What an operator sees of a server: metrics for Prometheus, and a log of requests.

Neither holds a query or a visitor's address.
"""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime

import orjson
from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...indexer.core.errors import GenrefacetError

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS"})
_LONGEST_PATH = 300


class Metrics:
    """`pages` counts the index, or raises if it cannot be searched."""

    def __init__(self, pages: Callable[[], int] | None = None) -> None:
        self._registry = CollectorRegistry()
        # Worker processes count in files of this folder, so any of them can give the sums.
        shared = "PROMETHEUS_MULTIPROC_DIR" in os.environ
        own = None if shared else self._registry
        self.requests = Counter(
            "genrefacet_requests", "Requests answered.", ("route", "method", "status"), registry=own
        )
        self.seconds = Histogram(
            "genrefacet_request_seconds", "How long they took.", ("route",), registry=own
        )
        if shared:
            MultiProcessCollector(self._registry)
        if pages:
            self._registry.register(_IndexState(pages))

    def text(self) -> bytes:
        return generate_latest(self._registry)


class _IndexState(Collector):
    def __init__(self, pages: Callable[[], int]) -> None:
        self._pages = pages

    def collect(self) -> Iterator[GaugeMetricFamily]:
        pages = None
        with suppress(GenrefacetError, OSError):
            pages = self._pages()
            yield GaugeMetricFamily("genrefacet_pages", "Pages in the index.", pages)
        yield GaugeMetricFamily(
            "genrefacet_index_up", "1 if the index can be searched.", pages is not None
        )


class Monitor:
    """`route_of` gives one of a few names, so that no visitor can add a time series."""

    def __init__(
        self, app: ASGIApp, metrics: Metrics, route_of: Callable[[Scope], str], log: bool
    ) -> None:
        self._app, self._metrics, self._route_of, self._log = app, metrics, route_of, log

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), 500

        async def send_and_note(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            return await self._app(scope, receive, send_and_note)
        finally:
            self._note(scope, status, time.perf_counter() - started)

    def _note(self, scope: Scope, status: int, seconds: float) -> None:
        route, method = self._route_of(scope), scope["method"]
        self._metrics.requests.labels(
            route, method if method in _METHODS else "other", status
        ).inc()
        self._metrics.seconds.labels(route).observe(seconds)
        if self._log:
            line = {
                "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
                "method": method,
                "path": scope["raw_path"][:_LONGEST_PATH].decode("ascii", "backslashreplace"),
                "status": status,
                "ms": round(seconds * 1000, 1),
            }
            with suppress(OSError):  # a full disk or a closed pipe must not fail the searches
                os.write(sys.stdout.fileno(), orjson.dumps(line) + b"\n")
