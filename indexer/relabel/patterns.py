"""URL patterns: `*` stands for any text, and every other character for itself."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote

from ..core.errors import InputError
from ..core.urls import canonical_url, host_of, without_punycode

GROUP_PREFIX = "group:"

_GROUP = re.compile(rf"{GROUP_PREFIX}([^#]*#[0-9a-f]{{12}})")
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*|\*)://", re.IGNORECASE)
_FIXED_HOST = re.compile(r"[^*/?#]+(?:/|$)")
_TOKEN = re.compile(r"[a-z0-9]+")
_ENCLOSED_TOKEN = re.compile(r"(?<=[^a-z0-9])[a-z0-9]+(?=[^a-z0-9])")


class UrlParts(NamedTuple):
    """A URL as patterns see it: no escapes, punycode, letter case, fragment or default port."""

    scheme: str
    host: str
    rest: str  # all that follows the scheme


def url_parts(url: str) -> UrlParts:
    scheme, rest = _split(canonical_url(url))
    return UrlParts(scheme, host_of(url), _plain(rest))


@dataclass(frozen=True, slots=True)
class Pattern:
    text: str
    scheme: str  # nothing stands for any
    host: str  # of every match, or nothing if the pattern leaves it open
    pieces: tuple[str, ...]  # what stands before, between and after the stars

    @property
    def fixed_characters(self) -> int:
        return sum(map(len, self.pieces))

    def covers(self, address: UrlParts) -> bool:
        """As `matches`, but a pattern that starts with a slash is for the path, on any host."""
        if self.text.startswith("/"):
            address = address._replace(rest="/" + address.rest.partition("/")[2])
        return self.matches(address)

    def matches(self, address: UrlParts) -> bool:
        """One pass from the left, with no backtracking, so that no pattern can hang."""
        if self.scheme and self.scheme != address.scheme:
            return False
        if len(self.pieces) == 1:
            return address.rest == self.pieces[0]
        first, *middle, last = self.pieces
        if not address.rest.startswith(first):
            return False
        position = len(first)
        for piece in middle:
            found = address.rest.find(piece, position)
            if found < 0:
                return False
            position = found + len(piece)
        return address.rest.endswith(last, position)


class PatternIndex:
    """Finds the matches among thousands of patterns by trying only a few of them.

    A pattern is filed under its host or, if that is open, under the rarest word that every match
    must hold whole, such as `example` for `*.example.org/*`.
    """

    def __init__(self, patterns: Mapping[int, Pattern]) -> None:
        self._patterns = patterns
        self._by_host: dict[str, list[int]] = {}
        self._by_token: dict[str, list[int]] = {}
        tokens = {key: _required_tokens(one) for key, one in patterns.items() if not one.host}
        counts = Counter(token for own in tokens.values() for token in own)
        for key, pattern in patterns.items():
            if own := tokens.get(key):
                self._by_token.setdefault(min(own, key=counts.__getitem__), []).append(key)
            else:
                self._by_host.setdefault(pattern.host, []).append(key)

    def matching(self, address: UrlParts) -> list[int]:
        """Their keys, in no order."""
        keys = [key for host in {"", address.host} for key in self._by_host.get(host, ())]
        if self._by_token:
            for token in self._by_token.keys() & _TOKEN.findall(address.rest):
                keys += self._by_token[token]
        return [key for key in keys if self._patterns[key].matches(address)]


def _required_tokens(pattern: Pattern) -> list[str]:
    """A word beside a star may be part of a longer one in the URL."""
    pieces = list(pattern.pieces)
    pieces[0] = f" {pieces[0]}"
    pieces[-1] = f"{pieces[-1]} "
    return [token for piece in pieces for token in _ENCLOSED_TOKEN.findall(piece)]


@dataclass(frozen=True, slots=True)
class UrlFilter:
    """Takes the URLs that match any of `include`, or all if it is empty, and none of `exclude`."""

    include: tuple[Pattern, ...] = ()
    exclude: tuple[Pattern, ...] = ()

    @classmethod
    def of(cls, include: Iterable[str] = (), exclude: Iterable[str] = ()) -> "UrlFilter":
        return cls(tuple(map(parse_pattern, include)), tuple(map(parse_pattern, exclude)))

    def takes(self, url: str) -> bool:
        if not (self.include or self.exclude):
            return True
        address = url_parts(url)
        is_included = not self.include or any(one.covers(address) for one in self.include)
        return is_included and not any(one.covers(address) for one in self.exclude)


@dataclass(frozen=True, slots=True)
class PageGroup:
    """What a rule covers in place of a pattern: a group of pages that are built alike."""

    key: str

    @property
    def text(self) -> str:
        return GROUP_PREFIX + self.key


def parse_scope(text: str) -> Pattern | PageGroup:
    """What a rule covers. No pattern that matches a page looks like a group: it has a fragment."""
    found = _GROUP.fullmatch(text.strip())
    return PageGroup(found[1]) if found else parse_pattern(text)


def parse_pattern(text: str) -> Pattern:
    text = text.strip().encode(errors="replace").decode()
    scheme, rest = _split(text)
    if not rest:
        raise InputError(f"The URL pattern '{text}' is empty. Give one such as example.org/news/*.")
    host = ""
    if _FIXED_HOST.match(rest) and (scheme or not _is_opaque(rest)):
        url = f"{scheme or 'http'}://{rest}"
        host, rest = host_of(url), _split(canonical_url(url))[1]
    return Pattern(text, scheme, host, tuple(map(_plain, rest.split("*"))))


def _is_opaque(text: str) -> bool:
    """Whether this is no host and path but a name such as urn:isbn:1 or doc17."""
    head = text.partition("/")[0]
    return not re.fullmatch(r"(?:[^:.]+(?:\.[^:.]+)+(?::\d+)?|[^:]+:\d+)", head)


def _split(url: str) -> tuple[str, str]:
    found = _SCHEME.match(url)
    return (found[1].lower().strip("*"), url[found.end() :]) if found else ("", url)


def _plain(text: str) -> str:
    return without_punycode(unquote(text, errors="backslashreplace").lower())
