"""From a record's named fields, as JSON and CSV hold them, to a page."""

from collections.abc import Iterable, Mapping
from typing import Any

from ...core.fields import CONTENT_ROLES, as_text, is_html, names_by_role, value_at
from ...core.records import RawPage, Record, Skipped
from ..archives.responses import status_code, status_reason
from ..capture_times import capture_time
from ..source import Source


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
    _lift_nested(fields, chosen.values())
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
        return html, title, as_text(_first(fields, roles.get("text")))
    name, text = _take(fields, roles.get("text"))
    if is_html(text, name):
        return text, title, ""
    return "", title, text


def _take(fields: dict[str, Any], names: list[str] | None, first: bool = False) -> tuple[str, str]:
    """The best name that has a value, and the value."""
    for name in names or ():
        value = fields.get(name)
        text = as_text(value[:1] if first and isinstance(value, list) else value)
        if text and not text.isspace():
            del fields[name]
            return name, text
        if not value:
            fields.pop(name, None)
    return "", ""


def _first(fields: Mapping[str, Any], names: list[str] | None) -> Any:
    return next((fields[name] for name in names or () if fields.get(name)), None)


def _is_larger(text: str, limit: int) -> bool:
    return len(text) * 4 > limit and len(text.encode()) > limit


def _lift_nested(fields: dict[str, Any], paths: Iterable[str]) -> None:
    """Makes a field of each path that reaches into an object, as meta.link does."""
    for path in paths:
        if "." in path and path not in fields and (value := value_at(fields, path)) is not None:
            fields[path] = value
