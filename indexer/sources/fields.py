"""From a record's named fields, as JSON and CSV hold them, to a page."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from ..core.records import RawPage, Record, Skipped
from .archives.responses import status_code, status_reason
from .capture_times import capture_time
from .source import Source

CONTENT_ROLES = ("html", "text", "title")
_DOCUMENT = re.compile(
    r"\ufeff?\s*(?:<\?xml[^>]{0,200}>\s*|<!--.{0,2000}?-->\s*){0,4}<(?:!doctype\s+html|html|head|body)\b",
    re.IGNORECASE | re.DOTALL,
)
_FRAGMENT = re.compile(r"</(?:p|div|h[1-6]|li|td|a|span|title|article)>|<br ?/?>", re.IGNORECASE)
_PLAIN_NAMES = frozenset({"text", "maintext", "fulltext", "bodytext", "markdown"})


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """One spelling for `Page URL`, `page_url` and `pageUrl`."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name[:200]).casefold())


def names_by_role(names: Iterable[str], chosen: Mapping[str, str]) -> dict[str, list[str]]:
    """For each role, the names that could fill it, best first. The user's choice leads."""
    ranked = []
    for name in names:
        picked = [role for role, wanted in chosen.items() if _is_named(name, wanted)]
        if picked:
            ranked += [(-2 if name == chosen[role] else -1, role, name) for role in picked]
        elif usual := _usual_names().get(plain_name(name)):
            ranked.append((*usual, name))
    roles: dict[str, list[str]] = {}
    for _, role, name in sorted(ranked):
        roles.setdefault(role, []).append(name)
    return roles


def lacking(roles: Mapping[str, list[str]], names: Iterable[str]) -> str | None:
    """Why fields of these names can make no page, with the remedy."""
    if "url" not in roles:
        missing, remedy = "url", "url=NAME"
    elif not any(role in roles for role in CONTENT_ROLES):
        missing, remedy = "html or text", "text=NAME"
    else:
        return None
    present = ", ".join(name[:30] for name in list(names)[:8]) or "none"
    return f"no {missing} field (there are: {present}); name it with --fields {remedy}"


def page_from(fields: dict[str, Any], source: Source, offset: int) -> Record:
    """Takes the fields that it uses out of `fields`. The rest are kept with the page."""
    chosen = source.options.fields
    _lift_nested(fields, chosen)
    roles = names_by_role(fields, chosen)
    fault = lacking(roles, fields)
    url = _take(fields, roles.get("url"), first=True)[1].strip()
    if fault or not url:
        return source.failed(fault or "its url is empty", offset, url)
    if source.options.base_url and url.startswith("/") and not url.startswith("//"):
        url = "/".join(source.options.base_url.split("/")[:3]) + url
    status = status_code(_first(fields, roles.get("status")))
    if 300 <= status < 600 and status != 304:
        return Skipped(url, status_reason(status), source.at(offset))
    html, title, text = _content(fields, roles)
    if any(_is_larger(part, source.limit) for part in (html, title, text)):
        return source.too_large(offset, url)
    if not (html or title or text):
        return Skipped(url, "empty body", source.at(offset))
    seen = _first(fields, roles.get("captured"))
    captured = capture_time(seen) if seen else None
    origin = source.at(offset)
    return RawPage(url, html or None, title, text, "", captured, fields, origin, source.saved)


def _content(fields: dict[str, Any], roles: Mapping[str, list[str]]) -> tuple[str, str, str]:
    html = _take(fields, roles.get("html"))[1]
    title = _take(fields, roles.get("title"))[1].strip()
    if html:  # a text beside it is only a fallback, so it is kept among the other fields too
        return html, title, _as_text(_first(fields, roles.get("text")))
    name, text = _take(fields, roles.get("text"))
    if _DOCUMENT.match(text) or (plain_name(name) not in _PLAIN_NAMES and _FRAGMENT.search(text)):
        return text, title, ""
    return "", title, text


def _take(fields: dict[str, Any], names: list[str] | None, first: bool = False) -> tuple[str, str]:
    """The best name that has a value, and the value."""
    for name in names or ():
        value = fields.get(name)
        text = _as_text(value[:1] if first and isinstance(value, list) else value)
        if text and not text.isspace():
            del fields[name]
            return name, text
        if not value:
            fields.pop(name, None)
    return "", ""


def _first(fields: Mapping[str, Any], names: list[str] | None) -> Any:
    return next((fields[name] for name in names or () if fields.get(name)), None)


def _as_text(value: Any) -> str:
    if isinstance(value, list):  # Scrapy's item loaders put every value in a list
        return "\n".join(filter(None, map(_as_text, value)))
    if isinstance(value, dict):  # as WordPress gives a title or a post
        return _as_text(value.get("rendered"))
    return "" if value is None or isinstance(value, bool) else str(value)


def _is_larger(text: str, limit: int) -> bool:
    return len(text) * 4 > limit and len(text.encode()) > limit


def _is_named(name: str, wanted: str) -> bool:
    return name.strip().casefold() == wanted.casefold()


def _lift_nested(fields: dict[str, Any], chosen: Mapping[str, str]) -> None:
    """Lets --fields reach into an object, as url=meta.link."""
    for path in chosen.values():
        if "." in path and path not in fields:
            value: Any = fields
            for key in path.split("."):
                value = value.get(key) if isinstance(value, dict) else None
            if value is not None:
                fields[path] = value


@cache
def _usual_names() -> dict[str, tuple[int, str]]:
    """A plain name to its rank and role."""
    listed = json.loads((Path(__file__).parent / "data/field_names.json").read_bytes())
    return {name: (rank, role) for role, names in listed.items() for rank, name in enumerate(names)}
