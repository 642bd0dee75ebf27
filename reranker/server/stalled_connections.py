"""Dropping clients that stop halfway, each of which would hold a socket for ever."""

import asyncio

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

STALL_SECONDS = 15.0
_PROGRESS_BYTES = 1024  # a byte now and then is no progress


class ImpatientProtocol(H11Protocol):
    """uvicorn times only the pause between requests. This times sending one, and reading."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        super().connection_made(transport)
        self._received = 0
        self._watch(None)

    def data_received(self, data: bytes) -> None:
        self._received += len(data)
        super().data_received(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._next_look.cancel()
        super().connection_lost(exc)

    def _watch(self, before: object) -> None:
        unsent = self.transport.get_write_buffer_size()
        sending = self.conn.their_state in (h11.IDLE, h11.SEND_BODY) and not self.flow.read_paused
        awaited = unsent or (sending and self.timeout_keep_alive_task is None)
        now = (self.cycle, self._received // _PROGRESS_BYTES, unsent) if awaited else None
        if now and now == before:
            self.transport.abort()
        else:
            self._next_look = self.loop.call_later(STALL_SECONDS, self._watch, now)
