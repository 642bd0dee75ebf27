"""Which of their fields hold a page's URL, title, and text or HTML."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ...core.errors import InputError
from ...core.records import RawPage
from ...sources.read_options import parse_fields
from .documents import ForeignDocument

ROLES = ("url", "title", "text", "html")
DOCUMENT_ID = "_id"
_MARKUP = re.compile(r"\ufeff?\s*<(?:!doctype|\?xml|(?:html|head|body|div|p|article|h1)\b)", re.I)


@dataclass(frozen=True, slots=True)
class Fields:
    paths: Mapping[str, str]  # by role; dots lead into objects

    def __str__(self) -> str:
        """As --fields takes them."""
        return ",".join(f"{role}={self.paths[role]}" for role in ROLES if role in self.paths)

    def raw_page(self, hit: ForeignDocument) -> RawPage:
        """A document without a URL goes by its `_id`."""
        url, title, text, html = (self._strings(hit, role) for role in ROLES)
        if not html and text and _MARKUP.match(text[0]):
            html, text = text, []
        return RawPage(
            (url[0].strip() if url else hit.id).encode(errors="replace").decode(),
            html="\n".join(html) or None,
            title=title[0] if title else "",
            text="\n".join(text),
            origin=hit.origin,
        )

    def _strings(self, hit: ForeignDocument, role: str) -> list[str]:
        path = self.paths.get(role)
        if path == DOCUMENT_ID:
            return [hit.id]
        return [text for text in strings_at(hit.source, path) if text.strip()] if path else []


@lru_cache(maxsize=32)
def read_fields(given: str) -> Fields:
    paths = parse_fields(given, ROLES)
    if not paths.keys() - {"url"}:
        raise InputError(
            "--fields names nothing to read. Give the title, text or html too, as in "
            "url=link,title=headline,text=body."
        )
    return Fields(paths)


def strings_at(value: Any, path: str) -> Iterator[str]:
    """All the text at or under a path, through arrays, and keys that hold dots themselves."""
    if isinstance(value, list):
        for each in value:
            yield from strings_at(each, path)
    elif isinstance(value, dict):
        for key, each in value.items():
            if path in ("", key) or key.startswith(f"{path}."):
                yield from strings_at(each, "")
            elif path.startswith(f"{key}."):
                yield from strings_at(each, path[len(key) + 1 :])
    elif not path and value is not None and not isinstance(value, bool):
        yield str(value)
