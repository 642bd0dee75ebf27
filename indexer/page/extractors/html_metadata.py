"""What a page declares about itself: title, meta tags, JSON-LD and microdata."""

import re

from ..regions.layout import Layout
from .extraction import Metadata

# Found by pattern, since much JSON-LD is not valid JSON.
_LINKED_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"([^"]{1,80})"')
_LINKED_DATE = re.compile(r'"(?:datePublished|uploadDate|datePosted)"\s*:\s*"([^"]{1,60})"')
_LINKED_CHANGE = re.compile(r'"date(?:Created|Modified)"\s*:\s*"([^"]{1,60})"')
_DATE_PROPERTIES = ("datePublished", "dateCreated", "datePosted", "uploadDate")
_ROBOTS_TAGS = frozenset(("robots", "x-robots-tag", "genrefacet"))
_LONGEST_TITLE = 1000


def read_metadata(layout: Layout, lang: str, given_title: str = "") -> Metadata:
    """`given_title` is the one that a crawler kept when it dropped the head."""
    found = Metadata(lang=lang)
    for tag, node in layout.unseen:
        if tag == "meta":
            _read_meta(found, node.attributes)
        elif tag == "script":
            if "ld+json" in (node.attributes.get("type") or ""):
                source = node.text()
                found.types += _LINKED_TYPE.findall(source)
                found.dates += _LINKED_DATE.findall(source)
                found.changes += () if found.dates else _LINKED_CHANGE.findall(source)
        elif tag == "title":
            found.title = found.title or " ".join(node.text().split())
        elif tag == "link":
            _read_link(found, node.attributes)
        elif tag == "base":
            found.base = found.base or (node.attributes.get("href") or "").strip()
    _read_microdata(found, layout)
    title = found.title or found.first("og:title", "twitter:title") or given_title
    found.title = (title or _first_heading(layout))[:_LONGEST_TITLE]
    return found


def _read_link(found: Metadata, attributes: dict[str, str | None]) -> None:
    relation, href = (attributes.get("rel") or "").strip().lower(), attributes.get("href") or ""
    if relation == "canonical":
        found.canonical = found.canonical or href.strip()
    elif relation == "alternate" and attributes.get("hreflang") and not _is_feed(attributes):
        found.alternates.append(href)


def _is_feed(attributes: dict[str, str | None]) -> bool:
    return "html" not in (attributes.get("type") or "html").lower()


def _read_meta(found: Metadata, attributes: dict[str, str | None]) -> None:
    get = attributes.get
    name = get("property") or get("name") or get("itemprop") or get("http-equiv")
    if name and (content := get("content")):
        name = name.lower()
        found.meta.setdefault(name, content)
        if name in _ROBOTS_TAGS and len(found.robots) < _LONGEST_TITLE:
            found.robots += f"{content}\n"


def _read_microdata(found: Metadata, layout: Layout) -> None:
    for line, attributes in layout.properties:
        if kind := attributes.get("itemtype"):
            found.types.append(kind)
        if name := attributes.get("itemprop"):
            found.properties.append(name)
        value = attributes.get("datetime") or attributes.get("content")
        if value and name in _DATE_PROPERTIES:
            found.dates.append(value)
        elif value and "datetime" in attributes:
            found.times.append((line, value))


def _first_heading(layout: Layout) -> str:
    return layout.lines[layout.line_tags.index("h1")] if "h1" in layout.line_tags else ""
