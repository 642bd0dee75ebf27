"""The three ways in which a revisit names a capture: payload digest, record id, URL with date.

A capture's aliases are short hashes, joined by spaces, and the index keeps them with its page.
"""

import base64
import hashlib
from collections.abc import Mapping
from contextlib import suppress

import xxhash

from ...core.urls import canonical_url
from ..capture_times import capture_time

_HEX_LENGTHS = {"md5": 32, "sha1": 40, "sha256": 64, "sha512": 128}


def aliases_of(url: str, captured: str | None, payload: bytes, headers: Mapping[str, str]) -> str:
    """`headers` are the WARC record's. Where they state no digest, crawlers take SHA-1."""
    digest = headers.get("warc-payload-digest") or f"sha1:{hashlib.sha1(payload).hexdigest()}"
    return _joined(digest, headers.get("warc-record-id", ""), url, captured)


def aliases_named(url: str, headers: Mapping[str, str]) -> str:
    """Those of the capture that a revisit of `url` stands for."""
    # That profile's digest, if it has one, is of the empty answer (WARC 1.1, 6.7.3).
    is_304 = "server-not-modified" in headers.get("warc-profile", "")
    return _joined(
        "" if is_304 else headers.get("warc-payload-digest", ""),
        headers.get("warc-refers-to", ""),
        unbracketed(headers.get("warc-refers-to-target-uri", "")) or url,
        capture_time(headers.get("warc-refers-to-date", "")),
    )


def fetch_alias(url: str, captured: str | None) -> str:
    return _alias("u", f"{canonical_url(url)} {captured}") if captured else ""


def has_fetch_alias(aliases: str) -> bool:
    return any(alias.startswith("u") for alias in aliases.split())


def unbracketed(uri: str) -> str:
    return uri[1:-1].strip() if uri.startswith("<") and uri.endswith(">") else uri


def _joined(digest: str, record_id: str, url: str, captured: str | None) -> str:
    aliases = (
        _alias("d", _in_hex(digest)),
        _alias("i", unbracketed(record_id).lower()),
        fetch_alias(url, captured),
    )
    return " ".join(filter(None, aliases))


def _alias(kind: str, name: str) -> str:
    return name and kind + xxhash.xxh3_64_hexdigest(name.encode(errors="replace"))


def _in_hex(digest: str) -> str:
    """Writers spell one digest in base 32 or in hex."""
    algorithm, _, value = digest.lower().rpartition(":")
    value = value.strip().rstrip("=")
    if len(value) != _HEX_LENGTHS.get(algorithm.replace("-", "")):
        with suppress(ValueError):
            return base64.b32decode(value + "=" * (-len(value) % 8), casefold=True).hex()
    return value
