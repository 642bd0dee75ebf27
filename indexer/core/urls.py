"""A page's identity, host and site, from its URL."""

import re
import string
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote, urljoin

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

# Not urlsplit, which raises on URLs that crawls really hold, such as a stray bracket in the host.
_URL = re.compile(
    r"(?P<scheme>[a-z][a-z0-9+.-]*)://(?P<user>[^/?#]*@)?"
    r"(?P<host>\[[^\]/]*\]|[^/?#:]*)(?::(?P<port>\d*))?(?P<rest>[^#]*)",
    re.IGNORECASE,
)
DEFAULT_PORTS = {"http": "80", "https": "443"}
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")  # RFC 3986, 2.3
_PUNYCODE = re.compile(r"(?<![\w-])xn--([a-z0-9-]{1,59})(?![\w-])")
_DELIMITER = re.compile(r"[/\\?#@:%\s\0-\x1f]")
_LONGEST_LABEL = 63
_LONGEST_PATH = 500  # characters that a site filter tells apart
_DEEPEST_PATH = 12
_ID = re.compile(r"[0-9a-f]{32}")
_FRONT_FILE = re.compile(r"/(?:(?:index|default)\.[a-z]{3,5})?(?=\?|$)", re.IGNORECASE)
_NEEDLESS_ENDING = re.compile(
    r"(?<=[^/]/)(?:index|default)\.(?:[sx]?html?|php|aspx?|jsp)$|\.(?:jpe?g|png|gif|webp)$", re.I
)
_ADDRESS = re.compile(r"[\d.]+|\[.*\]")


def canonical_url(url: str) -> str:
    """One spelling for URLs that differ in default port, fragment, escaping or host's spelling."""
    url = url.strip()
    parts = _URL.match(url)
    if not parts:
        return url
    scheme = parts["scheme"].lower()
    port = f":{parts['port']}" if parts["port"] not in (None, "", DEFAULT_PORTS.get(scheme)) else ""
    rest = quote(parts["rest"], safe="%/:?@!$&'()*+,;=[]|\\^`{}", errors="replace")
    rest = _ESCAPE.sub(_plainest_escape, rest)
    path = rest if rest.startswith("/") else f"/{rest}"
    return f"{scheme}://{parts['user'] or ''}{ascii_host(parts['host'])}{port}{path}"


def loose_address(url: str) -> str:
    """Links reach a page by either scheme, and with or without www, index.html or a slash."""
    place = canonical_url(url).partition("#")[0].split("://", 1)[-1].removeprefix("www.")
    return _FRONT_FILE.sub("", place)


def _plainest_escape(escape: re.Match[str]) -> str:
    character = chr(int(escape[0][1:], 16))
    return character if character in _UNRESERVED else escape[0].upper()


def ascii_host(host: str) -> str:
    """In lower case and punycode, as a browser sends it: 例子.中国 is xn--fsqu00a.xn--fiqs8s.

    Ids depend on this, so it uses no IDNA tables, which change between a library's releases.
    """
    if host.isascii() and "%" not in host:
        return host.lower()
    plain = unicodedata.normalize("NFKC", unquote(host)).lower().replace("。", ".")
    labels = plain.split(".")
    if _DELIMITER.search(plain) or "\ufffd" in plain or max(map(len, labels)) > _LONGEST_LABEL:
        return host.lower()  # no real host, and it must not pass for one
    return ".".join(
        label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in labels
    )


def without_punycode(text: str) -> str:
    """Lower-case text with each label that `ascii_host` could have made spelt out again."""

    def spelt_out(label: re.Match[str]) -> str:
        try:
            plain = label[1].encode().decode("punycode")
        except UnicodeError:
            return label[0]
        return plain if ascii_host(plain) == label[0] else label[0]

    return _PUNYCODE.sub(spelt_out, text) if "xn--" in text else text


def page_id(url: str) -> str:
    """Ids are stored in indexes and correction logs, so this must never change."""
    import hashlib  # late, since a search needs no id and OpenSSL is slow to load

    return hashlib.sha256(canonical_url(url).encode(errors="replace")).hexdigest()[:32]


def id_for(page: str) -> str:
    """The id of a PAGE argument, which is a URL or already an id."""
    return page if _ID.fullmatch(page) else page_id(page)


def resolve(base: str, href: str) -> str:
    """An absolute URL, or nothing if the two make none."""
    href = href.strip()
    if href.startswith(("http://", "https://")):
        return href
    try:
        return urljoin(base, href)
    except ValueError:
        return ""


def plain_url(url: str) -> str:
    """Without an ending that says nothing of a page: /index.html, or the .jpg of a lost picture."""
    return url[:-20] + _NEEDLESS_ENDING.sub("", url[-20:])


def host_of(url: str) -> str:
    parts = _URL.match(url.strip())
    return ascii_host(parts["host"]).rstrip(".") if parts else ""


def site_name(url: str) -> str:
    """Hosts under one domain have templates of their own, so each is a site to the pass."""
    return host_of(url).removeprefix("www.")


def path_prefixes(url: str) -> list[str]:
    """/en and /en/news for /en/News/: every path by which a site filter finds this URL."""
    parts = _URL.match(url.strip())
    path = unquote(parts["rest"].partition("?")[0]).lower() if parts else ""
    steps = [f"/{step}" for step in path[:_LONGEST_PATH].split("/") if step]
    return list(accumulate(steps[:_DEEPEST_PATH]))


def address_of(url: str) -> str:
    """The host and the path, as a site filter names them."""
    return host_of(url) + "".join(path_prefixes(url)[-1:])


def is_on_site(address: str, site: str) -> bool:
    """Both are a host, with or without a path."""
    host, _, path = address.partition("/")
    suffix, _, folder = site.partition("/")
    on_host = host == suffix or host.endswith(f".{suffix}")
    return on_host and (not folder or f"{path}/".startswith(f"{folder}/"))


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
