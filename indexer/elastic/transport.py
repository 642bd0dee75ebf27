"""The official client's transport, which pools connections and fails over between nodes.

The client above it is not used: it refuses OpenSearch and servers of another major version.
"""

import math
import ssl
from typing import Any

from elastic_transport import NodeConfig, SerializerCollection, Transport, Urllib3HttpNode
from elastic_transport.client_utils import url_to_node_config
from urllib3 import HTTPSConnectionPool, Timeout

from ..core.deadline import seconds_left
from ..core.errors import InputError
from .address import ServerAddress
from .refusals import ServerError

_CONNECTIONS_A_NODE = 64  # more than `serve` has threads, since one too many has to wait
# Seconds for which a failed node is left out, at first and at most. Trying one can take ten.
_FIRST_REST, _LONGEST_REST = 30, 300


def open_transport(address: ServerAddress, ca_cert: str | None) -> Transport:
    """It takes and gives bytes, and tries each node once. Pauses between tries are the caller's."""
    headers = {"User-Agent": "genrefacet"}
    if address.authorization:
        headers["Authorization"] = address.authorization
    trust = trust_in(ca_cert) if address.nodes[0].startswith("https") else None
    try:
        nodes = {
            url_to_node_config(url, use_default_ports_for_scheme=True) for url in address.nodes
        }
    except ValueError:
        raise InputError(f"{address.name} has a host that is not valid. Check the URL.") from None
    settings = {
        "headers": headers,
        "ssl_context": trust,
        "connections_per_node": _CONNECTIONS_A_NODE,
    }
    transport = Transport(
        [node.replace(**settings) for node in nodes],
        node_class=_Node,
        max_retries=len(nodes) - 1,
        retry_on_timeout=True,
        dead_node_backoff_factor=_FIRST_REST,
        max_dead_node_backoff=_LONGEST_REST,
        meta_header=False,
    )
    transport.serializers = _RawBodies()
    return transport


def trust_in(ca_cert: str | None) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=ca_cert)
    except OSError as error:
        cause = "it holds no certificate" if isinstance(error, ssl.SSLError) else error.strerror
        raise InputError(f"Cannot read {ca_cert}: {cause}. Give --ca-cert a PEM file.") from None
    # Python 3.13 turned this on, and it rejects the CA that Elasticsearch makes for itself.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


class _Node(Urllib3HttpNode):
    """Trusts what its context trusts. The stock node adds every public CA to a private one."""

    def __init__(self, config: NodeConfig) -> None:
        super().__init__(config)
        if isinstance(self.pool, HTTPSConnectionPool):
            self.pool.ca_certs = None

    def perform_request(self, *arguments: Any, **keywords: Any) -> Any:
        """A time limit is applied here, since the transport would give each node all of it."""
        if (left := seconds_left()) <= 0:
            raise ServerError(
                f"The search on {self.base_url} was not answered in time. "
                "Check the cluster, or raise --search-timeout."
            )
        if left < math.inf:
            # A node that cannot be reached leaves time for the next.
            keywords["request_timeout"] = Timeout(total=left, connect=left / 3)
        return super().perform_request(*arguments, **keywords)


class _RawBodies(SerializerCollection):
    """Parsing would round the numbers in other people's documents, and fail on a gateway's page."""

    def dumps(self, data: Any, mimetype: str | None = None) -> bytes:
        return data

    def loads(self, data: bytes, mimetype: str | None = None) -> bytes:
        return data
