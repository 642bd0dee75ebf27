"""Opening the port, and answering on it until told to stop."""

import errno
import socket
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from ...indexer.core.errors import InputError
from ...indexer.core.limits import MEGABYTE
from .stalled_connections import ImpatientProtocol

_BACKLOG = 2048
_IDLE_SECONDS = 75  # longer than load balancers keep a connection, so that they close it first
_LONGEST_HEAD = MEGABYTE  # so that an overlong query gets our refusal, which names the limit
_SECONDS_TO_FINISH_REQUESTS = 5


def listen(host: str, port: int) -> socket.socket:
    """Done here because uvicorn, given a port that is taken, logs several lines and exits."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except (OSError, TypeError) as error:  # a TypeError for a name that cannot be encoded
        raise InputError(_why_not(error, host, port)) from error
    # Connections inherit this. Without it each answer on a kept-alive one waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _why_not(error: Exception, host: str, port: int) -> str:
    number = getattr(error, "errno", None)
    if number == errno.EADDRINUSE:
        return f"Port {port} on {host} is in use. Stop what uses it, or choose another with --port."
    if number == errno.EACCES:
        return f"This user may not listen on port {port}. Choose one above 1023 with --port."
    return f"Cannot listen on '{host}'. Give --host an address of this machine, such as 127.0.0.1."


def base_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server_for(app: ASGIApp, http: Any = ImpatientProtocol, **settings: Any) -> uvicorn.Server:
    """Start it with `run([listener])`. uvicorn's log of requests is off: it shows queries."""
    return uvicorn.Server(
        uvicorn.Config(
            app,
            http=http,
            h11_max_incomplete_event_size=_LONGEST_HEAD,
            timeout_keep_alive=_IDLE_SECONDS,
            log_level="warning",
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH_REQUESTS,
            **settings,
        )
    )
