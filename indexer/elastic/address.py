"""A server's URL taken apart, with the credentials kept out of everything that is shown."""

import base64
import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from ..core.errors import InputError
from ..core.location import Location

# The user's part runs to the last @, since people paste passwords without escaping them.
_URL = re.compile(
    r"(?P<scheme>https?)://(?:(?P<userinfo>.*)@)?"
    r"(?P<host>(?:\[[0-9a-f:.]+\]|[\w.-]+)(?::(?P<port>\d{1,5}))?)(?P<path>/[^?#]*)?",
    re.IGNORECASE | re.DOTALL,
)
_INDEX_NAME = re.compile(r'(?![-_+]|\.\.?$)[^\\/*?"<>|\s,#:]+')
_LONGEST_NAME = 220  # bytes; the servers allow 255, and the indexes behind the name add a suffix
_FORM = "Write it as http(s)://host:port/name."


@dataclass(frozen=True, slots=True)
class ServerAddress:
    server: str  # scheme, host, port and any path in front of the index's name
    index: str
    authorization: str | None = field(repr=False)


def parse_address(location: Location) -> ServerAddress:
    url = _URL.fullmatch(location.index.strip())
    if not url or int(url["port"] or 0) > 65535:
        raise InputError(f"The index's URL is not valid. {_FORM}")
    prefix, _, index = (url["path"] or "").rstrip("/").rpartition("/")
    server, index = f"{url['scheme'].lower()}://{url['host']}{prefix}", unquote(index)
    if not index:
        raise InputError(f"{server} names a server but no index. {_FORM}")
    too_long = len(index.encode(errors="replace")) > _LONGEST_NAME
    if too_long or index != index.lower() or not _INDEX_NAME.fullmatch(index):
        raise InputError(
            f"{index!r} cannot name an index. Use up to {_LONGEST_NAME} lower-case letters, "
            "digits, - and _, starting with a letter."
        )
    return ServerAddress(server, index, _authorization(location, url["userinfo"] or ""))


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
