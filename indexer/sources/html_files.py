"""A saved page, and the URL that it was saved from."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from ..core.records import RawPage, Record, Skipped
from ..core.urls import ascii_host, host_of
from ..text.decoding import decode_text
from .capture_times import capture_time
from .payloads import CRAWLERS_OWN, narrowed
from .source import Source
from .streams.stream import Stream

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

_HTTRACK = re.compile(
    rb"<!-- Mirrored from (?P<url>[^\n]{1,2000}?) by HTTrack[^\n,]{0,100}"
    rb"(?:, (?P<date>[^\n>]{10,40}?) -->)?"
)
_SAVED_FROM = re.compile(
    rb"<!--\s*saved from url=\(\d+\)\s*(?P<browser>[a-z]+://\S+?)\s*-->"
    rb"|Page saved with SingleFile\s+url: (?P<single_file>[a-z]+://\S+)",
    re.IGNORECASE,
)
_MARK_OF_THE_WEB = "http://localhost"  # written into local pages for Internet Explorer's sake
_PLAINLY_A_HOST = re.compile(r"^www\.|\.(?:com|org|net|edu|gov|cn|example)\b|:")
_HOST_FOLDER = re.compile(
    r"(?P<host>(?:[a-z0-9-]{1,63}\.)+[a-z][a-z0-9-]+|localhost|\d{1,3}(?:\.\d{1,3}){3})"
    r"(?:[:+_](?P<port>\d{2,5}))?"
)
_PRIVATE_HOST = re.compile(r"[\d.]+|localhost|.*\.(?:test|example|local|internal|lan)")
# Real top-level domains that end more folders' names than hosts'.
_FILE_ENDINGS = (".zip", ".py", ".md", ".sh", ".new", ".data", ".bak", ".mov", ".map")


def read_html(stream: Stream, source: Source) -> Iterator[Record]:
    body = stream.read(source.limit + 1)
    head = narrowed(body[:16384])
    url, captured = _address(head, source)
    if len(body) > source.limit:
        yield source.too_large(url=url)
    elif damage := stream.resume():
        yield source.failed(damage.reason, url=url)
    elif b"<title>Local index - HTTrack" in head or b"available projects - HTTrack" in head:
        yield Skipped(url, CRAWLERS_OWN, source.at(0))
    else:
        # wget gives a file the server's Last-Modified, which says nothing of when it was seen.
        saved = source.saved if source.is_member else None
        yield RawPage(url, body, captured=captured, origin=source.at(0), saved=saved)


def _address(head: bytes, source: Source) -> tuple[str, str | None]:
    """The page's URL, and its capture time if the file states one."""
    if mirrored := _HTTRACK.search(head):
        url = decode_text(mirrored["url"])
        captured = capture_time(decode_text(mirrored["date"] or b""))
        return url if "://" in url else f"http://{url}", captured
    # Live sites often keep the saved-from comment of a page that they once copied.
    saved = None if mirror_url(source) else _SAVED_FROM.search(head)
    url = decode_text(saved["browser"] or saved["single_file"]) if saved else ""
    return url if url and url.rstrip("/") != _MARK_OF_THE_WEB else file_url(source), None


def file_url(source: Source) -> str:
    """The URL that a file's place gives it."""
    base = source.options.base_url
    if not base:
        return mirror_url(source) or source.uri or "stdin:"
    if not source.uri:  # standard input has no name to add
        return base
    parts = source.trail.split("/")
    if len(parts) > 1 and ascii_host(parts[0]) == host_of(base):
        return "/".join([*base.split("/")[:3], _url_path(parts[1:])])
    return f"{base.rstrip('/')}/{_url_path(parts)}"


def mirror_url(source: Source) -> str | None:
    """wget keeps a page under host/path, with index.html for a path that ends in a slash."""
    inside = source.trail.split("/")
    # The user may have named the host's own folder, or something in it.
    above = [] if "!/" in source.uri else unquote(source.uri).split("/")[: -len(inside)]
    parts = above + inside
    hosts = [_host_of_folder(folder) for folder in parts[:-1]]
    for depth, (host, host_below) in enumerate(pairwise([*hosts, None])):
        if host and not host_below and (depth >= len(above) - 1 or _PLAINLY_A_HOST.search(host)):
            path = re.sub(r"(^|/)index\.html(?=\?|$)", r"\1", _url_path(parts[depth + 1 :]))
            # --adjust-extension adds .html to page.php and to page?id=1.
            path = re.sub(r"(\.(?:php|aspx?|jsp|cgi)|\?.*)\.html$", r"\1", path)
            return f"http://{host}/{path}"
    return None


@lru_cache(maxsize=1024)
def _host_of_folder(name: str) -> str | None:
    found = _HOST_FOLDER.fullmatch(name)
    if not found or not _is_host(found["host"]):
        return None
    return f"{found['host']}:{found['port']}" if found["port"] else found["host"]


def _is_host(name: str) -> bool:
    if _PRIVATE_HOST.fullmatch(name):
        return True
    return not name.endswith(_FILE_ENDINGS) and _known_suffixes().privatesuffix(name) is not None


@cache
def _known_suffixes() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(accept_unknown=False, only_icann=True)


def _url_path(parts: list[str]) -> str:
    return re.sub(r"[\0- \"#<>]", lambda found: quote(found[0]), "/".join(parts))
