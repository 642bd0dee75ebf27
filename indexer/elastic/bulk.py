"""Bulk requests sent in the background while the caller makes the next ones."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from .connection import Connection
from .refusals import error_reason, error_type, is_passing, refusal

T = TypeVar("T")

_BATCH_BYTES = 4_000_000
_EARLY_BYTES = 500_000  # enough for an idle lane, so that a commit has little left to wait for
_BATCH_ACTIONS = 1000
_LANES = 2
# These concern the whole index, so every other action would meet them too.
_FATAL = {
    "cluster_block_exception",
    "index_closed_exception",
    "index_not_found_exception",
    "security_exception",
}
_ANSWER_FIELDS = "items.*.status,items.*.error"


@dataclass(frozen=True, slots=True)
class BulkOutcome(Generic[T]):
    tag: T
    status: int  # 413 for an action that is too large even alone
    reason: str = ""  # empty unless the server gave an error


@dataclass(frozen=True, slots=True)
class _Action(Generic[T]):
    lines: bytes
    tag: T


class BulkSender(Generic[T]):
    """Gives `on_outcome` one outcome an action, in the caller's thread, during `add` and `flush`.

    An id always takes the same lane, a lane has one request under way, and a request holds an id
    once. So the actions on a document apply in order, whichever of them are retried.
    """

    def __init__(
        self,
        connection: Connection,
        on_outcome: Callable[[BulkOutcome[T]], None],
        *,
        params: Mapping[str, object] | None = None,
        before_sending: Callable[[], None] = lambda: None,
    ) -> None:
        params = {"filter_path": _ANSWER_FIELDS, **(params or {})}
        self._lanes = [_Lane(connection, params, on_outcome, before_sending) for _ in range(_LANES)]

    def add(self, id: str, lines: bytes, tag: T) -> None:
        """Queue an action's lines, each ending in a line feed. Waits while the server is behind."""
        self._lanes[hash(id) % _LANES].add(id, _Action(lines, tag))

    def flush(self) -> None:
        for lane in self._lanes:
            lane.dispatch()
        for lane in self._lanes:
            lane.collect()

    def close(self) -> None:
        """Drop what is queued, and let no request under way outlive the caller's lock."""
        for lane in self._lanes:
            lane.abandoned.set()
        for lane in self._lanes:
            lane.join()


class _Lane(Generic[T]):
    def __init__(
        self,
        connection: Connection,
        params: Mapping[str, object],
        on_outcome: Callable[[BulkOutcome[T]], None],
        before_sending: Callable[[], None],
    ) -> None:
        self.abandoned = threading.Event()
        self._connection = connection
        self._params = params
        self._on_outcome = on_outcome
        self._before_sending = before_sending
        self._batch: dict[str, _Action[T]] = {}
        self._bytes = 0
        self._byte_limit = _BATCH_BYTES
        self._thread: threading.Thread | None = None
        self._outcomes: list[BulkOutcome[T]] = []
        self._error: Exception | None = None

    def add(self, id: str, action: _Action[T]) -> None:
        too_large = self._bytes + len(action.lines) > self._byte_limit
        if too_large or id in self._batch or len(self._batch) >= _BATCH_ACTIONS:
            self.dispatch()
        self._batch[id] = action
        self._bytes += len(action.lines)
        if self._bytes >= _EARLY_BYTES and not (self._thread and self._thread.is_alive()):
            self.dispatch()

    def dispatch(self) -> None:
        self.collect()
        actions, self._batch, self._bytes = list(self._batch.values()), {}, 0
        if actions:
            self._thread = threading.Thread(target=self._run, args=(actions,), daemon=True)
            self._thread.start()

    def collect(self) -> None:
        self.join()
        outcomes, self._outcomes = self._outcomes, []
        for outcome in outcomes:
            self._on_outcome(outcome)
        if self._error:
            raise self._error

    def join(self) -> None:
        if self._thread:
            self._thread.join()

    def _run(self, actions: list[_Action[T]]) -> None:
        try:
            self._send(actions)
        except Exception as error:  # raised again in the caller's thread
            self._error = error

    def _send(self, actions: list[_Action[T]]) -> None:
        self._connection.retry(lambda: self._attempt(actions))

    def _attempt(self, actions: list[_Action[T]]) -> None:
        """Send the actions once, and leave in the list those that must go again."""
        if self.abandoned.is_set():
            return
        self._before_sending()
        body = b"".join(action.lines for action in actions)
        path = [self._connection.index, "_bulk"]
        answer = self._connection.request_once(
            "POST", path, body, params=self._params, accept=[413]
        )
        if answer.status == 413:
            self._halve(actions, len(body))
            return
        results = [next(iter(item.values())) for item in answer.json["items"]]
        pairs = zip(actions, results, strict=True)
        again = [(action, result) for action, result in pairs if not self._settle(action, result)]
        actions[:] = [action for action, _ in again]
        if again:
            raise refusal(self._connection.name, again[0][1]["status"], again[0][1].get("error"))

    def _settle(self, action: _Action[T], result: dict[str, Any]) -> bool:
        status, error = result["status"], result.get("error")
        if error_type(error) in _FATAL and status != 503:
            raise refusal(self._connection.name, status, error)
        if is_passing(status, error):
            return False
        self._outcomes.append(BulkOutcome(action.tag, status, error_reason(error) if error else ""))
        return True

    def _halve(self, actions: list[_Action[T]], size: int) -> None:
        if len(actions) == 1:
            reason = f"at {size:,} bytes it is over the limit on a request's size"
            self._outcomes.append(BulkOutcome(actions[0].tag, 413, reason))
        else:
            # One huge action says nothing about the size that suits the others.
            if max(len(action.lines) for action in actions) < size // 2:
                self._byte_limit = min(self._byte_limit, size // 2)
            middle = len(actions) // 2
            self._send(actions[:middle])
            self._send(actions[middle:])
        actions.clear()
