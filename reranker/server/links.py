"""Where a result's link leads: to the live page, to an archive's copy, or nowhere."""

import re
from urllib.parse import quote, unquote

from ...indexer.core.errors import InputError

_WEB_URL = re.compile(r"https?://[^\s/?#\\]", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_PLACEHOLDERS = {"url", "url_encoded", "timestamp"}
# The template itself must settle the host, so that no crawled URL can.
_TEMPLATE_START = re.compile(r"(https?://[^\s/?#\\{]+[/?]|/[^/\\{])", re.IGNORECASE)
_SCHEME = re.compile(r"^https?://", re.IGNORECASE)


def check_template(template: str) -> None:
    used = set(_PLACEHOLDER.findall(template))
    if not _TEMPLATE_START.match(template) or used - _PLACEHOLDERS or used <= {"timestamp"}:
        raise InputError(
            f"Cannot use the link template '{template}'. Give an http(s) URL or a path with "
            "{url} or {url_encoded}, and {timestamp} if you like, such as "
            "'https://archive.example/web/{timestamp}/{url}'."
        )


def link_to(
    url: str, template: str | None = None, captured: str | None = None, *, image: bool = False
) -> str | None:
    """Nothing for a URL that is not http(s), since `javascript:` and its kin would run."""
    if not _WEB_URL.match(url):
        return None
    if template is None:
        return url
    timestamp = re.sub(r"\D", "", captured or "")[:14]
    if image:
        timestamp += "im_"  # Wayback and pywb then send the file itself, not a frame around it
    if not timestamp:
        template = template.replace("/{timestamp}/", "/")  # which asks for the latest capture
    values = {"url": url, "url_encoded": quote(url, safe=""), "timestamp": timestamp}
    return _PLACEHOLDER.sub(lambda found: values[found[1]], template)


def readable_url(url: str) -> str:
    """Without the scheme, and with Chinese paths spelt out."""
    bare = _SCHEME.sub("", url)
    host, slash, path = bare.partition("/")
    decoded = unquote(path)
    if "\ufffd" in decoded or not decoded.isprintable():
        return bare
    return f"{host}{slash}{decoded}" if decoded else host
