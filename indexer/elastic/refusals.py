"""What a server's refusal or silence means, in one line with its remedy."""

from typing import Any

from urllib3 import exceptions

from ..core.errors import StoreError

_PASSING_STATUSES = {429, 502, 503, 504}
# A node that is starting or stopping gives these, under statuses from 404 to 500.
_PASSING_TYPES = {
    "already_closed_exception",
    "connect_transport_exception",
    "illegal_index_shard_state_exception",
    "index_shard_closed_exception",
    "no_shard_available_action_exception",
    "node_closed_exception",
    "node_disconnected_exception",
    "node_not_connected_exception",
    "shard_not_found_exception",
    "task_cancelled_exception",
}
_LONGEST_REASON = 300


class ServerError(StoreError):
    def __init__(self, message: str, *, passing: bool = False) -> None:
        super().__init__(message)
        self.passing = passing  # the same request may succeed in a moment


def error_type(error: Any) -> str:
    return str(error.get("type", "")) if isinstance(error, dict) else ""


def error_reason(error: Any) -> str:
    """The server's own words for an `error` object, on one line."""
    if isinstance(error, dict):
        cause = (error.get("root_cause") or [error])[0]
        error = cause.get("reason") or cause.get("type")
    return " ".join(str(error or "no reason given").split())[:_LONGEST_REASON].rstrip(".")


def is_passing(status: int, error: Any) -> bool:
    causes = [error, *error.get("root_cause", ())] if isinstance(error, dict) else []
    return status in _PASSING_STATUSES or any(error_type(each) in _PASSING_TYPES for each in causes)


def refusal(name: str, status: int, error: Any) -> ServerError:
    """`name` is the index's URL, and `error` the object of that name in the answer, if any."""
    reason, kind = error_reason(error), error_type(error)
    if status == 401:
        return ServerError(
            f"The server of {name} refused the credentials, or wants some. "
            "Check --user and --password, or --api-key."
        )
    if kind == "cluster_block_exception" and status != 503:
        remedy = "Free some of its disk" if status == 429 else "Lift the block"
        return ServerError(f"The server has blocked {name}: {reason}. {remedy}, then run again.")
    if status == 403:
        return ServerError(
            f"The server denies access to {name}: {reason}. "
            "Grant the privileges that docs/elasticsearch.md lists."
        )
    if kind == "index_closed_exception":
        return ServerError(f"The index {name} is closed. Open it on the server, then run again.")
    if kind == "index_not_found_exception":
        return missing_index(name)
    if "awareness attributes" in reason:
        return ServerError(
            f"The server of {name} wants a copy of each shard in every zone: {reason}. "
            "Give `genrefacet index` --replicas, such as 2 for three zones."
        )
    if is_passing(status, error):
        return ServerError(
            f"The server of {name} is overloaded or not ready (HTTP {status}: {reason}). "
            "Run again when it has recovered.",
            passing=True,
        )
    if status != 413 and not isinstance(error, dict):
        return not_a_server(name, status)
    return ServerError(
        f"The server of {name} refused a request (HTTP {status}: {reason}). "
        "Check its log and limits, and that it is Elasticsearch 8 or later, or OpenSearch."
    )


def missing_index(name: str) -> ServerError:
    return ServerError(
        f"There is no index at {name}. "
        "Make one with `genrefacet index PATH`, or name another with --index."
    )


def not_a_server(name: str, status: int) -> ServerError:
    return ServerError(
        f"{name} does not answer as Elasticsearch or OpenSearch does (HTTP {status}). "
        "Check the URL's scheme, port and path."
    )


def unreachable(name: str, error: BaseException | None, *, reached: bool) -> ServerError:
    """A server that was `reached` before may be restarting; any other is likely misnamed."""
    text = str(error)
    if isinstance(error, exceptions.SSLError) and "CERTIFICATE_VERIFY_FAILED" in text:
        detail = getattr(error.args[0], "verify_message", "unknown issuer").rstrip(".")
        return ServerError(
            f"The certificate of {name} is not trusted ({detail}). "
            "Give its CA's certificate with --ca-cert, and use a host name that it covers."
        )
    if isinstance(error, exceptions.SSLError) and not reached:
        return ServerError(f"Cannot speak TLS with {name}. If it has none, use http://.")
    remedy = "Check the URL and that the server is running."
    if isinstance(error, exceptions.NameResolutionError):
        cause = "its host name is unknown"
    elif isinstance(error, exceptions.NewConnectionError):
        cause = "nothing accepts the connection"
    elif isinstance(error, exceptions.TimeoutError):
        cause = "it does not answer in time"
    else:
        if not reached and name.startswith("http:"):
            remedy = "If the server uses TLS, use https://."
        return ServerError(f"Cannot reach {name}: the connection was cut. {remedy}", passing=True)
    return ServerError(f"Cannot reach {name}: {cause}. {remedy}", passing=reached)
