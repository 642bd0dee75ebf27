"""A server's URL or Cloud id taken apart, with the credentials kept out of all that is shown."""

import base64
import re
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import unquote

from elastic_transport.client_utils import parse_cloud_id

from ..core.errors import InputError
from ..core.location import Location

_HOST = r"(?:\[[0-9a-f:.]+\]|[\w.-]+)(?::\d{1,5})?"
# The user's part runs to the last @, since people paste passwords without escaping them.
_URL = re.compile(
    r"(?P<scheme>https?)://(?:(?P<userinfo>.*)@)?"
    rf"(?P<hosts>{_HOST}(?:, *(?:(?P=scheme)://)?{_HOST})*)(?P<path>/[^?#]*)?",
    re.IGNORECASE | re.DOTALL,
)
_ANOTHER_URL = re.compile(r", *https?://", re.IGNORECASE)
_INDEX_NAME = re.compile(r'(?![-_+]|\.\.?$)[^\\/*?"<>|\s,#:]+')
_LONGEST_NAME = 220  # bytes; the servers allow 255, and the indexes behind the name add a suffix
_FORM = "Write it as http(s)://host:port/name, or with several nodes as host:port,host:port."


@dataclass(frozen=True, slots=True)
class ServerAddress:
    nodes: tuple[str, ...]  # each with scheme, host, port and any path in front of the index's name
    index: str
    authorization: str | None = field(repr=False)

    @property
    def name(self) -> str:
        return f"{','.join(self.nodes)}/{self.index}"


def parse_address(location: Location) -> ServerAddress:
    if location.cloud_id:
        nodes, index, userinfo = (_cloud_node(location.cloud_id),), location.index.strip(), ""
        if "/" in index:
            raise InputError("With a Cloud id, give --index the index's name alone, such as pages.")
    else:
        nodes, index, userinfo = _split_url(location.index)
    return ServerAddress(nodes, checked_name(index), _authorization(location, userinfo))


def checked_name(index: str) -> str:
    too_long = len(index.encode(errors="replace")) > _LONGEST_NAME
    if too_long or index != index.lower() or not _INDEX_NAME.fullmatch(index):
        raise InputError(
            f"{index!r} cannot name an index. Use up to {_LONGEST_NAME} lower-case letters, "
            "digits, - and _, starting with a letter."
        )
    return index


def _split_url(text: str) -> tuple[tuple[str, ...], str, str]:
    """The nodes, the index's name and the user's part."""
    url = _URL.fullmatch(text.strip())
    if (
        not url
        or _ANOTHER_URL.search(f"{url['userinfo']} {url['path']}")
        or any(int(port) > 65535 for port in re.findall(r":(\d+)(?:,|$)", url["hosts"]))
    ):
        raise InputError(f"The index's URL is not valid. {_FORM}")
    prefix, _, index = (url["path"] or "").rstrip("/").rpartition("/")
    hosts = [host.strip().rpartition("/")[2] for host in url["hosts"].split(",")]
    nodes = tuple(f"{url['scheme'].lower()}://{host}{prefix}" for host in hosts)
    if not index:
        raise InputError(f"{','.join(nodes)} names a server but no index. {_FORM}")
    return nodes, unquote(index), url["userinfo"] or ""


def _cloud_node(cloud_id: str) -> str:
    with suppress(ValueError):
        if address := parse_cloud_id(cloud_id.strip()).es_address:
            host, port = address
            if re.fullmatch(_HOST, f"{host}:{port}"):
                return f"https://{host}:{port}"
    raise InputError("The Cloud id is not valid. Copy all of it from the deployment's page.")


def _authorization(location: Location, userinfo: str) -> str | None:
    if key := (location.api_key or "").strip():
        if not re.fullmatch(r"[!-~]+", key):
            raise InputError("The API key holds spaces or odd characters. Give its encoded form.")
        return f"ApiKey {_base64(key) if ':' in key else key}"
    user, _, password = userinfo.partition(":")
    user, password = location.user or unquote(user), location.password or unquote(password)
    if password and not user:
        raise InputError("A password was given without a user. Add --user.")
    return f"Basic {_base64(f'{user}:{password}')}" if user else None


def _base64(text: str) -> str:
    return base64.b64encode(text.encode(errors="surrogateescape")).decode()
