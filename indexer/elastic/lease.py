"""The right to write to an index on a server: one document, changed only by compare-and-set."""

import os
import socket
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ..core.errors import IndexBusyError, StoreError
from .connection import Connection

LEASE_SECONDS = 60.0
_BEATS_A_LEASE = 6
_POLL_SECONDS = 0.2
_ID = "lease"


@contextmanager
def hold_lease(connection: Connection, index: str, *, wait: float = 0) -> Iterator["Lease"]:
    """The lease in `index`, kept alive in the background, or IndexBusyError after `wait` s."""
    lease = Lease(connection, index)
    lease.take(wait)
    released = threading.Event()

    def beat() -> None:
        while not released.wait(LEASE_SECONDS / _BEATS_A_LEASE):
            with suppress(StoreError):  # the holder learns of it from `check`
                lease.renew()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield lease
    finally:
        released.set()
        with suppress(StoreError):  # it then runs out by itself
            lease.release()


class Lease:
    def __init__(self, connection: Connection, index: str) -> None:
        self._connection = connection
        self._index = index
        self._path = [index, "_doc", _ID]
        self._holder = {
            "token": os.urandom(16).hex(),
            "host": socket.gethostname(),
            "machine": _machine(),
            "pid": os.getpid(),
            "started": _start_time(os.getpid()),
        }
        self._lock = threading.Lock()
        self._version: dict[str, object] | None = None  # of our document; None unless it is held
        self._renewed = 0.0

    def take(self, wait: float) -> None:
        deadline = time.monotonic() + wait
        while True:
            found = self._read()
            if found is None or _is_free(found["_source"]):
                if self._write(_version_of(found) if found else {"op_type": "create"}):
                    return
            elif time.monotonic() < deadline:
                time.sleep(_POLL_SECONDS)
            else:
                holder = found["_source"]
                raise IndexBusyError(
                    f"Another process ({holder['pid']} on {holder['host']}) is writing to the "
                    f"index {self._connection.name}. Run again when it has finished, "
                    f"or {LEASE_SECONDS:.0f} seconds after it was killed."
                )

    def check(self) -> None:
        """Raise unless the lease is still ours. It asks the server only if a beat was missed."""
        if self._version is None or abs(time.time() - self._renewed) > LEASE_SECONDS / 2:
            self.renew()

    def renew(self) -> None:
        with self._lock:
            if self._version is None or not self._write(self._version):
                raise IndexBusyError(
                    f"Another process took over the index {self._connection.name} "
                    "while this one was stalled. Run again when it has finished."
                )

    def release(self) -> None:
        # A beat that is retrying against a dead server must not hold up the exit.
        if not self._lock.acquire(timeout=2):
            return
        try:
            version, self._version = self._version, None
            if version:
                self._connection.request(
                    "DELETE", self._path, params=version, accept=[404, 409], patience=2
                )
        finally:
            self._lock.release()

    def _read(self) -> dict[str, Any] | None:
        return self._connection.fetch(self._index, [_ID]).get(_ID)

    def _write(self, conditions: Mapping[str, object]) -> bool:
        now = time.time()
        holder = self._holder | {"expires": now + LEASE_SECONDS}
        answer = self._connection.request(
            "PUT", self._path, holder, params=conditions, accept=[409]
        )
        written: dict[str, Any] | None = answer.json
        if answer.status == 409:  # perhaps with our own write, whose answer was lost
            found = self._read()
            ours = found and found["_source"]["token"] == self._holder["token"]
            written = found if ours else None
        self._version, self._renewed = _version_of(written) if written else None, now
        return written is not None


def _version_of(document: Mapping[str, Any]) -> dict[str, object]:
    return {"if_seq_no": document["_seq_no"], "if_primary_term": document["_primary_term"]}


def _is_free(holder: Mapping[str, Any]) -> bool:
    if holder["expires"] < time.time():
        return True
    return holder["machine"] == _machine() and _start_time(holder["pid"]) != holder["started"]


def _machine() -> str:
    """What two processes share if a process id means the same to both, unlike two containers."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return f"{boot} {Path('/proc/self/ns/pid').readlink()} {os.getuid()}"
    except OSError:
        return socket.gethostname()


def _start_time(pid: int) -> str | None:
    """What tells a process from a later one of its id, or None if it is dead."""
    if Path("/proc/self/stat").exists():
        try:
            status = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
        except OSError:
            return None
        return None if status[0] in b"ZX" else status[19].decode()
    if os.name == "posix":
        try:
            os.kill(pid, 0)
        except ProcessLookupError:
            return None
        except PermissionError:
            pass
    return "alive"
