"""A saved page, and the URL that it was saved from."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any
from urllib.parse import quote, unquote

from ..core.records import RawPage, Record, Skipped
from ..text.decoding import decode_text
from .content import narrowed
from .dates import capture_time
from .source import Source
from .stream import Stream

_HTTRACK = re.compile(
    rb"<!-- Mirrored from (?P<url>[^\n]{1,2000}?) by HTTrack[^\n,]{0,100}"
    rb"(?:, (?P<date>[^\n>]{10,40}?) -->)?"
)
_SAVED_FROM = re.compile(
    rb"<!--\s*saved from url=\(\d+\)\s*(?P<browser>[a-z]+://\S+?)\s*-->"
    rb"|Page saved with SingleFile\s+url: (?P<single_file>[a-z]+://\S+)",
    re.IGNORECASE,
)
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
        yield Skipped(url, "the crawler's own record, not a page", source.at(0))
    else:
        yield RawPage(url, body, captured=captured, origin=source.at(0))


def _address(head: bytes, source: Source) -> tuple[str, str | None]:
    """The page's URL, and its capture time if the file states one."""
    if mirrored := _HTTRACK.search(head):
        url = decode_text(mirrored["url"])
        captured = capture_time(decode_text(mirrored["date"] or b""))
        return url if "://" in url else f"http://{url}", captured
    if saved := _SAVED_FROM.search(head):
        return decode_text(saved["browser"] or saved["single_file"]), None
    return file_url(source), None


def file_url(source: Source) -> str:
    """The URL that a file's place gives it."""
    folders = source.trail.split("/")
    if base := source.options.base_url:
        if not source.uri:  # standard input has no name to add
            return base
        mirror = _HOST_FOLDER.fullmatch(folders[0])
        if mirror and len(folders) > 1 and f"//{mirror['host']}" in base:
            return "/".join([*base.split("/")[:3], _url_path(folders[1:])])
        return f"{base.rstrip('/')}/{_url_path(folders)}"
    # The folder that the user named may itself be the one that bears the host's name.
    around = unquote(source.uri).split("/")[: -len(folders)][-1:] if source.uri else []
    return _mirror_url(folders) or _mirror_url(around + folders) or source.uri or "stdin:"


def _mirror_url(parts: list[str]) -> str | None:
    """wget keeps a page under host/path, with index.html for a path that ends in a slash."""
    for depth, folder in enumerate(parts[:-1]):
        found = _HOST_FOLDER.fullmatch(folder)
        if found and _is_host(found["host"]):
            port = f":{found['port']}" if found["port"] else ""
            path = re.sub(r"(^|/)index\.html(?=\?|$)", r"\1", _url_path(parts[depth + 1 :]))
            # --adjust-extension adds .html to page.php and to page?id=1.
            path = re.sub(r"(\.(?:php|aspx?|jsp|cgi)|\?.*)\.html$", r"\1", path)
            return f"http://{found['host']}{port}/{path}"
    return None


@lru_cache(maxsize=1024)
def _is_host(name: str) -> bool:
    if _PRIVATE_HOST.fullmatch(name):
        return True
    return not name.endswith(_FILE_ENDINGS) and _known_suffixes().privatesuffix(name) is not None


@cache
def _known_suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(accept_unknown=False, only_icann=True)


def _url_path(parts: list[str]) -> str:
    return re.sub(r"[\0- \"#<>]", lambda found: quote(found[0]), "/".join(parts))
