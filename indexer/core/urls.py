"""A page's identity, host and site, from its URL."""

import hashlib
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import quote

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

# Not urlsplit, which raises on URLs that crawls really hold, such as a stray bracket in the host.
_URL = re.compile(
    r"(?P<scheme>[a-z][a-z0-9+.-]*)://(?P<user>[^/?#]*@)?"
    r"(?P<host>\[[^\]/]*\]|[^/?#:]*)(?::(?P<port>\d*))?(?P<rest>[^#]*)",
    re.IGNORECASE,
)
_DEFAULT_PORTS = {"http": "80", "https": "443"}
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_ID = re.compile(r"[0-9a-f]{32}")
_ADDRESS = re.compile(r"[\d.]+|\[.*\]")


def canonical_url(url: str) -> str:
    """One spelling for URLs that differ in port 80, fragment, case of host or escaping alone."""
    url = url.strip()
    parts = _URL.match(url)
    if not parts:
        return url
    scheme = parts["scheme"].lower()
    port = (
        f":{parts['port']}" if parts["port"] not in (None, "", _DEFAULT_PORTS.get(scheme)) else ""
    )
    rest = quote(parts["rest"], safe="%/:?@!$&'()*+,;=[]|\\^`{}", errors="replace")
    rest = _ESCAPE.sub(lambda escape: escape[0].upper(), rest)
    path = rest if rest.startswith("/") else f"/{rest}"
    return f"{scheme}://{parts['user'] or ''}{parts['host'].lower()}{port}{path}"


def page_id(url: str) -> str:
    """Ids are stored in indexes and correction logs, so this must never change."""
    return hashlib.sha256(canonical_url(url).encode(errors="replace")).hexdigest()[:32]


def id_for(page: str) -> str:
    """The id of a PAGE argument, which is a URL or already an id."""
    return page if _ID.fullmatch(page) else page_id(page)


def host_of(url: str) -> str:
    parts = _URL.match(url.strip())
    return parts["host"].lower().rstrip(".") if parts else ""


@lru_cache(maxsize=4096)
def site_of(host: str) -> str:
    """The registered domain: news.example.co.uk is on example.co.uk."""
    if not host or _ADDRESS.fullmatch(host):
        return host
    return _public_suffixes().privatesuffix(host) or host


def host_suffixes(host: str) -> Iterator[str]:
    """a.example.org, example.org, org: every value by which a site filter finds this host."""
    labels = host.split(".") if host else []
    return (".".join(labels[start:]) for start in range(len(labels)))


@cache
def _public_suffixes() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()
